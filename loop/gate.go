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

func (m rules) gate() Step {
	switch {
	case m.slice.Kind == state.SliceChecked:
		return m.gateOfCheckedChange()
	case m.visit.Draft == nil:
		return m.draft()
	case m.visit.Draft.Proof == "":
		return m.prove()
	case m.slice.Gate != m.visit.Draft:
		return m.approveGate()
	}
	return m.leaveGate()
}

// usersGate reports whether the slice's gate is the user's own command.
func (m rules) usersGate() bool { return m.slice.Kind == state.SliceGiven && m.slice.Downgraded == "" }

func (m rules) draft() Step {
	if m.usersGate() {
		return Draft{Gate: *m.givenGate(), From: m.Tree}
	}
	if step := m.returnParents(); step != nil {
		return step
	}
	if step := m.reply(); step != nil {
		return step
	}
	turn := m.lastTurn()
	draft := Draft{Gate: state.Gate{GateReply: *turn.Ended.Reply.Gate}, From: m.HeadTree}
	if earlier := m.slice.Gate; earlier != nil && len(draft.Gate.Probes) == 0 {
		draft.Gate.Probes = earlier.Probes
	}
	named := slices.DeleteFunc(slices.Clone(draft.Gate.Cases), func(c state.Case) bool { return c.Name == "" })
	draft.Gate.Cases = m.numbered(withProbeCases(named, draft.Gate.Probes))
	if len(turn.Ended.Hidden) > 0 {
		draft.Gate.Hidden = state.Overlay{HiddenTurn: turn.N, Paths: turn.Ended.Hidden}
	}
	if earlier := m.slice.Gate; earlier != nil {
		draft.From, draft.Onto, draft.Gate.Files = m.makersWork(), earlier.Tree, earlier.Files
		draft.Gate.Retires = slices.Concat(earlier.Retires, draft.Gate.Retires)
		if earlier.Joined && draft.Gate.Hidden.HiddenTurn == 0 {
			// Hidden cases that have joined the work go on running with the gate.
			draft.Gate.Joined, draft.Gate.HiddenCommand = true, cmp.Or(draft.Gate.HiddenCommand, earlier.HiddenCommand)
		}
	} else if m.slice.Kind == state.SliceQuick || m.slice.Kind == state.SliceRepair {
		draft.From, draft.Onto = m.makersWork(), m.HeadTree
	}
	return draft
}

// makersWork is the tree that came back to the gate stage.
func (m rules) makersWork() string {
	tree := m.Tree
	for _, visit := range slices.Backward(m.Visits) {
		if visit.Stage != state.StageGate {
			break
		}
		tree = visit.From
	}
	return tree
}

// numbered spares the tester of a slice with one criterion from saying which.
func (m rules) numbered(cases []state.Case) []state.Case {
	// Beside behaviour that must stay, a tester that numbers some cases means the others for that.
	deliberate := len(m.slice.Keeps) > 0 && slices.ContainsFunc(cases, func(c state.Case) bool { return c.Criterion == 1 })
	if len(m.slice.Criteria) != 1 || deliberate {
		return cases
	}
	for i := range cases {
		cases[i].Criterion = 1
	}
	return cases
}

// returnParents brings a split parent's gate back before the last child's tester starts.
func (m rules) returnParents() Step {
	if m.slice.Gate != nil || m.visit != m.visit.Entry || len(m.visit.Turns) > 0 || len(m.visit.Moves) >= len(m.slice.AlsoMustPass) {
		return nil
	}
	parent := m.SlicesByID[m.slice.AlsoMustPass[len(m.visit.Moves)]]
	return ApplyOverlay{Why: state.MoveReturn, Overlay: state.Overlay{Tree: parent.Gate.Tree, Paths: parent.Gate.Files}, Unless: parent.Base}
}

// backToTester returns a gate that did not hold.
func (m rules) backToTester(feedback *state.Feedback) Step {
	if turns := m.visit.Finished(); len(turns) > 0 {
		for _, phrase := range state.DescribeLeftOut(m.lastTurn().Ended.Omitted()) {
			feedback.Text += " Left out, " + phrase + "."
		}
	}
	tries := 1
	for _, visit := range slices.Backward(m.visitsSinceEntry()) {
		if visit.Cause != state.CauseRetry {
			break
		}
		tries++
	}
	if tries >= testerTries {
		return m.stuckInStage(feedback)
	}
	return record(retry(feedback))
}

func (m rules) approveGate() Step {
	if m.usersGate() {
		return record(&state.Locked{})
	}
	proposal := question{
		kind: state.AskGate, text: "Approve these cases? The gate is locked from here on.", detail: m.describeGate(m.visit.Draft),
	}
	if step := m.approveOrRevise(proposal, "lock the gate and start the maker", "send your words to the tester for a new gate"); step != nil {
		return step
	}
	return record(&state.Locked{})
}

func (m rules) describeGate(gate *state.Gate) []string {
	lines := []string{"$ " + gate.Command, DescribeProof(gate)}
	for i, criterion := range m.slice.Criteria {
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
func (m rules) leaveGate() Step {
	cause := state.CauseFirst
	if len(m.TurnsOf(state.Maker, m.slice.ID)) > 0 {
		cause = state.CauseRegression
	}
	untouched := m.Tree == m.slice.Gate.Tree
	if !untouched {
		if step := m.regenerate(); step != nil {
			return step
		}
	}
	standing, step := m.judgeGates(m.slice, m.Tree)
	switch {
	case step != nil:
		return step
	case standing.problem == nil && !untouched && cause == state.CauseRegression:
		return record(m.enter(state.StageVerify, cause, nil))
	}
	return record(m.enter(state.StageImplement, cause, standing.problem))
}

func (m rules) regenerate() Step {
	if gate := m.slice.Gate; gate != nil && gate.Regenerate != "" && m.visit.Moved(state.MoveRegenerate) == nil {
		return Regenerate{gate}
	}
	return nil
}
