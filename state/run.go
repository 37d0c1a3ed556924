package state

import (
	"slices"
	"time"

	"loopgate/state/words"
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
	// Head and HeadTree are the branch's tip.
	Head, HeadTree string

	// Frame is the approved plan; Slices are its slices, in order.
	Frame  *FrameReply
	Slices []*Slice
	// SlicesByID also holds those that a later plan replaced.
	SlicesByID map[int]*Slice
	// Lanes are in the order in which they were first entered, so the run's own is the first.
	Lanes []*Lane
	// LastStep is the highest number that a step has had.
	LastStep int

	// Visits holds those of every lane, in the order in which they began.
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

	// Notes wait for the next turn.
	Notes []string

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

	checked map[CheckKey]*Checked
}

// Goal is the approved goal, or until there is one the request.
func (r *Run) Goal() string {
	if r.Frame != nil && r.Frame.Goal != "" {
		return r.Frame.Goal
	}
	return r.Request
}

// Title is the approved plan's title on one line, or else the goal.
func (r *Run) Title() string {
	if r.Frame != nil && r.Frame.Title != "" {
		return words.OneLine(r.Frame.Title)
	}
	return r.Goal()
}

// Checked returns the request's result, or nil if it has not run.
func (r *Run) Checked(request CheckRequest) *Checked { return r.checked[request.Key()] }

// OpenTurns returns the turns that have started and not ended.
func (r *Run) OpenTurns() []*Turn {
	var turns []*Turn
	for _, lane := range r.OpenLanes() {
		if turn := lane.Working(); turn != nil {
			turns = append(turns, turn)
		}
	}
	return turns
}

// Ticking reports whether the run's clock is going: whether any lane works, or is about to.
func (r *Run) Ticking() bool {
	if r.Result != nil || r.Error != nil {
		return false
	}
	return slices.ContainsFunc(r.OpenLanes(), func(lane *Lane) bool {
		waits := lane.Waiting != nil || lane.Sleep != nil
		held := r.Paused && !lane.IsBusy()
		return !waits && !held
	})
}

// AgentFor returns the agent that takes the role's next turn in a lane.
func (r *Run) AgentFor(role Role, lane *Lane) string {
	if agent := lane.EscalatedTo(); role == Maker && agent != "" {
		return agent
	}
	return r.Roles.Agent(role)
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
