package loop

import (
	"cmp"
	"fmt"
	"slices"

	"loopgate/state"
	"loopgate/state/words"
)

// testerTries is how many gates in a row may fail their proof before the hatch opens.
const testerTries = 3

func (r rules) gate() Step {
	switch {
	case r.slice.Kind == state.SliceChecked:
		return r.gateOfCheckedChange()
	case r.visit.Draft == nil:
		return r.draft()
	case r.visit.Draft.Proof == "":
		return r.prove()
	case r.slice.Gate != r.visit.Draft:
		return r.approveGate()
	}
	return r.leaveGate()
}

// usersGate reports whether the slice's gate is the user's own command.
func (r rules) usersGate() bool { return r.slice.Kind == state.SliceGiven && r.slice.Downgraded == "" }

func (r rules) draft() Step {
	if r.usersGate() {
		return Draft{Gate: *r.givenGate(), From: r.lane.Tree}
	}
	if step := r.returnParents(); step != nil {
		return step
	}
	if step := r.reply(); step != nil {
		return step
	}
	turn := r.lastTurn()
	draft := Draft{Gate: state.Gate{GateReply: *turn.Ended.Reply.Gate}, From: r.lane.Base, TestsOnly: r.slice.Kind == state.SliceSetup}
	if earlier := r.slice.Gate; earlier != nil && len(draft.Gate.Probes) == 0 {
		draft.Gate.Probes = earlier.Probes
	}
	named := slices.DeleteFunc(slices.Clone(draft.Gate.Cases), func(c state.Case) bool { return c.Name == "" })
	draft.Gate.Cases = r.numbered(withProbeCases(named, draft.Gate.Probes))
	if len(turn.Ended.Hidden) > 0 {
		draft.Gate.Hidden = state.Overlay{HiddenTurn: turn.N, Paths: turn.Ended.Hidden}
	}
	if earlier := r.slice.Gate; earlier != nil {
		draft.From, draft.Onto, draft.Gate.Files = r.makersWork(), earlier.Tree, earlier.Files
		draft.Gate.Retires = slices.Concat(earlier.Retires, draft.Gate.Retires)
		if earlier.Joined && draft.Gate.Hidden.HiddenTurn == 0 {
			// Hidden cases that have joined the work go on running with the gate.
			draft.Gate.Joined, draft.Gate.HiddenCommand = true, cmp.Or(draft.Gate.HiddenCommand, earlier.HiddenCommand)
		}
	} else if r.slice.Kind == state.SliceQuick || r.slice.Kind == state.SliceRepair {
		draft.From, draft.Onto = r.makersWork(), r.lane.Base
	}
	return draft
}

// makersWork is the tree that came back to the gate stage.
func (r rules) makersWork() string {
	tree := r.lane.Tree
	for _, visit := range slices.Backward(r.lane.Visits) {
		if visit.Stage != state.StageGate {
			break
		}
		tree = visit.From
	}
	return tree
}

// numbered spares the tester of a slice with one criterion from saying which.
func (r rules) numbered(cases []state.Case) []state.Case {
	// Beside behaviour that must stay, a tester that numbers some cases means the others for that.
	deliberate := len(r.slice.Keeps) > 0 && slices.ContainsFunc(cases, func(c state.Case) bool { return c.Criterion == 1 })
	if len(r.slice.Criteria) != 1 || deliberate {
		return cases
	}
	for i := range cases {
		cases[i].Criterion = 1
	}
	return cases
}

// returnParents brings a split parent's gate back before the last child's tester starts.
func (r rules) returnParents() Step {
	justEntered := r.slice.Gate == nil && r.visit == r.visit.Entry && len(r.visit.Turns) == 0
	if !justEntered || len(r.visit.Moves) >= len(r.slice.AlsoMustPass) {
		return nil
	}
	parent := r.SlicesByID[r.slice.AlsoMustPass[len(r.visit.Moves)]]
	return ApplyOverlay{Why: state.MoveReturn, Overlay: state.Overlay{Tree: parent.Gate.Tree, Paths: parent.Gate.Files}, KeepChangedSince: parent.Lane.Base}
}

// backToTester returns a gate that did not hold.
func (r rules) backToTester(feedback *state.Feedback) Step {
	if turns := r.visit.Finished(); len(turns) > 0 {
		for _, phrase := range state.DescribeLeftOut(r.lastTurn().Ended.Omitted()) {
			feedback.Text += " Left out, " + phrase + "."
		}
	}
	tries := 1
	for _, visit := range slices.Backward(r.lane.VisitsSinceEntry()) {
		if visit.Cause != state.CauseRetry {
			break
		}
		tries++
	}
	if tries >= testerTries {
		return r.stuckInStage(feedback)
	}
	return record(retry(feedback))
}

func (r rules) approveGate() Step {
	if r.usersGate() {
		return record(&state.Locked{})
	}
	proposal := question{
		kind: state.AskGate, text: "Approve these cases? The gate is locked from here on.", detail: state.Prose(r.describeGate(r.visit.Draft)...),
	}
	if step := r.approveOrRevise(proposal, "lock the gate and start the maker", "send your words to the tester for a new gate"); step != nil {
		return step
	}
	return record(&state.Locked{})
}

func (r rules) describeGate(gate *state.Gate) []string {
	lines := []string{"$ " + gate.Command, DescribeProof(gate)}
	for i, criterion := range r.slice.Criteria {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, criterion))
		before := len(lines)
		for _, result := range gate.Red {
			if result.Criterion == i+1 {
				lines = append(lines, fmt.Sprintf("   %s: %s", result.Name, DescribeCase(result)))
			}
		}
		switch {
		case gate.Weak != "":
		case len(lines) == before:
			lines = append(lines, "   no case covers this")
		case PassesAlready(gate, i+1):
			lines = append(lines, "   this passes already, so it proves nothing")
		}
	}
	if gate.Weak != "" {
		lines = append(lines, "Weak gate: "+gate.Weak)
	}
	if hidden := len(gate.Hidden.Paths); hidden > 0 {
		lines = append(lines, fmt.Sprintf("Hidden from the maker: %s", words.Plural(hidden, "file")))
	}
	for _, retired := range gate.Retires {
		lines = append(lines, fmt.Sprintf("Changes or retires %s: %s", retired.Name, retired.Why))
	}
	if gate.Regenerate != "" {
		lines = append(lines, "Rewrites golden files with: "+gate.Regenerate)
	}
	return lines
}

// leaveGate sets the locked gate against the work. After a regression, that may already satisfy it.
func (r rules) leaveGate() Step {
	cause := state.CauseFirst
	if len(r.TurnsOf(state.Maker, r.slice.ID)) > 0 {
		cause = state.CauseRegression
	}
	untouched := r.lane.Tree == r.slice.Gate.Tree
	if !untouched {
		if step := r.regenerate(); step != nil {
			return step
		}
	}
	gates, step := r.judgeGates(r.slice, r.lane.Tree)
	switch {
	case step != nil:
		return step
	case gates.problem == nil && !untouched && cause == state.CauseRegression:
		return record(r.enter(state.StageVerify, cause, nil))
	}
	return record(r.enter(state.StageImplement, cause, gates.problem))
}

func (r rules) regenerate() Step {
	if gate := r.slice.Gate; gate != nil && gate.Regenerate != "" && r.visit.Moved(state.MoveRegenerate) == nil {
		return Regenerate{gate}
	}
	return nil
}
