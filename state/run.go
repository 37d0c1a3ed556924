package state

import (
	"slices"
	"time"
)

// Run is a journal, folded. The zero value is ready for Apply.
type Run struct {
	Started
	StartedAt time.Time
	// GitDir goes with Checkout, and both follow the repository when it moves. It is "" if no event has said.
	GitDir string
	// Roles and Limits start as configured and follow the person's changes.
	Roles      Roles
	Limits     Limits
	Agents     []string
	Unattended bool
	Paused     bool

	// Start is nil until the workspaces are ready.
	Start   *Prepared
	Project Project
	// Head and HeadTree are the branch's tip. Tree is the work.
	Head, HeadTree, Tree string

	// Frame is the approved plan; Slices are its slices, in order.
	Frame  *FrameReply
	Slices []*Slice
	// SlicesByID also holds those that a later plan replaced.
	SlicesByID map[int]*Slice
	// Place is the current slice's place in Slices from 1, or 0.
	Place int

	// Visits is never empty: the first, which has no stage, is the baseline.
	Visits      []*Visit
	Skips       map[Stage]string
	Turns       []*Turn
	Checks      []*Checked
	Decisions   []*Decision
	Regressions []*Regressed
	Frozen      []*Frozen
	Rulings     map[string]Ruling
	Tampered    []*Tampered
	// Unconfined says why agents and checks were not confined, if ever they were not.
	Unconfined string

	// Waiting is the decision that has no answer yet.
	Waiting *Decision
	// Notes wait for the next turn; Back waits for the step under way to end.
	Notes []string
	Back  *GoBack
	// Doing describes the step under way, when that is not a turn.
	Doing string

	// Sleep is the wait under way.
	Sleep *Sleeping
	// Reviews counts the returns to review the ended run.
	Reviews int
	// TurnsBefore counts the turns that earlier processes took.
	TurnsBefore int
	// Reviewing is set from a person's return to an ended run until it ends again.
	Reviewing bool
	// Rebase is the last move to another base, or back from one.
	Rebase *Rebased

	Usage Usage
	// Unpriced counts the tokens for which no price was given.
	Unpriced int
	// Elapsed is the working time up to LastAt. Waiting for a person does not count.
	Elapsed time.Duration
	LastAt  time.Time
	// Error and Result are set once the process that had the run has let go of it.
	Error  *Errored
	Result *Result

	checked map[checkKey]*Checked
}

// Visit is one stay in a stage: at most one readable turn, and what follows from it.
type Visit struct {
	Stage    Stage
	SliceID  int
	Cause    Cause
	Feedback *Feedback
	// Entry is the visit that entered the stage. It is this one unless this is a retry.
	Entry *Visit
	// Retries counts the visits since Entry.
	Retries int
	// From is the work when the visit began.
	From      string
	Turns     []*Turn
	Decisions []*Decision
	Moves     []*Moved
	// Edited is the plan as the person changed it.
	Edited *FrameReply
	// Planned is the plan that the visit ended in.
	Planned *Planned
	Draft   *Gate
	Round   *Round
	// Detected is the tree on which the project was last detected again.
	Detected string
	// TurnsBeforeResume counts the turns that were finished when the run was last resumed after a stop.
	TurnsBeforeResume int
}

// Visit returns the current visit.
func (r *Run) Visit() *Visit { return r.Visits[len(r.Visits)-1] }

// Stage returns the current stage, or "" during the baseline.
func (r *Run) Stage() Stage { return r.Visit().Stage }

// Slice returns the current slice, or nil before there is a plan.
func (r *Run) Slice() *Slice {
	if r.Place < 1 || r.Place > len(r.Slices) {
		return nil
	}
	return r.Slices[r.Place-1]
}

// Goal is the approved goal, or until there is one the request.
func (r *Run) Goal() string {
	if r.Frame != nil && r.Frame.Goal != "" {
		return r.Frame.Goal
	}
	return r.Request
}

// Checked returns the trial's result, or nil if it has not run.
func (r *Run) Checked(trial CheckRequest) *Checked { return r.checked[trial.key()] }

// Working returns the turn under way, or nil.
func (r *Run) Working() *Turn {
	if n := len(r.Turns); n > 0 && r.Turns[n-1].Ended == nil {
		return r.Turns[n-1]
	}
	return nil
}

// Ticking reports whether the run's clock is going.
func (r *Run) Ticking() bool {
	idle := r.Working() == nil && r.Doing == ""
	return r.Result == nil && r.Error == nil && r.Waiting == nil && r.Sleep == nil && (!r.Paused || !idle)
}

// TurnsOf returns the turns that a role finished in a slice.
func (r *Run) TurnsOf(role Role, sliceID int) []*Turn {
	return slices.DeleteFunc(slices.Clone(r.Turns), func(turn *Turn) bool {
		return turn.Role != role || turn.SliceID != sliceID || !turn.Counts()
	})
}

// BudgetRounds counts the rounds that go against the slice's limit.
func (r *Run) BudgetRounds(slice *Slice) int {
	rounds := 0
	for _, turn := range r.Turns {
		if turn.Role == Maker && turn.Counts() && r.SlicesByID[turn.SliceID].BudgetID == slice.BudgetID {
			rounds++
		}
	}
	return rounds
}

// Finished returns the visit's turns that came to their end.
func (v *Visit) Finished() []*Turn {
	return slices.DeleteFunc(slices.Clone(v.Turns), func(turn *Turn) bool { return !turn.Counts() })
}

// Reply returns the reply of the visit's last finished turn. Its fields are nil if there is none.
func (v *Visit) Reply() Reply {
	if turns := v.Finished(); len(turns) > 0 {
		return turns[len(turns)-1].Ended.Reply
	}
	return Reply{}
}

// Proposal returns the frame visit's reply, as the person edited it if they did.
func (v *Visit) Proposal() *FrameReply {
	if v.Edited != nil {
		return v.Edited
	}
	return v.Reply().Frame
}

// Decided returns the visit's latest answered decision on a topic, or nil.
func (v *Visit) Decided(topic string) *Decision {
	for _, decision := range slices.Backward(v.Decisions) {
		if decision.Topic == topic && decision.Answer != nil {
			return decision
		}
	}
	return nil
}

// Moved returns the visit's move of a kind, or nil.
func (v *Visit) Moved(why Move) *Moved {
	for _, move := range slices.Backward(v.Moves) {
		if move.Why == why {
			return move
		}
	}
	return nil
}
