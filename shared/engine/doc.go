// Package engine is the folder of the packages that keep the promise. None of them knows any vendor or any file format.
package engine
