package words

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Edits counts the characters to add, drop or change to turn what was typed, in any case, into a known lower-case name.
func Edits(typed, known string) int {
	return levenshtein.ComputeDistance(strings.ToLower(typed), known)
}

// Nearest returns the first of the known names at the least distance from what was typed, for a "did you mean".
// The distance is Edits or a function built on it. There must be at least one name.
func Nearest(typed string, known []string, distance func(typed, known string) int) string {
	return slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(typed, a), distance(typed, b)) })
}
