package report

import (
	"cmp"
	"strings"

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
	*dossier
}

func summarize(d *dossier) string {
	parts := []func(*summary){
		(*summary).verdict, (*summary).lookFirst, (*summary).criteria, (*summary).proofs, (*summary).probes,
		(*summary).gaps, (*summary).files, (*summary).checks, (*summary).course, (*summary).cost, (*summary).refs,
	}
	var whole strings.Builder
	for _, part := range parts {
		s := &summary{dossier: d}
		if part(s); whole.Len() > 0 && whole.Len()+s.Len() > summaryLength {
			whole.WriteString("\n_A part is too long to show here. `report.html` has it._\n")
		} else {
			whole.WriteString(s.String())
		}
	}
	return whole.String()
}

func (r remark) markdown() literal {
	var parts []string
	if r.Label != "" {
		parts = append(parts, string(compose("**%s:**", r.Label)))
	}
	parts = append(parts, string(code(r.Where)))
	for _, p := range r.Phrases() {
		if p.Code {
			parts = append(parts, string(code(p.Text)))
		} else {
			parts = append(parts, string(inert(p.Text)))
		}
	}
	return literal(strings.ReplaceAll(oneLine(strings.Join(parts, " ")), "` , ", "`, "))
}

// signed is a standing with its sign.
func signed(t tone, text string) literal {
	switch t {
	case plain:
		return inert(text)
	case doubt:
		return compose("⚠ %s", text) // the page's "!" needs its circle
	}
	return compose("%s %s", literal(t.Mark()), text)
}

func (s *summary) list(remarks []remark) {
	s.line("")
	start := s.Len()
	for i, r := range remarks {
		if i == listedAtMost || s.Len()-start > listLength {
			s.line("- and %d more", len(remarks)-i)
			return
		}
		s.item(r.markdown())
	}
}

// section shows the first remarks under a heading, and folds the rest.
func (s *summary) section(heading string, remarks []remark) {
	if len(remarks) == 0 {
		return
	}
	s.line("\n### %s", heading)
	parts := split(remarks)
	if s.list(parts.Open); len(parts.Folded) > 0 {
		s.fold(compose("%d more", len(parts.Folded)+parts.Cut), func() { s.list(remarks[len(parts.Open):]) })
	}
}

func (s *summary) verdict() {
	s.line("## %s: %s\n\n%s", signed(s.Tone(), string(s.Status)), s.Title, s.Lead)
	if s.Demo {
		s.line("This is the demo: its agent is scripted.")
	}
	if len(s.Why) > 0 {
		s.list(s.Why)
	}
	if culprit := s.Culprit(); culprit != nil {
		s.line("\n%s\n\n%s", code(culprit.Command), block(culprit.Digest))
	}
	if s.Answer != "" {
		s.line("\n### The planner's answer (a claim)\n\n%s", block(s.Answer))
	}
	if len(s.Scores) > 0 {
		var labels, values []literal
		for _, score := range s.Scores {
			labels, values = append(labels, inert(score.Label)), append(values, signed(score.Tone, score.Text))
		}
		s.table(labels...)
		s.row(values...)
	}
	s.line("\n%s", strings.Join(s.Figures(), " · "))
	for _, goal := range s.Goals {
		s.fold(literal(goal.Label), func() { s.line("\n%s", block(goal.Text)) })
	}
	s.section("Accepted by a person", s.Waived)
}

func (s *summary) lookFirst() { s.section("Look here first", s.LookFirst) }

func (s *summary) gaps() {
	s.section("Risks, and what was not covered", s.Gaps)
	s.section("Unrelated changes", s.Unrelated)
}

func (s *summary) criteria() {
	if len(s.Slices) == 0 {
		return
	}
	s.line("\n### Criteria\n")
	for _, c := range s.Criteria() {
		if c.Tone == good {
			s.item(signed(c.Tone, c.Text))
		} else {
			s.item(compose("%s **(%s)**", signed(c.Tone, c.Text), c.Standing))
		}
	}
}

