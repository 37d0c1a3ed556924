package pane

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
)

// stageWords says what each stage is for, and what its agent does during a turn.
var stageWords = map[state.Stage]struct{ aim, turn string }{
	state.StageFrame:     {"the goal", "planning"},
	state.StageModel:     {"the facts", "comparing"},
	state.StageGate:      {"prove it red", "writing"},
	state.StageImplement: {"make it green", "making"},
	state.StageVerify:    {"review it", "reviewing"},
}

// stageSummary is a stage in two short rows. The first can stand alone.
func stageSummary(c Context, stage state.Stage, width int) []paint.Line {
	if why, skipped := c.Run.Skips[stage]; skipped {
		return []paint.Line{paint.Muted("skipped"), paint.Muted(why)}
	}
	rows := stageResults(c, stage, width)
	stillToCome := stage.Number() > c.Lane.Stage().Number()
	switch {
	case c.isLive(stage) && len(rows) < 2:
		return append(rows, paint.Muted(activity(c, stage)))
	case stillToCome && len(rows) == 0:
		return []paint.Line{paint.Muted(stageWords[stage].aim)}
	default:
		return rows
	}
}

// stageResults says what a stage has found so far.
func stageResults(c Context, stage state.Stage, width int) []paint.Line {
	slice := c.Lane.Slice
	switch {
	case stage == state.StageFrame:
		return frameSummary(c)
	case stage == state.StageModel:
		return modelSummary(c.Run, width)
	case slice == nil:
		return nil
	case stage == state.StageGate:
		return gateSummary(c.Run, slice, width)
	case stage == state.StageImplement:
		return implementSummary(c, slice, width)
	default:
		return verifySummary(c, slice, width)
	}
}

// activity says what the live stage is doing.
func activity(c Context, stage state.Stage) string {
	switch {
	case c.Waiting() != nil:
		return "asks you"
	case !c.Busy():
		return "paused"
	case c.Working() != nil:
		return stageWords[stage].turn
	case stage == state.StageGate:
		return "proving red"
	default:
		return "checking"
	}
}

func frameSummary(c Context) []paint.Line {
	plan, _ := view.Plan(c.Run, c.Lane)
	if plan == nil {
		return nil
	}
	criteria := 0
	for _, slice := range plan.Slices {
		criteria += len(slice.Criteria)
	}
	return []paint.Line{paint.Plain(words.Plural(len(plan.Slices), "slice")), paint.Muted(words.Plural(criteria, "criterion"))}
}

func modelSummary(run *state.Run, width int) []paint.Line {
	visit := view.ModelVisit(run)
	if visit == nil {
		return nil
	}
	found := len(visit.Reply().Model.Contradictions)
	if found == 0 {
		return []paint.Line{paint.Widest(width, paint.Plain("no contradiction"), paint.Plain("no conflict"))}
	}
	open := view.OpenContradictions(visit)
	progress := paint.Muted("decided")
	if open > 0 {
		progress = paint.Warn(fmt.Sprintf("%d open", open))
	}
	count := paint.Widest(width, paint.Plain(words.Plural(found, "contradiction")), paint.Plain(words.Plural(found, "conflict")))
	return []paint.Line{count, progress}
}

func gateSummary(run *state.Run, slice *state.Slice, width int) []paint.Line {
	result := view.LatestGateResult(run, slice)
	light := detail.Light(result.Standing())
	if light == nil {
		return nil
	}
	if result.Green && result.Excused {
		light = paint.Widest(width, light, paint.Warn("! none new").Bold())
	}
	proof := paint.Muted(" proved")
	if result.Green {
		proof = paint.Muted(" was red")
	}
	if view.WasSeenRed(result.Gate) {
		light = paint.Widest(width, paint.Cat(light, proof), light)
	}
	cases := paint.Muted(words.Plural(len(result.Gate.Cases), "case"))
	switch {
	case result.Gate.Weak != "":
		cases = paint.Warn("weak gate")
	case len(result.Gate.Cases) == 0:
		cases = paint.Muted(result.Gate.Command)
	case result.Gate == slice.Gate:
		cases = paint.Widest(width, paint.Cat(cases, paint.Muted(" locked")), cases)
	}
	return []paint.Line{light, cases}
}

