package state

import "slices"

// Fold returns the run that the entries come to.
func Fold(entries []Entry) *Run {
	run := &Run{}
	for _, entry := range entries {
		run.Apply(entry)
	}
	return run
}

// Apply folds one entry into the run. It changes no event, so several runs may fold the same ones.
func (r *Run) Apply(entry Entry) {
	_, reopened := entry.Event.(*Opened)
	switch {
	case r.StartedAt.IsZero():
		r.StartedAt = entry.At
	case r.Ticking() && !reopened && entry.At.After(r.LastAt):
		r.Elapsed += entry.At.Sub(r.LastAt)
	}
	r.LastAt = entry.At
	entry.Event.apply(r)
}

func (e *Started) apply(r *Run) {
	r.Started, r.Roles, r.Limits = *e, e.Config.Roles, e.Config.Limits
	r.SlicesByID = map[int]*Slice{}
	r.Skips = map[Stage]string{}
	r.Rulings = map[string]Ruling{}
	r.checked = map[checkKey]*Checked{}
	r.visit(&Visit{})
}

func (e *Opened) apply(r *Run) {
	r.Relocate(e.Location)
	if r.Result != nil && r.Result.Status == StatusFail {
		// The answer that stopped the run has had its effect, so its decision is open again.
		visit := r.Visit()
		visit.TurnsBeforeResume = len(visit.Finished())
		visit.Decisions = slices.DeleteFunc(visit.Decisions, func(d *Decision) bool {
			return d.Answer != nil && d.Answer.Option == Stop
		})
	}
	if e.Unconfined != "" {
		r.Unconfined = e.Unconfined
	}
	if e.Review {
		r.Reviews++
	}
	r.Unattended, r.Agents, r.Reviewing = e.Unattended, e.Agents, r.Reviewing || e.Review
	r.Result, r.Error, r.Paused, r.Doing = nil, nil, false, ""
	if r.Sleep, r.TurnsBefore = nil, len(r.Turns); r.Working() != nil {
		r.TurnsBefore--
	}
}

func (e *StepStarted) apply(r *Run) { r.Doing = e.What }

func (e *Prepared) apply(r *Run) {
	r.Start, r.Project, r.Doing = e, e.Project, ""
	r.Head, r.HeadTree, r.Tree = e.Commit, e.Tree, e.Tree
}

func (e *Detected) apply(r *Run) { r.Project, r.Visit().Detected, r.Doing = e.Project, e.Tree, "" }

func (e *Checked) apply(r *Run) {
	r.Checks, r.Doing = append(r.Checks, e), ""
	r.checked[e.key()] = e
	r.spend(e.Usage)
}

func (e *Entered) apply(r *Run) {
	r.Place, r.Back = e.Slice, nil
	delete(r.Skips, e.Stage)
	if slice := r.Slice(); slice != nil && slice.Committed == nil {
		slice.Base = r.HeadTree
	}
	r.visit(&Visit{Stage: e.Stage, Cause: e.Cause, Feedback: e.Feedback})
}

func (e *Retried) apply(r *Run) {
	last := r.Visit()
	r.visit(&Visit{Stage: last.Stage, Cause: e.Cause, Feedback: e.Feedback, Entry: last.Entry, Retries: last.Retries + 1})
}

func (r *Run) visit(visit *Visit) {
	visit.From, visit.SliceID, r.Doing = r.Tree, r.sliceID(), ""
	if visit.Entry == nil {
		visit.Entry = visit
	}
	r.Visits = append(r.Visits, visit)
}

func (r *Run) sliceID() int {
	if slice := r.Slice(); slice != nil {
		return slice.ID
	}
	return 0
}

func (e *Skipped) apply(r *Run) { r.Skips[e.Stage] = e.Why }

func (e *TurnStarted) apply(r *Run) {
	turn := &Turn{TurnStarted: *e, SliceID: r.sliceID(), Notes: r.Notes}
	r.Turns, r.Notes = append(r.Turns, turn), nil
	r.Visit().Turns = append(r.Visit().Turns, turn)
}

func (e *TurnEnded) apply(r *Run) {
	r.Turns[e.N-1].Ended, r.Tree = e, e.Tree
	r.Turns[e.N-1].EndedAt = r.LastAt
	r.spend(e.Usage)
	if e.Void {
		r.Notes = slices.Concat(r.Turns[e.N-1].Notes, r.Notes)
	}
}

func (r *Run) spend(usage Usage) {
	if r.Usage = r.Usage.Plus(usage); usage.CostUSD == nil {
		r.Unpriced += usage.Tokens()
	}
}

