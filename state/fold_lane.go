package state

import "slices"

// The events below are about one lane.

func (e *StepStarted) apply(f fold) {
	if e.What != "" {
		f.lane.Steps = append(f.lane.Steps, Step{ID: f.step, What: e.What})
	}
}

func (e *Entered) apply(f fold) {
	if len(f.lane.Visits) == 0 {
		f.lane.Base, f.lane.Tree = f.HeadTree, f.HeadTree
	}
	f.lane.GoBack = nil
	delete(f.Skips, e.Stage)
	f.beginVisit(&Visit{Stage: e.Stage, Cause: e.Cause, Feedback: e.Feedback})
}

func (e *Retried) apply(f fold) {
	last := f.lane.Visit()
	f.beginVisit(&Visit{Stage: last.Stage, Cause: e.Cause, Feedback: e.Feedback, Entry: last.Entry, Retries: last.Retries + 1})
}

func (f fold) beginVisit(visit *Visit) {
	visit.From, visit.SliceID = f.lane.Tree, f.lane.ID()
	if visit.Entry == nil {
		visit.Entry = visit
	}
	if len(f.lane.Visits) == 0 {
		f.Lanes = append(f.Lanes, f.lane)
	}
	f.lane.Visits = append(f.lane.Visits, visit)
	f.Visits = append(f.Visits, visit)
}

func (e *TurnStarted) apply(f fold) {
	turn := &Turn{TurnStarted: *e, SliceID: f.lane.ID(), Step: f.step, Notes: f.Notes}
	f.Notes = nil
	f.Turns = append(f.Turns, turn)
	visit := f.lane.Visit()
	visit.Turns = append(visit.Turns, turn)
}

func (e *TurnEnded) apply(f fold) {
	turn := f.Turns[e.N-1]
	turn.Ended, turn.EndedAt = e, f.LastAt
	f.lane.Tree = e.Tree
	f.spend(e.Usage)
	if e.Void {
		f.Notes = slices.Concat(turn.Notes, f.Notes)
	}
}

func (e *Sleeping) apply(f fold) { f.lane.Sleep = e }

func (*Woke) apply(f fold) {
	f.lane.Sleep = nil
	if refused := f.lane.Visit().LatestTurn(); refused != nil {
		refused.Waited = true
	}
}

func (e *Detected) apply(f fold) {
	f.Project = e.Project
	f.lane.Visit().Detected = e.Tree
}

func (e *EditPlan) apply(f fold) { f.lane.Visit().Edited = &e.Plan }
func (e *Drafted) apply(f fold)  { f.lane.Visit().Draft = new(e.Gate) }

func (e *Proved) apply(f fold) {
	draft := f.lane.Visit().Draft
	draft.Proof, draft.Red, draft.Weak = e.Proof, e.Red, e.Weak
}

func (*Locked) apply(f fold) {
	slice := f.lane.Slice
	slice.Gate = f.lane.Visit().Draft
	slice.Gates = append(slice.Gates, slice.Gate)
	slice.dropEvidence()
}

func (e *Voided) apply(f fold) {
	slice := f.lane.Slice
	slice.Gate = nil
	slice.Voided, slice.Downgraded = len(slice.Gates), e.Downgraded
	slice.dropEvidence()
}

// dropEvidence forgets what was found under a gate that no longer stands.
func (s *Slice) dropEvidence() { s.Audit, s.Strength, s.Verified, s.Reverted = nil, nil, nil, nil }

func (e *Round) apply(f fold) {
	f.lane.Visit().Round = e
	f.lane.Slice.Rounds = append(f.lane.Slice.Rounds, e)
}

func (e *Escalated) apply(f fold) {
	f.lane.Slice.Escalation = &Escalation{Agent: e.Agent, TurnsBefore: len(f.Turns)}
}

func (e *Moved) apply(f fold) {
	f.lane.Tree = e.Tree
	visit := f.lane.Visit()
	visit.Moves = append(visit.Moves, e)
	if e.Why == MoveJoin {
		gate := f.lane.Gate()
		gate.Joined = true
		gate.Files = slices.Concat(gate.Files, e.Files)
	}
}

// apply drops the audit, which rests on these trees.
func (e *TestsReverted) apply(f fold) {
	f.lane.Slice.Reverted = e
	f.lane.Slice.Audit = nil
}

func (e *Verified) apply(f fold) { f.lane.Slice.Verified = e }
func (e *Audited) apply(f fold)  { f.lane.Slice.Audit = e }
func (e *Strength) apply(f fold) { f.lane.Slice.Strength = e }

func (e *Committed) apply(f fold) {
	f.lane.Slice.Committed = e
	f.Head, f.HeadTree = e.Commit, e.Tree
}

func (e *Asked) apply(f fold) {
	decision := &Decision{Asked: *e, SliceID: f.lane.ID()}
	f.lane.Waiting = decision
	f.Decisions = append(f.Decisions, decision)
	visit := f.lane.Visit()
	visit.Decisions = append(visit.Decisions, decision)
}

func (e *Answer) apply(f fold) {
	if waiting := f.lane.Waiting; waiting != nil && waiting.ID == e.ID {
		waiting.Answer = e
		f.lane.Waiting = nil
	}
}

func (*Withdrawn) apply(f fold) { f.lane.Waiting = nil }
func (e *GoBack) apply(f fold)  { f.lane.GoBack = e }
