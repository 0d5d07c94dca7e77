package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"runtime"
	"strings"
)

// target is the stack or the state folder that a command acts on. Every reply names it.
type target struct {
	Stack  string `json:"stack,omitempty"`
	Region string `json:"region,omitempty"`
	// State is the state folder, and Documents is the folder whose documents are meant.
	State     string `json:"state,omitempty"`
	Documents string `json:"documents,omitempty"`
	// Flags lead another command to the same place.
	Flags string `json:"flags,omitempty"`
}

func (t target) String() string {
	switch {
	case t.Stack != "":
		return "Stack " + t.Stack + ", in " + t.Region
	case t.Documents != "":
		return "State folder " + t.State + ", for " + t.Documents
	}
	return "State folder " + t.State
}

// suggestion matches a command that a message suggests. The engine writes those bare, as it cannot know from where its
// messages will be read.
var suggestion = regexp.MustCompile("`tidegate (run|plan|status|doctor|report|scan|retry|abandon|pause|resume|purge|config)( [^`]*)?`")

// complete gives each command that a message suggests what it needs to act on the target. Doing it twice adds nothing.
func (t target) complete(message string) string {
	return suggestion.ReplaceAllStringFunc(message, func(command string) string {
		command = strings.TrimSuffix(command, "`")
		words := []string{command}
		if !strings.Contains(command, t.Flags) {
			words = append(words, t.Flags)
		}
		if command == "`tidegate run" && t.Documents != "" {
			words = append(words, shellWord(t.Documents))
		}
		return strings.Join(words, " ") + "`"
	})
}

// completeJSON is complete for the strings of encoded JSON.
func (t target) completeJSON(encoded []byte) []byte {
	return suggestion.ReplaceAllFunc(encoded, func(match []byte) []byte {
		var command string
		if json.Unmarshal([]byte(`"`+string(match)+`"`), &command) != nil { // it reaches from one string into another
			return match
		}
		completed, _ := json.Marshal(t.complete(command)) // a string always encodes
		return bytes.Trim(completed, `"`)
	})
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@+=,-]+$`)

// shellWord quotes a path, if a shell would need that.
func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
