package report

import (
	"cmp"
	"strings"

	"loopgate/loop/view"
	"loopgate/state/words"
)

// These keep the summary within what a pull request's body can hold.
const (
	summaryLength = 58_000
	listLength    = 12_000
)

// shownWords bounds what a pull request's body shows without a click. extrasWords of them are kept for the title of Extras.
const (
	shownWords  = 250
	extrasWords = 12
)

const (
	acceptedHeading  = "Accepted by a person"
	lookFirstHeading = "Look here first"
)

// summary writes a part of acceptance-summary.md.
type summary struct {
	markdown
	*content
}

// summaryFolds hold the whole of what the opening cuts short, and all else.
var summaryFolds = []struct {
	title escaped
	parts []func(*summary)
}{
	{"Every point to review", []func(*summary){(*summary).reasons, (*summary).lookFirst, (*summary).gaps}},
	{"Goal and cause", []func(*summary){(*summary).purpose}},
	{"Criteria and evidence", []func(*summary){(*summary).criteria, (*summary).evidence, (*summary).probes}},
	{"Files", []func(*summary){(*summary).files}},
	{"Checks, decisions and cost", []func(*summary){(*summary).checks, (*summary).history, (*summary).cost, (*summary).refs}},
}

// summarize writes acceptance-summary.md: a short opening, and then the folds. A part is left out if it does not fit.
func summarize(c *content) string {
	c = c.forReviewer()
	room := shownWords - extrasWords
	for _, fold := range summaryFolds {
		room -= countWords(fold.title)
	}
	var whole markdown
	whole.WriteString(opening(c, room))
	for _, fold := range summaryFolds {
		var inside strings.Builder
		for _, write := range fold.parts {
			part := &summary{content: c}
			write(part)
			if whole.Len()+inside.Len()+part.Len() > summaryLength {
				inside.WriteString("\n_A part is too long to show here. `report.html` has it._\n")
			} else {
				inside.WriteString(part.String())
			}
		}
		if inside.Len() > 0 {
			whole.fold(fold.title, func() { whole.WriteString(inside.String()) })
		}
	}
	return whole.String()
}

func (it item) markdown() escaped {
	var parts []string
	if it.Label != "" {
		parts = append(parts, string(compose("**%s:**", it.Label)))
	}
	parts = append(parts, string(code(it.Where)))
	if it.Code != "" {
		parts = append(parts, string(compose("in %s:", code(it.Code))))
	}
	for _, phrase := range it.Phrases() {
		if phrase.Code {
			parts = append(parts, string(code(phrase.Text)))
		} else {
			parts = append(parts, string(escape(phrase.Text)))
		}
	}
	line := words.OneLine(strings.Join(parts, " "))
	return escaped(strings.ReplaceAll(line, "` , ", "`, ")) // joining put a space between code and its comma
}

// signed puts a tone's sign before a text.
func signed(tone view.Tone, text string) escaped {
	switch {
	case classOf(tone) == plainClass:
		return escape(text)
	case tone == view.Doubt:
		return compose("⚠ %s", text) // "!" reads as a sign only in the circle that the page draws
	}
	return compose("%s %s", escaped(signOf(tone)), text)
}

func (s *summary) list(items []item) {
	s.line("")
	start := s.Len()
	for i, it := range items {
		if i == listedAtMost || s.Len()-start > listLength {
			s.line("- and %d more, in `report.html` or `acceptance.json`", len(items)-i)
			return
		}
		s.bullet(it.markdown())
	}
}

func (s *summary) listSection(heading string, items []item) {
	if len(items) > 0 {
		s.line("\n### %s", heading)
		s.list(items)
	}
}

func (s *summary) reasons() {
	s.listSection(s.reasonsHeading(), s.OpenReasons)
	if failed := s.FailedCheck(); failed != nil {
		s.line("\n%s\n\n%s", code(failed.Command), block(failed.Digest))
	}
	if s.Answer != "" {
		s.line("\n### The planner's answer (a claim)\n\n%s", block(s.Answer))
	}
	s.listSection(acceptedHeading, s.AcceptedReasons)
}

func (s *summary) purpose() {
	s.line("\n### %s", s.Title)
	for _, goal := range s.Goals {
		s.line("\n%s:\n\n%s", goal.Label, block(goal.Text))
	}
	s.listSection("The cause", s.Causes)
}

func (s *summary) lookFirst() { s.listSection(lookFirstHeading, s.LookFirst) }

