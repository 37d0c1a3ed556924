package stream

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Record tells of an event, which the run has already folded.
func (f *Feed) Record(event state.Event, run *state.Run) {
	switch e := event.(type) {
	case *state.Prepared:
		f.prepared(e)
	case *state.TurnStarted:
		f.turnStarted(run.Turns[len(run.Turns)-1])
	case *state.TurnEnded:
		f.turnEnded(e, run)
	case *state.Checked:
		f.Add(detail.Check(e))
	case *state.Skipped:
		f.tell(paint.Muted("–"), paint.Muted(fmt.Sprintf("%s skipped: %s", e.Stage, e.Why)))
	case *state.Retried:
		if e.Feedback != nil && run.Focus().Stage() != state.StageImplement {
			f.tell(paint.Warn("↩"), paint.Warn(e.Feedback.Text))
		}
	case *state.Locked:
		f.tell(paint.Accent("■"), paint.Plain("the gate is locked"))
	case *state.Round:
		line := paint.Cat(paint.Strong(fmt.Sprintf("round %d  ", e.N)), detail.RoundLight(run, e))
		f.Add(scroll.Item{Lead: paint.Accent("■ "), Text: line, Tail: paint.Muted("diff ▸"), Target: detail.RoundDiff(run, e)})
	case *state.Moved:
		f.moved(e)
	case *state.Frozen:
		f.Add(detail.FrozenWork(e))
	case *state.Regressed:
		f.Add(detail.WayBack(e))
	case *state.Audited:
		for _, finding := range e.Findings {
			f.Add(detail.FromAudit(finding, e.Tree).Item(run))
		}
	case *state.Strength:
		f.tell(paint.Accent("■"), paint.Plain(fmt.Sprintf("the gate caught %d of %s", e.Caught, words.Plural(e.Tried, "mutant"))))
	case *state.Committed:
		f.tell(paint.Good("✓"), paint.Good(fmt.Sprintf("slice %d is committed as %s", e.Slice, text.Head(e.Commit, 7))).Bold())
	case *state.Sleeping:
		f.tell(paint.Warn("‖"), paint.Warn("waiting until "+e.Until.Local().Format("Mon 15:04:05")))
	case *state.Opened:
		if e.Unconfined != "" {
			f.tell(paint.Warn("!"), paint.Warn(state.UnconfinedNotice(e.Unconfined)))
		}
	case *state.Tampered:
		f.tell(paint.Warn("!"), paint.Warn(e.Reason().Text))
	case *state.Errored:
		f.tell(paint.Bad("✗"), paint.Bad(e.Text))
	default:
		f.steered(event, run)
	}
}

// steered tells of what the person did.
func (f *Feed) steered(event state.Event, run *state.Run) {
	say := func(words string) { f.tell(paint.In(themes.Back, "●"), paint.In(themes.Back, words)) }
	switch e := event.(type) {
	case *state.Answer:
		for _, decision := range slices.Backward(run.Decisions) {
			if decision.Answer == e {
				f.tell(paint.In(themes.Back, "●"), paint.Cat(paint.Muted(string(decision.Kind)+"  "), detail.Answered(decision)))
				break
			}
		}
	case *state.Note:
		say("note for the next turn: " + e.Text)
	case *state.Ruling:
		say(map[bool]string{true: "overruled: ", false: "upheld: "}[e.Overruled] + e.Text)
	case *state.EditPlan:
		say("you edited the plan")
	case *state.Limited:
		say("a limit was raised")
	case *state.Switched:
		say(fmt.Sprintf("%s is now the %s", e.Agent, e.Role))
	}
}

func (f *Feed) tell(mark, words paint.Line) {
	f.Add(scroll.Item{Lead: paint.Cat(mark, paint.Space(1)), Text: words})
}

func (f *Feed) prepared(e *state.Prepared) {
	f.tell(paint.Accent("■"), paint.Cat(paint.Plain("working on "), paint.Accent(e.Branch)))
	if n := len(e.Carried); n > 0 {
		f.tell(paint.Accent("■"), paint.Plain(words.Plural(n, "uncommitted file")+" carried in"))
	}
	if len(e.Withheld) > 0 {
		f.tell(paint.Accent("■"), paint.Plain("not carried in, for holding a secret: "+words.List(e.Withheld)))
	}
}

func (f *Feed) turnStarted(turn *state.Turn) {
	if !f.afterBlank() {
		f.Add(scroll.Item{})
	}
	f.log, f.fenced = new(detail.TurnLog(turn)), false
	title := paint.Dotted(paint.Accent(string(turn.Role)).Bold(), paint.Muted(turn.Agent))
	if turn.Role == state.Maker {
		title = paint.Dotted(title, paint.Muted(fmt.Sprintf("round %d", turn.Round)))
	}
	f.Add(scroll.Item{Text: title, Tail: paint.Muted(fmt.Sprintf("turn %d ▸", turn.N)), Ruled: true, Target: *f.log})
}

func (f *Feed) turnEnded(e *state.TurnEnded, run *state.Run) {
	if len(e.PutBack) > 0 {
		f.tell(paint.Badge(themes.Warn, "LOCK"), detail.PutBack(e))
	}
	if e.Wiped {
		f.tell(paint.Warn("!"), paint.Warn("the agent wiped its workspace, which is rebuilt"))
	}
	for _, phrase := range state.DescribeLeftOut(e.Omitted()) {
		f.tell(paint.Warn("!"), paint.Warn("left out, "+phrase))
	}
	switch {
	case e.Refused != nil:
		f.tell(paint.Warn("!"), paint.Warn(e.Refused.Text))
	case e.Lost:
		f.tell(paint.Warn("!"), paint.Warn("the turn was cut short and its workspace is gone, so its edits are lost"))
	case e.Void:
		f.tell(paint.Warn("‖"), paint.Warn("the turn was cut short; its edits are kept"))
	case e.Unreadable != "":
		f.tell(paint.Warn("!"), paint.Warn("no readable reply: "+e.Unreadable))
	}
	if verdict := e.Reply.Verify; verdict != nil {
		for _, objection := range verdict.Findings {
			f.Add(detail.FromObjection(objection, run.Turns[e.N-1].From).Item(run))
		}
	}
	f.log, f.open = nil, nil
}

var moves = map[state.Move]string{
	state.MoveReset:       "the work went back to the last commit",
	state.MoveRollback:    "the work went back to a better round",
	state.MoveJoin:        "hidden cases joined",
	state.MoveReturn:      "the parent slice's gate came back",
	state.MoveRegenerate:  "golden files were rewritten",
	state.MoveInstall:     "a dependency was installed",
	state.MoveEdit:        "your edit is in",
	state.MoveRestoration: "frozen work was restored",
}

func (f *Feed) moved(e *state.Moved) {
	if e.Problem != nil {
		f.tell(paint.Bad("✗"), paint.Bad(e.Problem.Text))
		return
	}
	f.tell(paint.Accent("■"), paint.Join(paint.Space(2), paint.Plain(moves[e.Why]), paint.Muted(strings.Join(e.Files, ", "))))
}
