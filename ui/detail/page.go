// Package detail lays a run's evidence out as lists: one for each stage, the
// sidebars and the summary. Each is a pure function of the run.
package detail

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Diff is the target of a line that opens the difference between two trees.
type Diff struct{ Title, From, To string }

// Log is the target of a line that opens a log, from Offset on.
type Log struct {
	Title, Path string
	// Turn is set for an agent's stream, as against a check's output.
	Turn   bool
	Offset int64
}

// Stage returns a stage's detail.
func Stage(run *state.Run, stage state.Stage, files Files) []scroll.Item {
	p := &page{run: run, files: files}
	switch stage {
	case state.StageFrame:
		p.frame()
	case state.StageModel:
		p.model()
	case state.StageGate:
		p.eachSlice(p.gate)
	case state.StageImplement:
		p.eachSlice(p.implement)
	case state.StageVerify:
		p.eachSlice(p.verify)
	}
	if len(p.items) == 0 {
		p.say(paint.Muted("Nothing yet. " + purposes[stage]))
	}
	return p.items
}

var purposes = map[state.Stage]string{
	state.StageModel:     "Here the planner sets the request against what the code does.",
	state.StageGate:      "Here the tester writes the checks, and loopgate proves that they fail.",
	state.StageImplement: "Here the maker works in rounds until the gate is green.",
	state.StageVerify:    "Here every check runs, a checker reads the change, and you give the verdict.",
}

// Title is a stage's or a decision's name with a capital.
func Title[Name ~string](name Name) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(string(name[:1])) + string(name[1:])
}

type page struct {
	run   *state.Run
	files Files
	items []scroll.Item
	// pending is a heading that is only written if something follows it.
	pending []scroll.Item
}

func (p *page) add(item scroll.Item) {
	for _, heading := range p.pending {
		if n := len(p.items); n > 0 && !p.items[n-1].Ruled {
			p.items = append(p.items, scroll.Item{})
		}
		p.items = append(p.items, heading)
	}
	if p.pending = nil; len(item.Body) > 0 {
		item.Key = item.Text.String()
	}
	p.items = append(p.items, item)
}

func (p *page) say(line paint.Line) { p.add(scroll.Item{Text: line}) }

func (p *page) bullet(mark, line paint.Line) {
	p.add(scroll.Item{Lead: paint.Cat(mark, paint.Space(1)), Text: line})
}

func (p *page) heading(title string) {
	p.pending = append(slices.DeleteFunc(p.pending, func(it scroll.Item) bool { return !it.Ruled }), scroll.Item{Text: paint.Accent(title).Bold()})
}

func (p *page) rule(title, tail paint.Line) {
	p.pending = []scroll.Item{{Text: title, Tail: tail, Ruled: true}}
}

const labelWidth = 10

func label(name string) paint.Line { return paint.Muted(name).Fit(labelWidth) }

func (p *page) field(name string, value paint.Line) {
	if !value.Empty() {
		p.add(scroll.Item{Lead: label(name), Text: value})
	}
}

func (p *page) fields(name string, values []string) {
	for _, value := range values {
		p.field(name, paint.Plain(value))
		name = ""
	}
}

// eachSlice writes the present slice first, then the earlier ones, those that a later plan replaced too.
func (p *page) eachSlice(write func(*state.Slice)) {
	var ids []int
	for _, visit := range slices.Backward(p.run.Visits) {
		if p.run.SlicesByID[visit.SliceID] != nil && !slices.Contains(ids, visit.SliceID) {
			ids = append(ids, visit.SliceID)
		}
	}
	for _, id := range ids {
		slice := p.run.SlicesByID[id]
		p.rule(sliceTitle(p.run, slice), nil)
		write(slice)
	}
}

func sliceTitle(run *state.Run, slice *state.Slice) paint.Line {
	name := "Replaced slice"
	if place := slices.Index(run.Slices, slice); place >= 0 {
		name = fmt.Sprintf("Slice %d", place+1)
	}
	return paint.Cat(paint.Accent(name+"  ").Bold(), paint.Strong(slice.Title))
}

// turns lists a stage's turns, each of which opens its log. A slice of 0 stands for all.
func (p *page) turns(stage state.Stage, sliceID int) {
	p.heading("Turns")
	for _, turn := range p.run.Turns {
		if turn.Stage == stage && (sliceID == 0 || turn.SliceID == sliceID) {
			p.add(scroll.Item{
				Lead: paint.Muted("▸ "), Text: paint.Dotted(paint.Plain(fmt.Sprintf("turn %d", turn.N)), paint.Muted(turn.Agent), TurnCost(turn)),
				Tail: paint.Muted("log"), Clip: true, Target: TurnLog(turn),
			})
		}
	}
}

// TurnLog is the target that opens a turn's whole stream.
func TurnLog(turn *state.Turn) Log {
	return Log{Title: fmt.Sprintf("Turn %d · %s · %s", turn.N, turn.Role, turn.Agent), Path: turn.Log, Turn: true}
}

// TurnCost is the time and money that a turn took, once it has ended.
func TurnCost(turn *state.Turn) paint.Line {
	if turn.Ended == nil {
		return nil
	}
	usage := turn.Ended.Usage
	return paint.Dotted(paint.Muted(text.Took(turn.Ended.Took)), paint.Muted(text.Spent(usage.CostUSD, usage.Tokens())))
}

// decided lists the answered decisions of a slice, or with 0 of all, that are of the given kinds.
func (p *page) decided(title string, sliceID int, kinds ...state.DecisionKind) {
	p.heading(title)
	for _, decision := range p.run.Decisions {
		if decision.Answer != nil && slices.Contains(kinds, decision.Kind) && (sliceID == 0 || decision.SliceID == sliceID) {
			p.bullet(paint.Muted("?"), paint.Plain(decision.Text))
			p.bullet(paint.In(themes.Back, "  →"), Answered(decision))
		}
	}
}

// Answered says how a decision was settled.
func Answered(decision *state.Decision) paint.Line {
	answer := decision.Answer
	words := answer.Option
	if choice, known := decision.Choice(answer.Option); known && decision.Kind == state.AskQuestion {
		if words = choice.Effect; answer.Option == state.Other {
			words = ""
		}
	}
	line := paint.Join(paint.Muted(": "), paint.In(themes.Back, words), paint.In(themes.Back, answer.Text))
	if answer.Assumed {
		line = paint.Cat(line, paint.Warn(" (assumed)"))
	}
	return line
}

// Mark is an outcome's sign.
func Mark(outcome state.Outcome) paint.Line {
	switch outcome {
	case state.Passed:
		return paint.Good("✓")
	case state.Failed, state.Broken:
		return paint.Bad("✗")
	default:
		return paint.Muted("○")
	}
}

// Quoted sets a command's output off, a line an item.
func Quoted(output string, indent int) (items []scroll.Item) {
	lead := paint.Cat(paint.Space(indent), paint.Rule(themes.Border, "│ ", 1))
	for line := range strings.Lines(strings.TrimRight(output, "\n")) {
		items = append(items, scroll.Item{Lead: lead, Text: paint.Muted(strings.TrimRight(line, "\r\n"))})
	}
	return items
}

func short(object string) string { return text.Head(object, 7) }
