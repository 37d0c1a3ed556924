package runner

import (
	"context"
	"fmt"

	"loopgate/gate"
	"loopgate/loop"
	"loopgate/state"
)

// makersLock is what the maker, and a person who edits in its place, may not change.
func (r *Runner) makersLock() gate.Lock {
	lock := gate.Lock{Files: loop.GateFiles(r.run), Protect: r.run.Config.Protect, Tests: r.run.HeadTree}
	if slice := r.run.Slice(); slice != nil {
		if lock.Planned = slice.Files; slice.Gate != nil {
			lock.Command = slice.Gate.Command
		}
	}
	return lock
}

// harvestFor returns the function that turns the agents' workspace into the turn's tree.
// What a read-only role wrote is left there, for the next checkout to wipe.
func (r *Runner) harvestFor(turn state.TurnStarted) func(context.Context, *state.TurnEnded) error {
	var lock gate.Lock
	if turn.Role == state.Maker {
		lock = r.makersLock()
	}
	returned, saveProbes := r.testersHiddenBefore(turn.N).Paths, r.probeSaver()
	// A turn that was cut short may have left hidden files in the work, so it is the stage's start that counts.
	stageStart := r.run.Visit().Entry.From
	return func(ctx context.Context, ended *state.TurnEnded) error {
		if ended.Tree = turn.From; !turn.Role.Writes() || !r.agents.Holds() {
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
		raw, tooLarge, err := r.agents.Snapshot(ctx)
		if err != nil {
			return err
		}
		if ended.Wiped, err = r.agents.Wiped(ctx, turn.From, raw); err != nil || ended.Wiped {
			return err
		}
		enforced, err := lock.Enforce(ctx, r.repo, turn.From, raw)
		if err != nil {
			return err
		}
		ended.Changed, ended.PutBack, ended.TooLarge = enforced.Changed, enforced.PutBack, tooLarge
		if ended.Tree, err = saveProbes(ctx, enforced.Tree, ended.Reply.Gate); err != nil || raw == turn.From && ended.Tree == turn.From {
			return err
		}
		what := fmt.Sprintf("Turn %d, %s", turn.N, turn.Role)
		if err := r.keep(ctx, raw, what); err != nil || raw == ended.Tree {
			return err
		}
		return r.keep(ctx, ended.Tree, what+", as it is judged")
	}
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