func (e *Sleeping) apply(r *Run) { r.Sleep = e }
func (*Woke) apply(r *Run)       { r.Sleep, r.Turns[len(r.Turns)-1].Waited = nil, true }

func (e *Rebased) apply(r *Run) {
	r.Rebase, r.Start = e, &e.Start
	r.Head, r.HeadTree, r.Tree = e.Commit, e.Tree, e.Tree
}

func (e *Planned) apply(r *Run) {
	if e.Frame != nil {
		r.Frame = e.Frame
	}
	r.Visit().Planned = e
	r.Slices = make([]*Slice, len(e.Slices))
	for i, spec := range e.Slices {
		if r.SlicesByID[spec.ID] == nil {
			r.SlicesByID[spec.ID] = &Slice{}
		}
		r.Slices[i] = r.SlicesByID[spec.ID]
		r.Slices[i].SliceSpec = spec
	}
}

func (e *EditPlan) apply(r *Run) { r.Visit().Edited = &e.Plan }

func (e *Drafted) apply(r *Run) { r.Visit().Draft, r.Doing = new(e.Gate), "" }

func (e *Proved) apply(r *Run) {
	draft := r.Visit().Draft
	draft.Proof, draft.Red, draft.Weak = e.Proof, e.Red, e.Weak
}

func (*Locked) apply(r *Run) {
	slice := r.Slice()
	slice.Gate, slice.Strength, slice.Verified = r.Visit().Draft, nil, nil
	slice.Gates, slice.Audit = append(slice.Gates, slice.Gate), nil
	slice.Reverted = nil
}

func (e *Voided) apply(r *Run) {
	slice := r.Slice()
	slice.Gate, slice.Voided, slice.Downgraded = nil, len(slice.Gates), e.Downgraded
	slice.Audit, slice.Strength, slice.Verified, slice.Reverted = nil, nil, nil, nil
}

func (e *Round) apply(r *Run) {
	r.Visit().Round = e
	r.Slice().Rounds = append(r.Slice().Rounds, e)
}

func (e *Moved) apply(r *Run) {
	r.Tree, r.Doing = e.Tree, ""
	r.Visit().Moves = append(r.Visit().Moves, e)
	if e.Why == MoveJoin {
		gate := r.Slice().Gate
		gate.Joined, gate.Files = true, slices.Concat(gate.Files, e.Files)
	}
}

func (e *Frozen) apply(r *Run)    { r.Frozen = append(r.Frozen, e) }
func (e *Regressed) apply(r *Run) { r.Regressions = append(r.Regressions, e) }
func (e *Verified) apply(r *Run)  { r.Slice().Verified = e }
func (e *Audited) apply(r *Run)   { r.Slice().Audit, r.Doing = e, "" }
func (e *Strength) apply(r *Run)  { r.Slice().Strength, r.Doing = e, "" }

func (e *Committed) apply(r *Run) {
	r.Slice().Committed, r.Doing = e, ""
	r.Head, r.HeadTree = e.Commit, e.Tree
}

func (e *Asked) apply(r *Run) {
	r.Waiting, r.Doing = &Decision{Asked: *e, SliceID: r.sliceID()}, ""
	r.Decisions = append(r.Decisions, r.Waiting)
	r.Visit().Decisions = append(r.Visit().Decisions, r.Waiting)
}

func (e *Answer) apply(r *Run) {
	if r.Waiting != nil && r.Waiting.ID == e.ID {
		r.Waiting.Answer, r.Waiting = e, nil
	}
}

func (*Withdrawn) apply(r *Run)    { r.Waiting = nil }
func (e *Note) apply(r *Run)       { r.Notes = append(r.Notes, e.Text) }
func (e *Pause) apply(r *Run)      { r.Paused = e.On }
func (e *Unattended) apply(r *Run) { r.Unattended = e.On }
func (e *Ruling) apply(r *Run)     { r.Rulings[e.ID] = *e }
func (e *GoBack) apply(r *Run)     { r.Back = e }
func (e *Limited) apply(r *Run)    { r.Limits = e.Limits }
func (e *Switched) apply(r *Run)   { r.Roles.Set(e.Role, e.Agent) }
func (e *Errored) apply(r *Run)    { r.Error, r.Doing = e, "" }

func (e *Result) apply(r *Run) {
	r.Result, r.Doing, r.Sleep = e, "", nil
	r.Reviewing = r.Reviewing && !e.Status.Verdict()
}
