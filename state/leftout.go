package state

import (
	"slices"

	"loopgate/state/words"
)

// LeftOut is a file that an author wrote, and that is not part of the work.
type LeftOut struct {
	File string   `json:"file"`
	Why  Omission `json:"why"`
}

// Omission is why a file was left out.
type Omission string

// The omissions.
const (
	OmitStray     Omission = "stray"
	OmitIgnored   Omission = "ignored"
	OmitCompiled  Omission = "compiled"
	OmitSubmodule Omission = "submodule"
	OmitSecret    Omission = "secret"
	OmitHidden    Omission = "hidden"
	OmitTooLarge  Omission = "too_large"
)

// MaxFileText is the size above which a new file is too large for a snapshot.
const MaxFileText = "256 MiB"

var omissionWords = map[Omission]string{
	OmitStray:     "stray",
	OmitIgnored:   "ignored by git",
	OmitCompiled:  "compiled",
	OmitSubmodule: "inside a submodule",
	OmitSecret:    "holding a secret",
	OmitHidden:    "showing hidden cases",
	OmitTooLarge:  "above the limit of " + MaxFileText,
}

// Omitted lists all that the turn wrote and the work does not have.
func (e *TurnEnded) Omitted() []LeftOut {
	all := slices.Clone(e.LeftOut)
	for _, file := range e.TooLarge {
		all = append(all, LeftOut{file, OmitTooLarge})
	}
	return all
}

// DescribeLeftOut gives a phrase for each cause, such as "as stray: a.bak, b.log".
func DescribeLeftOut(files []LeftOut) []string {
	var causes []Omission
	byCause := map[Omission][]string{}
	for _, left := range files {
		if byCause[left.Why] == nil {
			causes = append(causes, left.Why)
		}
		if !slices.Contains(byCause[left.Why], left.File) {
			byCause[left.Why] = append(byCause[left.Why], left.File)
		}
	}
	const shown = 20
	phrases := make([]string, len(causes))
	for i, cause := range causes {
		phrases[i] = "as " + omissionWords[cause] + ": " + words.ListAtMost(byCause[cause], shown)
	}
	return phrases
}
