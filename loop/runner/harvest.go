package runner

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"loopgate/gate"
	"loopgate/gate/usage"
	"loopgate/loop"
	"loopgate/state"
)

// makersLock is what the maker, and a person who edits in its place, may not change.
func (r *Runner) makersLock() gate.Lock {
	lock := gate.Lock{Files: loop.GateFiles(r.run), Protect: r.run.Config.Protect, Tests: r.run.HeadTree, Scripts: loop.GateScripts(r.run)}
	slice := r.run.Slice()
	if slice == nil {
		return lock
	}
	lock.Support = usage.In(r.repo, r.run.HeadTree)
	if slice.Gate != nil {
		lock.Support = usage.In(r.repo, slice.Gate.Tree)
		lock.Support.Command = slice.Gate.Command
	}
	lock.Support.Gate, lock.Support.Product = lock.Files, loop.MeantFiles(r.run)
	return lock
}

// harvestFor returns the function that turns the agents' workspace into the turn's tree.
// What a read-only role wrote is left there, for the next checkout to wipe.
func (r *Runner) harvestFor(turn state.TurnStarted) func(context.Context, *state.TurnEnded) error {
	var lock gate.Lock
	if turn.Role == state.Maker {
		lock = r.makersLock()
	}
	returned, saveProbes, tidying := r.testersHiddenBefore(turn.N).Paths, r.probeSaver(), r.tidyingFor(turn.Role)
	// A turn that was cut short may have left hidden files in the work, so it is the stage's start that counts.
	stageStart := r.run.Visit().Entry.From
	return func(ctx context.Context, ended *state.TurnEnded) error {
		ended.Tree = turn.From
		if !turn.Role.Writes() || !r.agents.Holds() {
			return nil
		}
		hidden := returned
		if reply := ended.Reply.Gate; reply != nil {
			hidden = reply.HiddenFiles
		}
		var err error
		if ended.Hidden, err = r.agents.Hide(ctx, r.Dir(), turn.N, hidden, stageStart); err != nil {
			return err
		}
		if ended.HiddenSums, err = gate.SealHidden(r.Dir(), turn.N, ended.Hidden); err != nil {
			return err
		}
		taken, err := r.agents.Snapshot(ctx, turn.From)
		if err != nil {
			return err
		}
		if ended.Wiped, err = r.agents.Wiped(ctx, turn.From, taken.Tree); err != nil || ended.Wiped {
			return err
		}
		tidy, err := r.leaveOut(ctx, taken, tidying, ended)
		if err != nil {
			return err
		}
		enforced, err := lock.Enforce(ctx, r.repo, turn.From, tidy)
		if err != nil {
			return err
		}
		ended.Changed, ended.PutBack = enforced.Changed, enforced.PutBack
		if ended.Tree, err = saveProbes(ctx, enforced.Tree, ended.Reply.Gate); err != nil {
			return err
		}
		return r.keepTurn(ctx, turn, taken.Tree, ended.Tree)
	}
}

// keepTurn keeps a turn's tree as the agent left it, and as it is judged.
func (r *Runner) keepTurn(ctx context.Context, turn state.TurnStarted, raw, judged string) error {
	if raw == turn.From && judged == turn.From {
		return nil
	}
	what := fmt.Sprintf("Turn %d, %s", turn.N, turn.Role)
	if err := r.keep(ctx, raw, what); err != nil || raw == judged {
		return err
	}
	return r.keep(ctx, judged, what+", as it is judged")
}

// tidyingFor knows what the slice's plan and the role's earlier turns have asked for.
func (r *Runner) tidyingFor(role state.Role) gate.Tidying {
	slice := r.run.Slice()
	if slice == nil {
		return gate.Tidying{}
	}
	tidying := gate.Tidying{Base: r.run.Visit().Entry.From, Planned: loop.MeantFiles(r.run)}
	if slice.Kind == state.SliceSetup {
		tidying.Claimed = []string{"**"} // a runner finds its new files in ways of its own
	}
	for _, turn := range r.run.TurnsOf(role, slice.ID) {
		claim(&tidying, turn.Ended.Reply)
	}
	for _, visit := range r.run.Visits {
		for _, moved := range visit.Moves {
			tidying.Claimed = append(tidying.Claimed, moved.Files...)
		}
	}
	return tidying
}

