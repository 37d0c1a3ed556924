package change

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"loopgate/state"
	"loopgate/state/secret"
	"loopgate/state/words"
)

// Findings collects what the rules find. The order in which they report does not matter.
type Findings struct{ list []state.Finding }

// Review records a finding that a person must look at.
func (f *Findings) Review(rule, path string, line int, text string) {
	f.Report(true, rule, path, line, text)
}

// Note records a finding that is only worth knowing.
func (f *Findings) Note(rule, path string, line int, text string) {
	f.Report(false, rule, path, line, text)
}

// Report is Review or Note.
func (f *Findings) Report(needsReview bool, rule, path string, line int, text string) {
	severity := state.SeverityNote
	if needsReview {
		severity = state.SeverityReview
	}
	f.list = append(f.list, state.Finding{Rule: rule, Severity: severity, File: path, Line: line, Text: Printable(text)})
}

// SortedFindings returns the findings by file and line, with only the most severe of those that share an ID. It is never nil.
func (f *Findings) SortedFindings() []state.Finding {
	list := append([]state.Finding{}, f.list...)
	slices.SortFunc(list, func(a, b state.Finding) int {
		return cmp.Or(compareIDs(a, b), cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Line, b.Line))
	})
	list = slices.CompactFunc(list, func(a, b state.Finding) bool { return compareIDs(a, b) == 0 })
	slices.SortStableFunc(list, func(a, b state.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return list
}

func compareIDs(a, b state.Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Text, b.Text))
}

// Printable puts text on one line, and treats control characters as white space.
func Printable(text string) string {
	return words.OneLine(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
}

// Quote shows a piece of the change in a finding: short, and with any secret hidden.
func Quote(text string) string {
	const bytesSearched, charactersShown = 400, 70
	text = secret.Redact(text[:min(len(text), bytesSearched)])
	return "`" + words.Truncate(Printable(text), charactersShown) + "`"
}