func (s *summary) proofs() {
	if len(s.Slices) == 0 {
		return
	}
	s.fold("The evidence for each, before and after the change", func() {
		for _, slice := range s.Slices {
			s.evidence(slice)
		}
	})
}

func (s *summary) evidence(slice sliceProof) {
	s.line("\n#### %s", slice.Title)
	if slice.Command != "" {
		s.line("\nGate: %s", code(slice.Command))
	}
	s.list(slice.Notes)
	s.table("criterion", "case", "before", "after")
	for _, c := range slice.Rows() {
		text := inert(c.Text)
		if len(c.Cases) == 0 {
			s.row(text, "none", "", "")
		}
		for _, proof := range c.Cases {
			s.row(text, cmp.Or(code(proof.Name), "the gate as a whole"), inert(proof.Before.String()), inert(proof.After.String()))
			text = ""
		}
		if c.More > 0 {
			s.row("", compose("and %d more", c.More), "", "")
		}
	}
}

// brief writes a table under its heading, folded when it is long.
func (s *summary) brief(heading string, rows int, noun string, table func()) {
	if rows == 0 {
		return
	}
	s.line("\n### %s", heading)
	if rows > listedOpen {
		s.fold(inert(words.Plural(rows, noun)), table)
	} else {
		table()
	}
}

func (s *summary) probes() {
	seen := func(v probeSide) literal {
		if len(v.Problems) == 0 {
			return signed(v.Tone, v.Outcome)
		}
		return signed(v.Tone, words.Truncate(v.Problems[0], 160))
	}
	s.brief("The running app", len(s.Probes), "probe", func() {
		s.table("probe", "viewport", "before", "after")
		for _, c := range s.Probes {
			s.row(inert(c.Probe), inert(cmp.Or(c.Viewport, "HTTP")), seen(c.Before), seen(c.After))
		}
	})
}

func (s *summary) files() {
	shown := s.Diff.Files[:min(len(s.Diff.Files), 2*listedAtMost)]
	s.brief("Files", s.ChangedFiles, "file", func() {
		s.table("file", "lines", "why")
		for _, f := range shown {
			s.row(compose("%s %s", code(f.Path), f.Status), compose("+%d −%d", f.Added, f.Removed),
				inert(strings.TrimPrefix(f.Why.Label+": "+f.Why.Text, ": ")))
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
	if len(s.Trials) == 0 {
		return
	}
	s.fold("Checks on the final work", func() {
		s.table("check", "command", "result", "time")
		for _, t := range s.Trials {
			result := signed(t.Tone, t.Outcome)
			for _, n := range t.Notes {
				result += ". " + n.markdown()
			}
			s.row(inert(t.Name), code(t.Command), result, inert(t.Took))
		}
	})
}

func (s *summary) course() {
	var ways []remark
	for _, v := range s.Timeline {
		for _, event := range v.Events {
			if event.Label == wayBack {
				ways = append(ways, event)
			}
		}
	}
	if len(s.Decisions) > 0 {
		s.fold(compose("Decisions and assumptions (%d)", len(s.Decisions)), func() { s.list(s.Decisions) })
	}
	if len(ways) > 0 {
		s.fold(compose("Ways back (%d)", len(ways)), func() { s.list(ways) })
	}
}

func (s *summary) cost() {
	if len(s.Bill.Lines) == 0 {
		return
	}
	s.fold("Cost by role", func() {
		s.table("role", "agent", "turns", "time", "tokens", "cost")
		for _, c := range append(s.Bill.Lines, s.Bill.Total) {
			s.row(inert(c.Role), inert(c.Agent), compose("%d", c.Turns), inert(c.Took()), inert(c.Tokens()), inert(c.Cost()))
		}
	})
}

func (s *summary) refs() {
	s.fold("Where it is in git", func() {
		s.line("")
		for _, ref := range s.Refs {
			s.item(compose("%s: %s", ref.Label, code(ref.Text)))
		}
	})
	s.line("\n<sub>Results come from loopgate's own runs. What an agent only says is marked as a claim. `report.html` has the diff with its findings, and any screenshots.</sub>")
}
