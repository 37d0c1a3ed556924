package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"loopgate/state"
)

// The first release wrote no checksums, so its lines are held to what that release could have written.
// These rules describe that release. They need not follow the method as it changes.

var errOutOfPlace = errors.New("it does not follow from the lines before it")

// checkUnsealed judges a line that has no checksum.
func (d *decoder) checkUnsealed(line []byte, event state.Event) error {
	if err := checkFields(line, event); err != nil {
		return err
	}
	// Two steps can begin in one millisecond; no other line is ever written twice.
	if _, step := event.(*state.StepStarted); !step && d.unsealed[string(line)] {
		return errors.New("it repeats an earlier line")
	}
	if d.unsealed == nil {
		d.unsealed = map[string]bool{}
	}
	d.unsealed[string(line)] = true

	started, first := event.(*state.Started)
	lacksFormat := first && started.Format < 1
	if first != (len(d.entries) == 0) || lacksFormat {
		return errors.New("a journal begins with its run and format, once")
	}
	if _, opened := event.(*state.Opened); len(d.entries) == 1 && !opened {
		return errOutOfPlace
	}
	if !first && (!inPlace(&d.run, event) || !agrees(&d.run, event)) {
		return errOutOfPlace
	}
	return nil
}

// checkFields refuses a field that the event does not have: a garbled name would drop its value unseen.
func checkFields(line []byte, event state.Event) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(line, &fields); err != nil {
		return err
	}
	delete(fields, "type")
	delete(fields, "at")
	own, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	strict := json.NewDecoder(bytes.NewReader(own))
	strict.DisallowUnknownFields()
	return strict.Decode(reflect.New(reflect.TypeOf(event).Elem()).Interface())
}

// inPlace reports whether an event of this type can come next.
func inPlace(run *state.Run, event state.Event) bool {
	if _, opened := event.(*state.Opened); opened {
		return true
	}
	if run.Result != nil && run.Result.Status.Verdict() {
		return false
	}
	lane := run.Focus()
	prepared, inStep := run.Start != nil, lane.CurrentStep() != ""
	switch event := event.(type) {
	case *state.StepStarted:
		return event.What == "" || !inStep
	case *state.Prepared:
		return !prepared && inStep
	case *state.Checked:
		return prepared && lane.CurrentStep() == "running "+event.Run
	case *state.Audited, *state.Strength, *state.Detected:
		return prepared && inStep
	case *state.Drafted:
		return run.Mode == state.ModeCheck || inStep
	case *state.Moved:
		mayJoin := lane.Stage() == state.StageVerify && inStep
		return event.Why != state.MoveJoin || mayJoin
	case *state.Entered, *state.Retried, *state.TurnStarted, *state.Asked, *state.Planned,
		*state.Proved, *state.Locked, *state.Round, *state.Verified, *state.Committed:
		return prepared && !lane.IsBusy() && lane.Waiting == nil
	}
	return true
}

// agrees reports whether what the event says of the run is so.
func agrees(run *state.Run, event state.Event) bool {
	lane := run.Focus()
	switch e := event.(type) {
	case *state.Entered:
		return entryAgrees(run, e)
	case *state.TurnStarted:
		return turnAgrees(run, e)
	case *state.TurnEnded:
		return lane.Working() != nil && e.N == lane.Working().N
	case *state.Checked:
		return slices.Contains([]state.Outcome{state.Passed, state.Failed, state.Broken, state.Empty}, e.Outcome)
	case *state.Asked:
		return len(e.Choices) == len(e.Options) && slices.Contains(e.Options, e.Recommended)
	case *state.Answer:
		return lane.Waiting != nil && lane.Waiting.ID == e.ID && slices.Contains(lane.Waiting.Options, e.Option)
	case *state.Locked:
		return lane.Visit().Draft != nil && lane.Visit().Draft.Proof != ""
	case *state.Round:
		return roundAgrees(run, e)
	case *state.Regressed:
		frozen := len(run.Frozen) > 0 && run.Frozen[len(run.Frozen)-1].Ref == e.Frozen
		return frozen && e.SliceID == lane.Slice.ID && e.From == lane.Stage() && e.To.Number() > 0
	case *state.Frozen:
		return e.SliceID == 0 || run.SlicesByID[e.SliceID] != nil
	case *state.Switched:
		return slices.Contains(state.AllRoles, e.Role)
	case *state.Committed:
		return e.Slice == lane.Place && e.Tree == lane.Tree
	case *state.Result:
		return resultAgrees(run, e)
	}
	return true
}

func entryAgrees(run *state.Run, entered *state.Entered) bool {
	if entered.Stage == state.StageFrame {
		return entered.Slice <= len(run.Slices)
	}
	return entered.Stage.Number() > 0 && entered.Slice >= 1 && entered.Slice <= len(run.Slices)
}

func turnAgrees(run *state.Run, turn *state.TurnStarted) bool {
	lane := run.Focus()
	inStage := turn.Stage == lane.Stage() && turn.Role == lane.Stage().Role() && turn.Slice == lane.Place
	return inStage && turn.N == len(run.Turns)+1 && turn.From == lane.Tree
}

func roundAgrees(run *state.Run, round *state.Round) bool {
	lane := run.Focus()
	turns := lane.Visit().Finished()
	followsTurn := len(turns) > 0 && round.Turn == turns[len(turns)-1].N
	return followsTurn && round.Gate == len(lane.Slice.Gates) && round.Tree == lane.Tree
}

func resultAgrees(run *state.Run, result *state.Result) bool {
	if result.Run != run.ID || result.Turns != len(run.Turns) {
		return false
	}
	switch result.Status {
	case state.StatusPass:
		unfinished := slices.ContainsFunc(run.Slices, func(slice *state.Slice) bool { return slice.Committed == nil })
		committed := len(run.Slices) > 0 && !unfinished && result.Tree == run.HeadTree
		return len(result.Reasons) == 0 && (committed || run.Mode == state.ModeCheck)
	case state.StatusNeedsReview:
		return len(result.Reasons) > 0 && run.Start != nil
	case state.StatusFail, state.StatusParked, state.StatusInterrupted:
		return true
	}
	return false
}
