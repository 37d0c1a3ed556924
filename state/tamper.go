package state

import (
	"fmt"

	"loopgate/state/words"
)

// CodeTampered needs review: something that agents and checks must leave alone changed while one of them ran.
const CodeTampered Code = "tampered"

// Tampered records a change to what agents and checks must leave alone.
type Tampered struct {
	// During is a phrase such as "the maker's turn 3".
	During string `json:"during"`
	// Files are paths, from the checkout's root where they lie in it, and names of refs.
	Files []string `json:"files"`
	// Hidden is set when the files are hidden cases, which loopgate puts back.
	Hidden bool `json:"hidden,omitempty"`
	// Before is a tree of the checkout from before the change, if files of it changed and one was taken.
	Before string `json:"before,omitempty"`
}

// Reason words it for a person, who may well have made the change.
func (e *Tampered) Reason() Reason {
	if e.Hidden {
		text := fmt.Sprintf("hidden cases were changed during %s, and are put back; the maker may have read them: %s", e.During, words.List(e.Files))
		return Reason{Code: CodeTampered, Text: text}
	}
	text := fmt.Sprintf("changed outside the workspace during %s, which was not confined: %s. If that was you, accept this", e.During, words.List(e.Files))
	if e.Before != "" {
		text += fmt.Sprintf("; if not, `git restore --source=%.12s FILE` brings a file of the checkout back", e.Before)
	}
	return Reason{Code: CodeTampered, Text: text}
}

// UnconfinedNotice is the line that tells of a run without confinement, given why it has none.
func UnconfinedNotice(why string) string {
	return "Agents and checks are not confined (" + why + "): they can change your files and read the hidden cases. A change keeps the run from PASS."
}
