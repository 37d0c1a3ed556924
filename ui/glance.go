package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"loopgate/loop"
	runview "loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
)

// glance is a stage in two short rows. The first can stand alone.
func (a *app) glance(stage state.Stage, width int) []paint.Line {
	if why, skipped := a.run.Skips[stage]; skipped {
		return []paint.Line{paint.Muted("skipped"), paint.Muted(why)}
	}
	var rows []paint.Line
	switch slice := a.run.Focus().Slice; {
	case stage == state.StageFrame:
		rows = frameGlance(a.run)
	case stage == state.StageModel:
		rows = modelGlance(a.run, width)
	case slice == nil:
	case stage == state.StageGate:
		rows = gateGlance(runview.LatestGateResult(a.run, slice), slice, width)
	case stage == state.StageImplement:
		rows = a.implementGlance(slice, width)
	default:
		rows = verifyGlance(a.run, slice, width)
	}
	if stage == a.run.Focus().Stage() && !a.ended && len(rows) < 2 {
		rows = append(rows, paint.Muted(a.doing(stage)))
	}
	if len(rows) == 0 && stage.Number() > a.run.Focus().Stage().Number() {
		rows = append(rows, paint.Muted(aims[stage]))
	}
	return rows
}

// aims says what a stage that is still to come is for.
var aims = map[state.Stage]string{
	state.StageFrame: "the goal", state.StageModel: "the facts", state.StageGate: "prove it red",
	state.StageImplement: "make it green", state.StageVerify: "review it",
}

var turnWords = map[state.Stage]string{
	state.StageFrame: "planning", state.StageModel: "comparing", state.StageGate: "writing",
	state.StageImplement: "making", state.StageVerify: "reviewing",
}

func (a *app) doing(stage state.Stage) string {
	switch {
	case a.dock != nil:
		return "asks you"
	case !a.busy():
		return "paused"
	case a.run.Focus().Working() != nil:
		return turnWords[stage]
	case stage == state.StageGate:
		return "proving red"
	default:
		return "checking"
	}
}

func frameGlance(run *state.Run) []paint.Line {
	plan, _ := runview.Plan(run, run.Focus())
	if plan == nil {
		return nil
	}
	criteria := 0
	for _, slice := range plan.Slices {
		criteria += len(slice.Criteria)
	}
	return []paint.Line{paint.Plain(words.Plural(len(plan.Slices), "slice")), paint.Muted(words.Plural(criteria, "criterion"))}
}

func modelGlance(run *state.Run, width int) []paint.Line {
	visit := runview.ModelVisit(run)
	if visit == nil {
		return nil
	}
	found := len(visit.Reply().Model.Contradictions)
	if found == 0 {
		return []paint.Line{paint.Widest(width, paint.Plain("no contradiction"), paint.Plain("no conflict"))}
	}
	open := found
	for _, decision := range visit.Decisions {
		if decision.Kind == state.AskContradiction && decision.Answer != nil && decision.Answer.Option != state.Pending {
			open--
		}
	}
	settled := paint.Muted("decided")
	if open > 0 {
		settled = paint.Warn(fmt.Sprintf("%d open", open))
	}
	return []paint.Line{paint.Widest(width, paint.Plain(words.Plural(found, "contradiction")), paint.Plain(words.Plural(found, "conflict"))), settled}
}

func gateGlance(standing runview.GateResult, slice *state.Slice, width int) []paint.Line {
	light := detail.Light(standing.Standing())
	if light == nil {
		return nil
	}
	if standing.Green && standing.Excused {
		light = paint.Widest(width, light, paint.Warn("! none new").Bold())
	}
	proof := paint.Muted(" proved")
	if standing.Green {
		proof = paint.Muted(" was red")
	}
	if standing.Gate.Proof != state.ProofGreen {
		light = paint.Widest(width, paint.Cat(light, proof), light)
	}
	cases := paint.Muted(words.Plural(len(standing.Gate.Cases), "case"))
	switch {
	case standing.Gate.Weak != "":
		cases = paint.Warn("weak gate")
	case len(standing.Gate.Cases) == 0:
		cases = paint.Muted(standing.Gate.Command)
	case standing.Gate == slice.Gate:
		cases = paint.Widest(width, paint.Cat(cases, paint.Muted(" locked")), cases)
	}
	return []paint.Line{light, cases}
}

