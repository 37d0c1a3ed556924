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

// Plan returns the plan that is proposed or stands, or nil, and whether it waits for approval.
func Plan(run *state.Run) (plan *state.FrameReply, open bool) {
	if proposal := run.Focus().Visit().Proposal(); run.Focus().Stage() == state.StageFrame && proposal != nil && len(proposal.Slices) > 0 {
		return proposal, run.Focus().Waiting != nil && run.Focus().Waiting.Kind == state.AskFrame
	}
	if len(run.Slices) == 0 {
		return nil, false
	}
	plan = &state.FrameReply{}
	if run.Frame != nil {
		*plan = *run.Frame
	}
	plan.Goal, plan.Slices = run.Goal(), nil
	for _, slice := range run.Slices {
		plan.Slices = append(plan.Slices, slice.SlicePlan)
	}
	return plan, false
}

func (p *page) frame() {
	if plan, open := Plan(p.run); plan != nil {
		(&planPage{page: p, plan: plan, open: open}).write()
	}
	if plan, _ := Plan(p.run); plan == nil || plan.Goal != p.run.Request {
		p.heading("Your request")
		p.paragraphs(p.run.Request)
	}
	if why := p.run.Skips[state.StageFrame]; why != "" {
		p.field("Skipped", paint.Plain(why))
	}
	p.decided("Questions", 0, state.AskQuestion)
	p.baseline()
	p.turns(state.StageFrame, 0)
}

func (p *page) paragraphs(prose string) {
	for line := range strings.Lines(strings.TrimSpace(prose)) {
		p.say(paint.Markdown(strings.TrimRight(line, "\r\n")))
	}
}

func (p *page) baseline() {
	p.heading("Baseline")
	for _, checked := range p.run.Checks {
		if p.run.Start != nil && checked.Tree == p.run.Start.Tree && checked.Repeat == 0 && !sealed(checked) {
			p.add(Check(checked))
		}
	}
}

type planPage struct {
	*page
	plan *state.FrameReply
	open bool
}

type part[T any] func(plan *state.FrameReply) *T

func (p *planPage) write() {
	p.single(scroll.Item{Lead: label("Goal"), Text: paint.Strong(p.plan.Goal)}, "the goal", func(plan *state.FrameReply) *string { return &plan.Goal })
	p.list("a line of scope", labelled("In scope"), func(plan *state.FrameReply) *state.Lines { return &plan.InScope })
	p.list("what is out of scope", labelled("Not in"), func(plan *state.FrameReply) *state.Lines { return &plan.OutOfScope })
	for i, slice := range p.plan.Slices {
		p.items = append(p.items, scroll.Item{})
		title := scroll.Item{Lead: paint.Accent(fmt.Sprintf("Slice %d", i+1)).Bold().Fit(labelWidth), Text: paint.Strong(slice.Title), Tail: traits(slice)}
		p.single(title, "the slice's title", func(plan *state.FrameReply) *string { return &plan.Slices[i].Title })
		numbered := func(n int) paint.Line { return paint.Muted(fmt.Sprintf("%*d. ", labelWidth-2, n+1)) }
		p.list("a criterion", numbered, func(plan *state.FrameReply) *state.Lines { return &plan.Slices[i].Criteria })
		p.list("what must stay", labelled("  keeps"), func(plan *state.FrameReply) *state.Lines { return &plan.Slices[i].Keeps })
		p.field("  files", paint.Muted(strings.Join(slice.Files, ", ")))
	}
	p.heading("Design")
	p.fields("Structure", p.plan.Architecture)
	p.fields("Authority", p.plan.Authority)
}

func labelled(name string) func(int) paint.Line {
	return func(i int) paint.Line {
		if i > 0 {
			return label("")
		}
		return label(name)
	}
}

func traits(slice state.SlicePlan) paint.Line {
	when := func(set bool, line paint.Line) paint.Line {
		if !set {
			return nil
		}
		return line
	}
	return paint.Dotted(when(slice.HighRisk, paint.Warn("high risk")), when(slice.Refactor, paint.Muted("refactoring")),
		when(slice.Setup, paint.Muted("test set-up")), when(slice.Runtime, paint.Muted("runtime gate")))
}

// copied returns a plan whose lists can be replaced without touching the journal's.
func (p *planPage) copied() *state.FrameReply {
	plan := *p.plan
	plan.Slices = slices.Clone(plan.Slices)
	return &plan
}

func (p *planPage) single(item scroll.Item, name string, of part[string]) {
	if p.open {
		item.Target = PlanLine{Name: name, Text: *of(p.plan), Set: func(text string) state.FrameReply {
			plan := p.copied()
			*of(plan) = text
			return *plan
		}}
	}
	p.add(item)
}

func (p *planPage) list(name string, lead func(int) paint.Line, of part[state.Lines]) {
	lines := *of(p.plan)
	splice := func(from, to int) func(string) state.FrameReply {
		return func(text string) state.FrameReply {
			plan := p.copied()
			*of(plan) = slices.DeleteFunc(slices.Concat(lines[:from], []string{text}, lines[to:]), func(s string) bool { return s == "" })
			return *plan
		}
	}
	for i, line := range lines {
		item := scroll.Item{Lead: lead(i), Text: paint.Plain(line)}
		if p.open {
			item.Target = PlanLine{Name: name, Text: line, Set: splice(i, i+1), Add: splice(i+1, i+1)}
		}
		p.add(item)
	}
	if len(lines) == 0 && p.open {
		p.add(scroll.Item{Lead: lead(0), Text: paint.Muted("–"), Target: PlanLine{Name: name, Set: splice(0, 0), Add: splice(0, 0)}})
	}
}