// implementSummary shows whether failures are shrinking, and a mark for each of the latest rounds.
func implementSummary(c Context, slice *state.Slice, width int) []paint.Line {
	if len(slice.Rounds) == 0 {
		return nil
	}
	var marks []paint.Line
	for _, round := range slice.Rounds {
		marks = append(marks, detail.Sign(view.RoundStanding(c.Run, round).Tone))
	}
	if c.makerIsWorking() {
		marks = append(marks, paint.Accent(c.Spinner))
	}
	marksThatFit := (width + 1) / 2
	marks = marks[max(len(marks)-marksThatFit, 0):]
	return []paint.Line{failureTrend(c.Run, slice, width), paint.Join(paint.Space(1), marks...)}
}

// failureTrend reads like "5 → 2 → 0 failing". The oldest counts give way first.
func failureTrend(run *state.Run, slice *state.Slice, width int) paint.Line {
	counts := failureCounts(slice)
	earlier := counts[:len(counts)-1]
	round := slice.Rounds[len(slice.Rounds)-1]
	var now paint.Line
	switch {
	case view.RoundStanding(run, round) == view.NoNewFailure:
		now = paint.Warn("0 new")
	case round.Green && len(earlier) == 0:
		now = paint.Good("green")
	case round.Green:
		now = paint.Good("0 failing")
	case round.Failing == 0:
		now = paint.Bad("still red")
	default:
		now = paint.Bad(fmt.Sprintf("%d failing", round.Failing))
	}
	var forms []paint.Line
	for from := range earlier {
		forms = append(forms, paint.Cat(paint.Muted(strings.Join(earlier[from:], " → ")+" → "), now))
	}
	return paint.Widest(width, append(forms, now)...)
}

// failureCounts gives the failing cases of the red proof, and then of each round. Zeros in a row count once.
func failureCounts(slice *state.Slice) []string {
	var counts []string
	if red := view.FailingAtProof(slice); red > 0 {
		counts = append(counts, strconv.Itoa(red))
	}
	for _, round := range slice.Rounds {
		counts = append(counts, strconv.Itoa(round.Failing))
	}
	return slices.CompactFunc(counts, func(x, y string) bool { return x == "0" && y == "0" })
}

func verifySummary(c Context, slice *state.Slice, width int) []paint.Line {
	var rows []paint.Line
	if verified := view.CurrentVerified(slice); verified != nil {
		rows = append(rows, checksSummary(verified.Checks, width))
	}
	verdict, tree := view.LatestReview(c.Run, slice)
	// The checker's word on an earlier tree stays only while the run mends what it rejected.
	outdated := tree != c.Lane.Tree && c.Lane.Stage() == state.StageVerify
	if verdict == nil || outdated {
		return rows
	}
	word := detail.CheckerWord(c.Run, slice)
	rows = append(rows, paint.Widest(width, paint.Cat(word, paint.Muted(" by checker")), word))
	if view.ReviewStanding(c.Run, verdict).Tone != view.Good { // the bad news goes in the row that always shows
		slices.Reverse(rows)
	}
	return rows
}

func checksSummary(checks []state.CheckResult, width int) paint.Line {
	switch tone, failing := view.ChecksTone(checks); tone {
	case view.Bad:
		return paint.Bad(fmt.Sprintf("✗ %d failing", failing))
	case view.Doubt:
		return paint.Widest(width, paint.Warn("! no new failure"), paint.Warn("! none new"))
	default:
		return paint.Good("✓ " + words.Plural(len(checks), "check"))
	}
}