func (s *summary) gaps() {
	s.listSection("Risks, and what was not covered", s.Gaps)
	s.listSection("Unrelated changes", s.Unrelated)
}

func (s *summary) criteria() {
	if len(s.Slices) == 0 {
		return
	}
	s.line("\n### Criteria\n")
	for _, c := range s.Criteria() {
		if c.Standing.Tone == view.Good {
			s.bullet(signed(c.Standing.Tone, c.Text))
		} else {
			s.bullet(compose("%s **(%s)**", signed(c.Standing.Tone, c.Text), c.Standing.String()))
		}
	}
}

func (s *summary) evidence() {
	for _, slice := range s.Slices {
		s.sliceEvidence(slice)
	}
}

func (s *summary) sliceEvidence(slice sliceEvidence) {
	s.line("\n#### %s", slice.Title)
	if slice.Command != "" {
		s.line("\nGate: %s", code(slice.Command))
	}
	s.list(slice.Notes)
	s.tableHead("criterion", "case", "before", "after")
	for _, c := range slice.Rows() {
		text := escape(c.Text)
		if len(c.Cases) == 0 {
			s.row(text, "none", "", "")
		}
		for _, row := range c.Cases {
			s.row(text, cmp.Or(code(row.Name), "the gate as a whole"), escape(row.Before.String()), escape(row.After.String()))
			text = ""
		}
		if c.More > 0 {
			s.row("", compose("and %d more", c.More), "", "")
		}
	}
}

func (s *summary) probes() {
	cell := func(side probeSide) escaped {
		const problemLength = 160
		if len(side.Problems) == 0 {
			return signed(side.Standing.Tone, side.Standing.Word)
		}
		return signed(side.Standing.Tone, words.Truncate(side.Problems[0], problemLength))
	}
	if len(s.Probes) == 0 {
		return
	}
	s.line("\n### The running app")
	s.tableHead("probe", "viewport", "before", "after")
	for _, c := range s.Probes {
		s.row(escape(c.Probe), escape(cmp.Or(c.Viewport, "HTTP")), cell(c.Before), cell(c.After))
	}
}

func (s *summary) files() {
	if s.ChangedFiles == 0 {
		return
	}
	s.line("\n### Files")
	s.tableHead("file", "lines", "why")
	shown := atMost(2*listedAtMost, s.Diff.Files)
	for _, f := range shown {
		name := compose("%s %s", code(f.Path), f.Status)
		if f.EditedByPerson {
			name += " **edited by a person**"
		}
		s.row(name, compose("+%d −%d", f.Added, f.Removed), escape(f.reason()))
	}
	if more := s.ChangedFiles - len(shown); more > 0 {
		s.row(compose("and %d more", more), "", "")
	}
	if s.Diff.Carried != "" {
		s.line("\nThe author's uncommitted changes are the branch's first commit, and not part of this diff: %s.", s.Diff.Carried)
	}
}

func (s *summary) checks() {
	s.line("\n### The record\n\n%s\n\n%s", s.Lead, strings.Join(s.Figures(), " · "))
	if len(s.CheckRows) == 0 {
		return
	}
	s.line("\n### Checks on the final work")
	s.tableHead("check", "command", "result", "time")
	for _, check := range s.CheckRows {
		result := signed(check.Standing.Tone, check.Standing.Word)
		for _, n := range check.Notes {
			result += ". " + n.markdown()
		}
		s.row(escape(check.Name), code(check.Command), result, escape(check.Took))
	}
}

func (s *summary) history() {
	s.listSection("Decisions and assumptions", s.Decisions)
	s.listSection("Ways back", s.WaysBack)
}

func (s *summary) cost() {
	if len(s.Costs.Rows) == 0 {
		return
	}
	s.line("\n### Cost by role")
	s.tableHead("role", "agent", "turns", "time", "tokens", "cost")
	for _, c := range append(s.Costs.Rows, s.Costs.Total) {
		s.row(escape(c.Role), escape(c.Agent), compose("%d", c.Turns), escape(c.Took()), escape(c.Tokens()), escape(c.Cost()))
	}
}

func (s *summary) refs() {
	s.line("\n### Where it is in git\n")
	for _, ref := range s.Refs {
		s.bullet(compose("%s: %s", ref.Label, code(ref.Text)))
	}
	s.line("\n<sub>Results come from loopgate's own runs. What an agent only says is marked as a claim. `report.html` has the diff with its findings, and any screenshots.</sub>")
}
