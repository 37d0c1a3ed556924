package report

import (
	"cmp"
	"strings"

	"loopgate/loop/view"
	"loopgate/state/words"
)

// These keep the summary within what a pull request's body can hold.
const (
	summaryLength = 60_000
	listLength    = 6000
)

// summary writes a part of acceptance-summary.md.
type summary struct {
	markdown
	*content
}

// summarize writes acceptance-summary.md. The verdict is always there; a later part is left out if it does not fit.
func summarize(c *content) string {
	parts := []func(*summary){
		(*summary).verdict, (*summary).lookFirst, (*summary).criteria, (*summary).evidence, (*summary).probes,
		(*summary).gaps, (*summary).files, (*summary).checks, (*summary).history, (*summary).cost, (*summary).refs,
	}
	var whole strings.Builder
	for i, write := range parts {
		part := &summary{content: c}
		write(part)
		if i > 0 && whole.Len()+part.Len() > summaryLength {
			whole.WriteString("\n_A part is too long to show here. `report.html` has it._\n")
		} else {
			whole.WriteString(part.String())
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
			s.line("- and %d more", len(items)-i)
			return
		}
		s.bullet(it.markdown())
	}
}

// listSection shows the first items under a heading, and folds the rest.
func (s *summary) listSection(heading string, items []item) {
	if len(items) == 0 {
		return
	}
	s.line("\n### %s", heading)
	open := foldList(items).Open
	s.list(open)
	if rest := items[len(open):]; len(rest) > 0 {
		s.fold(compose("%d more", len(rest)), func() { s.list(rest) })
	}
}

func (s *summary) verdict() {
	s.line("## %s: %s\n\n%s", signed(s.Tone(), string(s.Status)), s.Title, s.Lead)
	if s.Demo {
		s.line("This is the demo: its agent is scripted.")
	}
	if len(s.OpenReasons) > 0 {
		s.list(s.OpenReasons)
	}
	if failed := s.FailedCheck(); failed != nil {
		s.line("\n%s\n\n%s", code(failed.Command), block(failed.Digest))
	}
	if s.Answer != "" {
		s.line("\n### The planner's answer (a claim)\n\n%s", block(s.Answer))
	}
	if len(s.Scores) > 0 {
		var labels, values []escaped
		for _, score := range s.Scores {
			labels = append(labels, escape(score.Label))
			values = append(values, signed(score.Tone, score.Text))
		}
		s.tableHead(labels...)
		s.row(values...)
	}
	s.line("\n%s", strings.Join(s.Figures(), " · "))
	for _, goal := range s.Goals {
		s.fold(escaped(goal.Label), func() { s.line("\n%s", block(goal.Text)) })
	}
	s.listSection("Accepted by a person", s.AcceptedReasons)
}

func (s *summary) lookFirst() { s.listSection("Look here first", s.LookFirst) }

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
	if len(s.Slices) == 0 {
		return
	}
	s.fold("The evidence for each, before and after the change", func() {
		for _, slice := range s.Slices {
			s.sliceEvidence(slice)
		}
	})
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

// tableSection writes a table under its heading, folded when it is long.
func (s *summary) tableSection(heading string, rows int, noun string, table func()) {
	if rows == 0 {
		return
	}
	s.line("\n### %s", heading)
	if rows > listedOpen {
		s.fold(escape(words.Plural(rows, noun)), table)
	} else {
		table()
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
	s.tableSection("The running app", len(s.Probes), "probe", func() {
		s.tableHead("probe", "viewport", "before", "after")
		for _, c := range s.Probes {
			s.row(escape(c.Probe), escape(cmp.Or(c.Viewport, "HTTP")), cell(c.Before), cell(c.After))
		}
	})
}

func (s *summary) files() {
	shown := s.Diff.Files[:min(len(s.Diff.Files), 2*listedAtMost)]
	s.tableSection("Files", s.ChangedFiles, "file", func() {
		s.tableHead("file", "lines", "why")
		for _, f := range shown {
			s.row(compose("%s %s", code(f.Path), f.Status), compose("+%d −%d", f.Added, f.Removed),
				escape(strings.TrimPrefix(f.Why.Label+": "+f.Why.Text, ": ")))
		}
		if more := s.ChangedFiles - len(shown); more > 0 {
			s.row(compose("and %d more", more), "", "")
		}
	})
	if s.Diff.Carried != "" {
		s.line("\nYour uncommitted changes are the branch's first commit, and not part of this diff: %s.", s.Diff.Carried)
	}
}

func (s *summary) checks() {
	s.line("\n### The record")
	if len(s.CheckRows) == 0 {
		return
	}
	s.fold("Checks on the final work", func() {
		s.tableHead("check", "command", "result", "time")
		for _, check := range s.CheckRows {
			result := signed(check.Standing.Tone, check.Standing.Word)
			for _, n := range check.Notes {
				result += ". " + n.markdown()
			}
			s.row(escape(check.Name), code(check.Command), result, escape(check.Took))
		}
	})
}

func (s *summary) history() {
	var waysBack []item
	for _, stage := range s.Timeline {
		waysBack = append(waysBack, stage.waysBack...)
	}
	if len(s.Decisions) > 0 {
		s.fold(compose("Decisions and assumptions (%d)", len(s.Decisions)), func() { s.list(s.Decisions) })
	}
	if len(waysBack) > 0 {
		s.fold(compose("Ways back (%d)", len(waysBack)), func() { s.list(waysBack) })
	}
}

func (s *summary) cost() {
	if len(s.Costs.Rows) == 0 {
		return
	}
	s.fold("Cost by role", func() {
		s.tableHead("role", "agent", "turns", "time", "tokens", "cost")
		for _, c := range append(s.Costs.Rows, s.Costs.Total) {
			s.row(escape(c.Role), escape(c.Agent), compose("%d", c.Turns), escape(c.Took()), escape(c.Tokens()), escape(c.Cost()))
		}
	})
}

func (s *summary) refs() {
	s.fold("Where it is in git", func() {
		s.line("")
		for _, ref := range s.Refs {
			s.bullet(compose("%s: %s", ref.Label, code(ref.Text)))
		}
	})
	s.line("\n<sub>Results come from loopgate's own runs. What an agent only says is marked as a claim. `report.html` has the diff with its findings, and any screenshots.</sub>")
}
