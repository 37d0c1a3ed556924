package loop

import (
	"path"
	"slices"
	"strings"

	"loopgate/state"
)

// Lock says what an author may not change. The zero Lock is a tester's, and leaves all open but loopgate's own files.
type Lock struct {
	// Files and Scripts belong to the gates that stand. Protect holds the configuration's globs.
	Files, Scripts, Protect []string
	// Tests is the tree whose tests are locked.
	Tests string
	// Helpers is the tree in which the helpers of those tests, and of the gate's Command, are found and locked.
	Helpers, Command string
	// Product lists the files that the slice is about, which are never taken for helpers.
	Product []string
}

// MakersLock is what the lane's maker, and a person who edits in its place, may not change.
func MakersLock(run *state.Run, lane *state.Lane) Lock {
	lock := Lock{Files: GateFiles(run), Protect: run.Config.Protect, Tests: lane.Base}
	if lane.Slice == nil {
		return lock
	}
	lock.Helpers, lock.Product = lane.Base, rulesOf(run, lane).meantFiles()
	if gate := lane.Gate(); gate != nil {
		lock.Helpers, lock.Command = gate.Tree, gate.Command
	}
	if lane.Slice.Kind == state.SliceSetup {
		return lock // it is there to write the scripts
	}
	for _, slice := range activeSlices(run, specsOf(run.Slices)) {
		if slice.Gate != nil {
			lock.Scripts = append(lock.Scripts, slice.Gate.Scripts...)
		}
	}
	return lock
}

// AuthorsLock is the lock on whoever changes the lane's work in its present stage.
func AuthorsLock(run *state.Run, lane *state.Lane) Lock {
	if lane.Stage() == state.StageGate {
		return Lock{}
	}
	return MakersLock(run, lane)
}

// GateTree is the tree that the lane's maker began on: its gate's, or with no gate its base.
func GateTree(lane *state.Lane) string {
	if gate := lane.Gate(); gate != nil {
		return gate.Tree
	}
	return lane.Base
}

// Terms say what a turn is given, and how what it leaves becomes the work.
type Terms struct {
	Lock Lock
	// Hidden holds the files that a tester gets back: its own hidden cases, until they join the work.
	Hidden state.Overlay
	// StageStart is the work when the stage was entered. A turn that was cut short may have left hidden
	// files or strays in the work, so this is the tree that tells which files are new.
	StageStart string
	// Planned lists the files that the slice is about.
	Planned []string
	claims  Claims
	// lockedProbes are those of the gate that stands.
	lockedProbes []state.Probe
}

// Claims are the new files that somebody has asked for, and that are therefore no strays.
type Claims struct {
	Globs []string
	// Complete is set when the author has listed its changes, so that a file which it left out is suspect.
	Complete bool
}

const everyFile = "**"

// TermsOf returns the terms of the lane's turn, whether that is about to start or under way.
func TermsOf(run *state.Run, lane *state.Lane) Terms {
	role := lane.Stage().Role()
	if !role.Writes() {
		return Terms{}
	}
	r := rulesOf(run, lane)
	terms := Terms{Lock: AuthorsLock(run, lane), StageStart: r.visit.Entry.From, Planned: r.meantFiles(), claims: r.earlierClaims(role)}
	if role == state.Tester {
		terms.Hidden = r.testersHidden()
	}
	if gate := lane.Gate(); gate != nil {
		terms.lockedProbes = gate.Probes
	}
	return terms
}

func (r rules) testersHidden() state.Overlay {
	for _, visit := range slices.Backward(r.lane.VisitsSinceEntry()) {
		for _, turn := range slices.Backward(visit.Turns) {
			if turn.Ended != nil {
				return state.Overlay{HiddenTurn: turn.N, Paths: turn.Ended.Hidden}
			}
		}
	}
	if gate := r.slice.Gate; gate != nil && !gate.Joined {
		return gate.Hidden
	}
	return state.Overlay{}
}

func (r rules) earlierClaims(role state.Role) Claims {
	var claims Claims
	if r.slice.Kind == state.SliceSetup {
		claims.Globs = []string{everyFile} // a runner finds its new files in ways of its own
	}
	for _, turn := range r.TurnsOf(role, r.slice.ID) {
		claims = claims.with(turn.Ended.Reply)
	}
	for _, visit := range r.Visits {
		for _, moved := range visit.Moves {
			claims.Globs = append(claims.Globs, moved.Files...)
		}
	}
	return claims
}

// with adds the files that a reply names as its author's work.
func (c Claims) with(reply state.Reply) Claims {
	if gate := reply.Gate; gate != nil {
		commands := strings.Join([]string{gate.Command, gate.HiddenCommand, gate.Regenerate}, " ")
		c.Globs = slices.Concat(c.Globs, strings.Fields(strings.NewReplacer(`"`, " ", "'", " ").Replace(commands)))
	}
	if listed := ListedFiles(reply); len(listed) > 0 {
		c.Globs, c.Complete = slices.Concat(c.Globs, listed), true
	}
	return c
}

// ListedFiles returns the files that a maker says it changed.
func ListedFiles(reply state.Reply) []string {
	var files []string
	if reply.Implement != nil {
		for _, change := range reply.Implement.Changes {
			files = append(files, path.Clean(change.File))
		}
	}
	return files
}

// ClaimsAfter returns the claims once the turn has ended so.
func (t Terms) ClaimsAfter(ended *state.TurnEnded) Claims {
	claims := t.claims.with(ended.Reply)
	if ended.Void {
		claims.Globs = []string{everyFile} // its author has not yet had its say
	}
	return claims
}

// HiddenAfter names the files to take out of the work after a turn with that reply.
func (t Terms) HiddenAfter(reply state.Reply) []string {
	if reply.Gate != nil {
		return reply.Gate.HiddenFiles
	}
	return t.Hidden.Paths
}

// ProbesAfter returns the probes to deliver with the slice. A tester that gives none keeps those of the gate that stands.
func (t Terms) ProbesAfter(reply *state.GateReply) []state.Probe {
	if len(reply.Probes) == 0 {
		return t.lockedProbes
	}
	return reply.Probes
}

// HeldHiddenCases reports whether the last turns in a workspace were those of a tester that had hidden cases there.
// What they left must then be removed before anyone else gets it.
func HeldHiddenCases(run *state.Run, workspace string) bool {
	for _, turn := range slices.Backward(run.Turns) {
		// A turn of format 1 names no workspace, so it may have had this one.
		if turn.Workspace != workspace && turn.Workspace != "" {
			continue
		}
		if turn.Role != state.Tester {
			return false
		}
		if len(turn.Ended.Hidden) > 0 {
			return true
		}
	}
	return false
}

// BaselineArtifacts is what checks left on the starting tree, where it is certain that no agent meant such a file.
func BaselineArtifacts(run *state.Run) []string {
	var artifacts []string
	for _, checked := range run.Checks {
		if checked.Tree == run.Start.Tree {
			artifacts = append(artifacts, checked.BuildOutput...)
		}
	}
	return artifacts
}