// claim adds the files that a reply names as its author's work.
func claim(tidying *gate.Tidying, reply state.Reply) {
	if gate := reply.Gate; gate != nil {
		tidying.Claimed = append(tidying.Claimed, strings.Fields(strings.NewReplacer(`"`, " ", "'", " ").Replace(gate.Command+" "+gate.HiddenCommand+" "+gate.Regenerate))...)
	}
	for _, file := range filesNamedBy(reply) {
		tidying.Claimed, tidying.Listed = append(tidying.Claimed, file), true
	}
}

func filesNamedBy(reply state.Reply) []string {
	var files []string
	if reply.Implement != nil {
		for _, change := range reply.Implement.Changes {
			files = append(files, path.Clean(change.File))
		}
	}
	return files
}

// maxLeftOut bounds the list in the journal, for an agent that adds all of node_modules.
const maxLeftOut = 200

// leaveOut returns the snapshot's tree without its strays, and notes all that the work will not have.
func (r *Runner) leaveOut(ctx context.Context, taken gate.Snapshot, tidying gate.Tidying, ended *state.TurnEnded) (string, error) {
	claim(&tidying, ended.Reply)
	tidying.Worktrees = taken.Worktrees
	if ended.Void {
		tidying.Claimed = []string{"**"} // its author has not yet had its say
	}
	tree, strays, err := tidying.Tidy(ctx, r.repo, taken.Tree)
	if err != nil {
		return "", err
	}
	left := slices.Concat(taken.LeftOut, r.editedCopies(ctx, taken.Tree), strays)
	for _, ignored := range r.agents.Ignored(slices.Concat(filesNamedBy(ended.Reply), tidying.Planned)) {
		if !slices.ContainsFunc(left, func(known state.LeftOut) bool { return known.File == ignored.File }) {
			left = append(left, ignored)
		}
	}
	left = left[:min(len(left), maxLeftOut)]
	dir := filepath.Join(r.leftOutDir(), strconv.Itoa(ended.N))
	stash, err := r.keepStash(ctx, dir)
	if err != nil {
		return "", err
	}
	ended.LeftOut, ended.TooLarge = slices.Concat(left, stash), taken.TooLarge
	return tree, r.agents.KeepCopies(dir, left)
}

// probeSaver returns the function that writes a tester's probes into the tree, where no agent may.
func (r *Runner) probeSaver() func(context.Context, string, *state.GateReply) (string, error) {
	slice := r.run.Slice()
	return func(ctx context.Context, tree string, reply *state.GateReply) (string, error) {
		if reply == nil {
			return tree, nil
		}
		probes := reply.Probes
		if slice.Gate != nil && len(probes) == 0 {
			probes = slice.Gate.Probes
		}
		return r.agents.SaveProbes(ctx, tree, fmt.Sprintf("%s-%d", slug(slice.Title, r.id), slice.ID), probes, reply.Retires)
	}
}

// testersHiddenBefore returns the hidden files that a turn gets back: a tester's own, until they join the work.
func (r *Runner) testersHiddenBefore(turn int) state.Overlay {
	if r.run.Stage() != state.StageGate {
		return state.Overlay{}
	}
	if stay := r.run.Visit().Entry.Turns; len(stay) > 0 && stay[0].N < turn {
		last := r.run.Turns[turn-2]
		return state.Overlay{Hidden: last.N, Paths: last.Ended.Hidden}
	}
	if locked := r.run.Slice().Gate; locked != nil && !locked.Joined {
		return locked.Hidden
	}
	return state.Overlay{}
}

// followsHiding reports whether the last turns were those of a tester that had hidden cases in the workspace.
func (r *Runner) followsHiding() bool {
	for _, turn := range slices.Backward(r.run.Turns) {
		if turn.Role != state.Tester {
			break
		}
		if len(turn.Ended.Hidden) > 0 {
			return true
		}
	}
	return false
}

// scratchDir holds the files that an agent's CLI is given, such as its schema.
func (r *Runner) scratchDir() string { return filepath.Join(r.workspaceRoot(), "scratch") }
