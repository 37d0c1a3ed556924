// Package loop is the method: a pure function from a run's state to the steps that are due.
// It has no clock, disk or process. Package runner does the work.
package loop

import "loopgate/state"

// Step is one thing for the runner to do. Each ends in events, which change what comes next.
type Step interface{ step() }

// Prepare takes the user's working state and sets the workspaces up.
type Prepare struct{}

// RunCheck runs a check on a tree.
type RunCheck struct{ Request state.CheckRequest }

// Turn gives the lane's stage to its role's agent.
type Turn struct {
	Cause state.Cause
}

// Draft works out which of the files changed since From make up the gate, and the tree for its red proof.
type Draft struct {
	Gate state.Gate
	From string
	// Onto is the tree to lay the gate's files on, when the work holds more than the gate.
	Onto string
	// TestsOnly is set when no new file but a test belongs to the gate.
	TestsOnly bool
	// Narrow holds the results on the work of the checks that are to be narrowed to the gate's tests.
	Narrow []*state.Checked
}

// ApplyOverlay copies files into the work: hidden cases, or a split parent's gate.
type ApplyOverlay struct {
	Why     state.Move
	Overlay state.Overlay
	// KeepChangedSince, where set, is a tree. A file that the work has changed since then is left alone.
	KeepChangedSince string
}

// Regenerate runs the gate's regenerate command and keeps the golden files that it wrote.
type Regenerate struct{ Gate *state.Gate }

// Install adds dependencies that the person allowed.
type Install struct{ Packages []string }

// Detect looks for checks that the work has added.
type Detect struct{}

// RevertTests makes the trees on which the work meets the tests as they were in Base, and in the Gate's tree if there is one.
type RevertTests struct {
	Base string
	Gate *state.Gate
	// Kept lists the files that stay as the work has them.
	Kept []string
}

// Audit reads the slice's diff by rule.
type Audit struct {
	Scope, Regenerated, Allowed []string
	Retired                     []state.Retirement
	// Profiles are the coverage files of the checks on this tree.
	Profiles []string
	// Notes are the findings that the method knows already.
	Notes []state.Finding
	// OldTests is how those from before the slice fare. With OldTestsRan, that settles what a rewritten assertion hides.
	OldTests    []state.OldTest
	OldTestsRan bool
	// Cases were never seen to fail. With NewCode, that is because what they call did not exist.
	Cases   []string
	NewCode bool
}

// Mutate damages the change on purpose, to see what its gate notices.
type Mutate struct {
	// Green holds the gate's results on the undamaged work.
	Green []*state.Checked
	// UntilCaught goes on past the time box, for as long as one check may take, since the gate's proof needs one catch.
	UntilCaught bool
	// InDoubt holds a group of cases for each criterion that only a catch by one of them can prove. That goes past the time box too.
	InDoubt [][]string
	// Refactor leaves out the undoing of hunks, which rightly changes nothing there.
	Refactor bool
}

// Ask puts a decision to the person.
type Ask struct{ Decision state.Asked }

// Record journals events that need no work, other than making the refs of frozen trees.
type Record struct{ Events []state.Event }

// Commit puts the work on the run's branch.
type Commit struct {
	Message        string
	Open, Accepted []state.Reason
}

// Sleep waits for an agent's service.
type Sleep struct{ state.Sleeping }

// End gives the verdict. Events are journaled first.
type End struct {
	Status  state.Status
	Reasons []state.Reason
	Hint    string
	Events  []state.Event
}

// Abort stops at an error in the set-up or the usage.
type Abort struct{ Err error }

// together holds steps that do not depend on each other. Due takes it apart.
type together []Step

// orNil keeps an empty list from counting as a step.
func (t together) orNil() Step {
	if len(t) == 0 {
		return nil
	}
	return t
}

func (Prepare) step()      {}
func (RunCheck) step()     {}
func (Turn) step()         {}
func (Draft) step()        {}
func (ApplyOverlay) step() {}
func (Regenerate) step()   {}
func (Install) step()      {}
func (Detect) step()       {}
func (RevertTests) step()  {}
func (Audit) step()        {}
func (Mutate) step()       {}
func (Ask) step()          {}
func (Record) step()       {}
func (Commit) step()       {}
func (Sleep) step()        {}
func (together) step()     {}
func (End) step()          {}
func (Abort) step()        {}
