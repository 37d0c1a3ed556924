package detail

import (
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// everySlice stands for a slice's ID where a list is about the whole run.
const everySlice = 0

// Stage returns a stage's page. The lane is the one whose proposed plan is shown, if it has one.
func Stage(run *state.Run, lane *state.Lane, stage state.Stage, files Files) []scroll.Item {
	p := &page{run: run}
	switch stage {
	case state.StageFrame:
		p.frame(lane)
	case state.StageModel:
		p.model(files)
	case state.StageGate:
		p.eachSlice(p.gate)
	case state.StageImplement:
		p.eachSlice(p.implement)
	case state.StageVerify:
		p.eachSlice(p.verify)
	}
	if len(p.items) == 0 {
		p.line(paint.Muted("Nothing yet. " + purposes[stage]))
	}
	return p.items
}

var purposes = map[state.Stage]string{
	state.StageModel:     "Here the planner sets the request against what the code does.",
	state.StageGate:      "Here the tester writes the checks, and loopgate proves that they fail.",
	state.StageImplement: "Here the maker works in rounds until the gate is green.",
	state.StageVerify:    "Here every check runs, a checker reads the change, and you give the verdict.",
}

// eachSlice writes a section for each slice that was entered, the latest first, even one that a later plan replaced.
func (p *page) eachSlice(write func(*state.Slice)) {
	written := map[int]bool{}
	for _, visit := range slices.Backward(p.run.Visits) {
		slice := p.run.SlicesByID[visit.SliceID]
		if slice == nil || written[visit.SliceID] {
			continue
		}
		written[visit.SliceID] = true
		p.section(sliceTitle(p.run, slice), nil)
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

func (p *page) skipped(stage state.Stage) { p.field("Skipped", paint.Plain(p.run.Skips[stage])) }

func inSlice(sliceID, wanted int) bool { return wanted == everySlice || sliceID == wanted }

// turns lists a stage's turns in a slice. Each opens its log.
func (p *page) turns(stage state.Stage, sliceID int) {
	p.heading("Turns")
	for _, turn := range p.run.Turns {
		if turn.Stage == stage && inSlice(turn.SliceID, sliceID) {
			line := paint.Dotted(paint.Plain(fmt.Sprintf("turn %d", turn.N)), paint.Muted(turn.Agent), turnCost(turn))
			p.add(scroll.Item{Lead: paint.Muted("▸ "), Text: line, Tail: paint.Muted("log"), Clip: true, Target: TurnLog(turn)})
		}
	}
}

// turnCost is the time and money that a turn took, once it has ended.
func turnCost(turn *state.Turn) paint.Line {
	if turn.Ended == nil {
		return nil
	}
	usage := turn.Ended.Usage
	return paint.Dotted(paint.Muted(text.Took(turn.Ended.Took)), paint.Muted(text.Spent(usage.CostUSD, usage.Tokens())))
}
