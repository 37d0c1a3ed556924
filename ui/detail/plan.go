package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// PlanLine is the target of a line of the plan that waits for approval.
type PlanLine struct {
	// Name says what the line is; Text is what it holds now.
	Name, Text string
	// Set returns the plan with the line changed. In a list, an empty text removes it.
	Set func(text string) state.FrameReply
	// Add returns the plan with a line after this one. It is nil outside a list.
	Add func(text string) state.FrameReply
}

type planPage struct {
	*page
	plan     *state.FrameReply
	editable bool
}

// planField finds one field in a plan, so that the same field can be read in the plan and set in a copy.
type planField[T any] func(plan *state.FrameReply) *T

// listLead gives what stands before a list's line, counted from 0.
type listLead func(i int) paint.Line

func (p *planPage) write() {
	goal := scroll.Item{Lead: label("Goal"), Text: paint.Strong(p.plan.Goal)}
	p.single(goal, "the goal", func(plan *state.FrameReply) *string { return &plan.Goal })
	p.list("a line of scope", labelFirst("In scope"), func(plan *state.FrameReply) *state.Lines { return &plan.InScope })
	p.list("what is out of scope", labelFirst("Not in"), func(plan *state.FrameReply) *state.Lines { return &plan.OutOfScope })
	for i := range p.plan.Slices {
		p.blank()
		p.slice(i)
	}
	p.heading("Design")
	p.fields("Structure", p.plan.Architecture)
	p.fields("Authority", p.plan.Authority)
}

func (p *planPage) slice(i int) {
	slice := p.plan.Slices[i]
	number := paint.Accent(fmt.Sprintf("Slice %d", i+1)).Bold().Fit(labelWidth)
	title := scroll.Item{Lead: number, Text: paint.Strong(slice.Title), Tail: sliceFlags(slice)}
	p.single(title, "the slice's title", func(plan *state.FrameReply) *string { return &plan.Slices[i].Title })
	p.list("a criterion", numbered, func(plan *state.FrameReply) *state.Lines { return &plan.Slices[i].Criteria })
	p.list("what must stay", labelFirst("  keeps"), func(plan *state.FrameReply) *state.Lines { return &plan.Slices[i].Keeps })
	p.field("  files", paint.Muted(strings.Join(slice.Files, ", ")))
}

func numbered(i int) paint.Line { return paint.Muted(fmt.Sprintf("%*d. ", labelWidth-2, i+1)) }

// labelFirst labels only a list's first line.
func labelFirst(name string) listLead {
	return func(i int) paint.Line {
		if i > 0 {
			return label("")
		}
		return label(name)
	}
}

func sliceFlags(slice state.SlicePlan) paint.Line {
	var flags []paint.Line
	if slice.HighRisk {
		flags = append(flags, paint.Warn("high risk"))
	}
	if slice.Refactor {
		flags = append(flags, paint.Muted("refactoring"))
	}
	if slice.Setup {
		flags = append(flags, paint.Muted("test set-up"))
	}
	if slice.Runtime {
		flags = append(flags, paint.Muted("runtime gate"))
	}
	return paint.Dotted(flags...)
}

// withField returns a copy of the plan with one field replaced. The plan itself is the journal's, and must not change.
func withField[T any](plan *state.FrameReply, field planField[T], value T) state.FrameReply {
	copied := *plan
	copied.Slices = slices.Clone(plan.Slices)
	*field(&copied) = value
	return copied
}

func (p *planPage) single(item scroll.Item, name string, field planField[string]) {
	if p.editable {
		set := func(text string) state.FrameReply { return withField(p.plan, field, text) }
		item.Target = PlanLine{Name: name, Text: *field(p.plan), Set: set}
	}
	p.add(item)
}

func (p *planPage) list(name string, lead listLead, field planField[state.Lines]) {
	lines := *field(p.plan)
	// replace returns an edit that puts its text in the place of lines[from:to].
	replace := func(from, to int) func(string) state.FrameReply {
		return func(text string) state.FrameReply {
			edited := slices.Concat(lines[:from], state.Lines{text}, lines[to:])
			return withField(p.plan, field, slices.DeleteFunc(edited, func(line string) bool { return line == "" }))
		}
	}
	for i, line := range lines {
		item := scroll.Item{Lead: lead(i), Text: paint.Plain(line)}
		if p.editable {
			item.Target = PlanLine{Name: name, Text: line, Set: replace(i, i+1), Add: replace(i+1, i+1)}
		}
		p.add(item)
	}
	if len(lines) == 0 && p.editable {
		p.add(scroll.Item{Lead: lead(0), Text: paint.Muted("–"), Target: PlanLine{Name: name, Set: replace(0, 0), Add: replace(0, 0)}})
	}
}
