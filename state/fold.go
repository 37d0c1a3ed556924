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

// fold is the run that an event is applied to, with the event's lane and step.
type fold struct {
	*Run
	lane *Lane
	step int
}

// Apply folds one entry into the run. It changes no event, so several runs may fold the same ones.
func (r *Run) Apply(entry Entry) {
	entry = r.WithOrigin(entry)
	r.advanceClock(entry)
	r.LastStep = max(r.LastStep, entry.Step)
	f := fold{Run: r, step: entry.Step}
	if _, first := entry.Event.(*Started); !first {
		f.lane = r.Lane(entry.Lane)
		f.lane.Steps = slices.DeleteFunc(f.lane.Steps, func(step Step) bool { return step.ID == entry.Step })
	}
	entry.Event.apply(f)
}

func (r *Run) advanceClock(entry Entry) {
	_, reopened := entry.Event.(*Opened)
	switch {
	case r.StartedAt.IsZero():
		r.StartedAt = entry.At
	case reopened: // no process had the run meanwhile
	case r.Ticking() && entry.At.After(r.LastAt):
		r.Elapsed += entry.At.Sub(r.LastAt)
	}
	r.LastAt = entry.At
}

// The events below are about the whole run. Those about one lane are in fold_lane.go.

func (e *Started) apply(f fold) {
	f.Started = *e
	f.Mode = e.ImpliedMode()
	f.Roles, f.Limits = e.Config.Roles, e.Config.Limits
	f.SlicesByID = map[int]*Slice{}
	f.Skips = map[Stage]string{}
	f.Rulings = map[string]Ruling{}
	f.checked = map[CheckKey]*Checked{}
	f.lane = &Lane{}
	f.beginVisit(&Visit{})
}

func (e *Opened) apply(f fold) {
	f.Relocate(e.Location)
	if f.Result != nil && f.Result.Status == StatusFail {
		for _, lane := range f.OpenLanes() {
			lane.Visit().markResumed()
		}
	}
	if e.Unconfined != "" {
		f.Unconfined = e.Unconfined
	}
	if e.Review {
		f.Reviews++
		f.Reviewing = true
	}
	f.Unattended, f.Agents = e.Unattended, e.Agents
	f.Result, f.Error, f.Paused = nil, nil, false
	f.TurnsBefore = len(f.Turns) - len(f.OpenTurns())
	f.dropSteps()
}

func (v *Visit) markResumed() {
	v.TurnsBeforeResume = len(v.Finished())
	for _, decision := range v.Decisions {
		decision.BeforeResume = decision.Answer != nil
	}
}

// dropSteps is for when the process that took them has let go of the run. A turn stays open until it is recovered.
func (r *Run) dropSteps() {
	for _, lane := range r.Lanes {
		lane.Steps, lane.Sleep = nil, nil
	}
}

func (e *Prepared) apply(f fold) {
	f.Start, f.Project = e, e.Project
	f.Head, f.HeadTree = e.Commit, e.Tree
	f.lane.Base, f.lane.Tree = e.Tree, e.Tree
}

func (e *Checked) apply(f fold) {
	f.Checks = append(f.Checks, e)
	f.checked[e.Key()] = e
	f.spend(e.Usage)
}

func (r *Run) spend(usage Usage) {
	r.Usage = r.Usage.Plus(usage)
	if usage.CostUSD == nil {
		r.Unpriced += usage.Tokens()
	}
}

func (e *Planned) apply(f fold) {
	if e.Frame != nil {
		f.Frame = e.Frame
	}
	f.lane.Visit().Planned = e
	f.Slices = make([]*Slice, len(e.Slices))
	for i, spec := range e.Slices {
		slice := f.SlicesByID[spec.ID]
		if slice == nil {
			slice = &Slice{}
			slice.Lane = &Lane{Slice: slice}
			f.SlicesByID[spec.ID] = slice
		}
		slice.SliceSpec, slice.Lane.Place = spec, i+1
		f.Slices[i] = slice
	}
}

// apply comes only when every slice is committed, so the lane that is left open holds the whole.
func (e *Rebased) apply(f fold) {
	f.Rebase, f.Start = e, &e.Start
	f.Head, f.HeadTree = e.Commit, e.Tree
	f.Focus().Tree = e.Tree
}

func (e *Skipped) apply(f fold)    { f.Skips[e.Stage] = e.Why }
func (e *Frozen) apply(f fold)     { f.Frozen = append(f.Frozen, e) }
func (e *Regressed) apply(f fold)  { f.Regressions = append(f.Regressions, e) }
func (e *Tampered) apply(f fold)   { f.Tampered = append(f.Tampered, e) }
func (e *Note) apply(f fold)       { f.Notes = append(f.Notes, e.Text) }
func (e *Pause) apply(f fold)      { f.Paused = e.On }
func (e *Unattended) apply(f fold) { f.Unattended = e.On }
func (e *Ruling) apply(f fold)     { f.Rulings[e.ID] = *e }
func (e *Limited) apply(f fold)    { f.Limits = e.Limits }

func (e *Switched) apply(f fold) {
	f.Roles.Set(e.Role, e.Agent)
	if e.Role == Maker && f.lane.EscalatedTo() != "" {
		f.lane.Slice.Escalation.Agent = ""
	}
}

func (e *Errored) apply(f fold) {
	f.Error = e
	f.dropSteps()
}

func (e *Result) apply(f fold) {
	f.Result = e
	f.dropSteps()
	if e.Status.Verdict() {
		f.Reviewing = false
	}
}
