package runner

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"loopgate/gate/lock"
	"loopgate/gate/stray"
	"loopgate/gate/usage"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/state"
)

// enforce undoes the changes between two trees that the method's lock forbids.
func (r *Runner) enforce(ctx context.Context, rule loop.Lock, from, to string) (lock.Enforced, error) {
	locked := lock.Lock{Files: rule.Files, Protect: rule.Protect, Tests: rule.Tests, Scripts: rule.Scripts}
	if rule.Helpers != "" {
		locked.Support = usage.In(r.repo, rule.Helpers)
		locked.Support.Command, locked.Support.Gate, locked.Support.Product = rule.Command, rule.Files, rule.Product
	}
	return locked.Enforce(ctx, r.repo, from, to)
}

// turnSnapshot turns what an agent left in its workspace into the turn's tree. It does not read the run, so a job may use it.
type turnSnapshot struct {
	runner  *Runner
	turn    state.TurnStarted
	terms   loop.Terms
	space   *workspace.Workspace
	leftOut leftOutKeeper
	// probesName names the file that the slice's probes are delivered in.
	probesName string
}

func (r *Runner) snapshotOf(lane *state.Lane, turn state.TurnStarted, space *workspace.Workspace) turnSnapshot {
	snapshot := turnSnapshot{runner: r, turn: turn, terms: loop.TermsOf(r.run, lane), space: space, leftOut: newLeftOutKeeper(r.run, r.Dir(), space)}
	if slice := lane.Slice; slice != nil {
		snapshot.probesName = fmt.Sprintf("%s-%d", slug(slice.Title, r.id), slice.ID)
	}
	return snapshot
}

// take fills in the trees and files of ended. What a read-only role wrote is left for the next checkout to wipe.
func (s turnSnapshot) take(ctx context.Context, ended *state.TurnEnded) error {
	from := s.turn.From
	ended.Tree = from
	if !s.turn.Role.Writes() || !s.space.IsFilled() {
		return nil
	}
	if err := s.hide(ctx, ended); err != nil {
		return err
	}
	taken, err := s.space.Snapshot(ctx, from)
	if err != nil {
		return err
	}
	if ended.Wiped, err = s.space.Wiped(ctx, from, taken.Tree); err != nil || ended.Wiped {
		return err
	}
	tidy, err := s.leaveOut(ctx, taken, ended)
	if err != nil {
		return err
	}
	enforced, err := s.runner.enforce(ctx, s.terms.Lock, from, tidy)
	if err != nil {
		return err
	}
	ended.Tree, ended.Changed, ended.PutBack = enforced.Tree, enforced.Changed, enforced.PutBack
	// No agent may write where probes are kept, so loopgate does it for the tester.
	if reply := ended.Reply.Gate; reply != nil {
		if ended.Tree, err = s.space.SaveProbes(ctx, ended.Tree, s.probesName, s.terms.ProbesAfter(reply), reply.Retires); err != nil {
			return err
		}
	}
	return s.keep(ctx, taken.Tree, ended.Tree)
}

// hide takes the hidden cases out of the workspace, before any snapshot can hold them.
func (s turnSnapshot) hide(ctx context.Context, ended *state.TurnEnded) (err error) {
	runDir := s.runner.Dir()
	if ended.Hidden, err = s.space.Hide(ctx, runDir, s.turn.N, s.terms.HiddenAfter(ended.Reply), s.terms.StageStart); err != nil {
		return err
	}
	ended.HiddenSums, err = workspace.SealHidden(runDir, s.turn.N, ended.Hidden)
	return err
}

// maxLeftOut bounds the list in the journal, for an agent that adds all of node_modules.
const maxLeftOut = 200

// leaveOut returns the snapshot's tree without its strays, and notes all that the work will not have.
func (s turnSnapshot) leaveOut(ctx context.Context, taken workspace.Snapshot, ended *state.TurnEnded) (string, error) {
	claims := s.terms.ClaimsAfter(ended)
	filter := stray.Filter{
		Base: s.terms.StageStart, Planned: s.terms.Planned, Claimed: claims.Globs, Listed: claims.Complete, Worktrees: taken.Worktrees,
	}
	tree, strays, err := filter.Apply(ctx, s.runner.repo, taken.Tree)
	if err != nil {
		return "", err
	}
	left := slices.Concat(taken.LeftOut, s.leftOut.editedCopies(ctx, taken.Tree), strays)
	for _, ignored := range s.space.Ignored(slices.Concat(loop.ListedFiles(ended.Reply), s.terms.Planned)) {
		if !slices.ContainsFunc(left, func(known state.LeftOut) bool { return known.File == ignored.File }) {
			left = append(left, ignored)
		}
	}
	ended.TooLarge = taken.TooLarge
	ended.LeftOut, err = s.leftOut.keep(ctx, strconv.Itoa(ended.N), left[:min(len(left), maxLeftOut)])
	return tree, err
}

// keep keeps the turn's tree as the agent left it, and as it is judged.
func (s turnSnapshot) keep(ctx context.Context, raw, judged string) error {
	if raw == s.turn.From && judged == s.turn.From {
		return nil
	}
	what := fmt.Sprintf("Turn %d, %s", s.turn.N, s.turn.Role)
	if err := s.runner.keep(ctx, raw, what); err != nil || raw == judged {
		return err
	}
	return s.runner.keep(ctx, judged, what+", as it is judged")
}