func (a *app) making() bool {
	turn := a.run.Focus().Working()
	return turn != nil && turn.Role == state.Maker && !a.ended
}

// implementGlance shows whether failures are shrinking, and each round's outcome.
func (a *app) implementGlance(slice *state.Slice, width int) []paint.Line {
	var counts []string
	var marks []paint.Line
	for _, round := range slice.Rounds {
		mark := detail.Mark(state.Failed)
		if loop.RoundExcused(a.run, round) {
			mark = paint.Warn("!")
		} else if round.Green {
			mark = detail.Mark(state.Passed)
		}
		counts, marks = append(counts, strconv.Itoa(round.Failing)), append(marks, mark)
	}
	if len(marks) == 0 {
		return nil
	}
	if a.making() {
		marks = append(marks, paint.Accent(paint.Spinner(a.spin)))
	}
	if first := slice.Rounds[0].Gate; first >= 1 && first <= len(slice.Gates) {
		red := slices.DeleteFunc(slices.Clone(slice.Gates[first-1].Red), func(r state.CaseResult) bool { return r.Outcome == state.Passed })
		if len(red) > 0 {
			counts = slices.Insert(counts, 0, strconv.Itoa(len(red)))
		}
	}
	counts = slices.CompactFunc(counts, func(x, y string) bool { return x == "0" && y == "0" })
	last := len(counts) - 1
	now := paint.Bad(counts[last] + " failing")
	switch green := slice.Rounds[len(slice.Rounds)-1].Green; {
	case loop.RoundExcused(a.run, slice.Rounds[len(slice.Rounds)-1]):
		now = paint.Warn("0 new")
	case green && last == 0:
		now = paint.Good("green")
	case green:
		now = paint.Good("0 failing")
	case counts[last] == "0":
		now = paint.Bad("still red")
	}
	var trends []paint.Line
	for from := range last {
		trends = append(trends, paint.Cat(paint.Muted(strings.Join(counts[from:last], " → ")+" → "), now))
	}
	return []paint.Line{paint.Widest(width, append(trends, now)...), paint.Join(paint.Space(1), marks[max(len(marks)-(width+1)/2, 0):]...)}
}

func verifyGlance(run *state.Run, slice *state.Slice, width int) (rows []paint.Line) {
	if verified := slice.Verified; verified != nil && (verified.Tree == run.Focus().Tree || slice.Committed != nil) {
		green, excused := 0, 0
		for _, check := range verified.Checks {
			if check.Green {
				green++
			}
			if check.Excused() {
				excused++
			}
		}
		checks := paint.Good("✓ " + words.Plural(green, "check"))
		if red := len(verified.Checks) - green; red > 0 {
			checks = paint.Bad(fmt.Sprintf("✗ %d failing", red))
		} else if excused > 0 {
			checks = paint.Widest(width, paint.Warn("! no new failure"), paint.Warn("! none new"))
		}
		rows = append(rows, checks)
	}
	// The checker's word on an earlier tree only stays while the run makes good its rejection.
	if verdict, tree := runview.LatestReview(run, slice); verdict != nil && (tree == run.Focus().Tree || run.Focus().Stage() != state.StageVerify) {
		word := detail.CheckerWord(run, slice)
		rows = append(rows, paint.Widest(width, paint.Cat(word, paint.Muted(" by checker")), word))
		if !verdict.Approved {
			slices.Reverse(rows)
		}
	}
	return rows
}
