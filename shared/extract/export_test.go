package extract

// Run gives read the treatment that every parser gets.
var Run = run
