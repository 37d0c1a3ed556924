package state

import "slices"

// Lane is one line of work, with all the state that moves while it goes on. Each slice has
// a lane of its own. The run has one more, for the baseline and the first plan.
type Lane struct {
	// Slice is nil in the run's own lane.
	Slice *Slice
	// Place is the slice's place in the plan from 1, or 0 in the run's own lane.
	Place int
	// Base is the tree that the lane started from, and Tree is its work.
	Base, Tree string
	// Visits is empty until the slice is entered. In the run's own lane the first, which has no stage, is the baseline.
	Visits []*Visit
	// Steps are those under way that are not turns.
	Steps []Step
	// Waiting is the decision that has no answer yet.
	Waiting *Decision
	// GoBack is the person's request to go back, until it is carried out.
	GoBack *GoBack
	// Sleep is the wait for an agent's service that is under way.
	Sleep *Sleeping
}

// Step is a step that has started and not ended.
type Step struct {
	ID int
	// What is a phrase such as "running go test ./...".
	What string
}

// ID is the slice's ID, or 0 for the run's own lane.
func (l *Lane) ID() int {
	if l.Slice == nil {
		return 0
	}
	return l.Slice.ID
}

// Visit returns the lane's current visit.
func (l *Lane) Visit() *Visit { return l.Visits[len(l.Visits)-1] }

// Stage returns the lane's current stage, or "" during the baseline.
func (l *Lane) Stage() Stage { return l.Visit().Stage }

// Gate returns the slice's locked gate, or nil.
func (l *Lane) Gate() *Gate {
	if l.Slice == nil {
		return nil
	}
	return l.Slice.Gate
}

// EscalatedTo returns the agent that is the maker of this lane only, or "".
func (l *Lane) EscalatedTo() string {
	if l.Slice == nil || l.Slice.Escalation == nil {
		return ""
	}
	return l.Slice.Escalation.Agent
}

// IsCommitted reports whether the lane's slice is done.
func (l *Lane) IsCommitted() bool { return l.Slice != nil && l.Slice.Committed != nil }

// Working returns the lane's turn that is under way, or nil.
func (l *Lane) Working() *Turn {
	if turn := l.Visit().LatestTurn(); turn != nil && turn.Ended == nil {
		return turn
	}
	return nil
}

// CurrentStep describes the latest step under way that is not a turn, or is "".
func (l *Lane) CurrentStep() string {
	if len(l.Steps) == 0 {
		return ""
	}
	return l.Steps[len(l.Steps)-1].What
}

// IsBusy reports whether a turn or another step is under way.
func (l *Lane) IsBusy() bool { return len(l.Steps) > 0 || l.Working() != nil }

// VisitsSinceEntry returns the visits since the stage was entered, the current one included.
func (l *Lane) VisitsSinceEntry() []*Visit {
	return l.Visits[slices.Index(l.Visits, l.Visit().Entry):]
}

// Lane returns the lane with that ID.
func (r *Run) Lane(id int) *Lane {
	if id == 0 {
		return r.Lanes[0]
	}
	return r.SlicesByID[id].Lane
}

// OpenLanes returns the lanes in which something may happen: those of the plan's slices that were
// entered and are not committed. When there is none, the run goes on in the lane that was entered last.
func (r *Run) OpenLanes() []*Lane {
	var open []*Lane
	for _, slice := range r.Slices {
		if len(slice.Lane.Visits) > 0 && slice.Committed == nil {
			open = append(open, slice.Lane)
		}
	}
	if len(open) == 0 {
		return []*Lane{r.Lanes[len(r.Lanes)-1]}
	}
	return open
}

// Focus returns the lane that a person should look at: the first that waits for them, or else the first that is open.
func (r *Run) Focus() *Lane {
	open := r.OpenLanes()
	for _, lane := range open {
		if lane.Waiting != nil {
			return lane
		}
	}
	return open[0]
}
