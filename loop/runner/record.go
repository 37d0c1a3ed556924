package runner

import (
	"context"
	"time"

	"loopgate/loop"
	"loopgate/state"
)

// newOrigin numbers a step of the lane. A nil lane stands for the run as a whole.
func (r *Runner) newOrigin(lane *state.Lane) state.Origin {
	// A step has its number before it has an event, so the journal may not know the highest.
	r.lastStep = max(r.lastStep, r.run.LastStep) + 1
	if lane == nil {
		return state.Origin{Step: r.lastStep}
	}
	return state.Origin{Lane: lane.ID(), Step: r.lastStep}
}

// record journals the events as a step of their own.
func (r *Runner) record(lane *state.Lane, events ...state.Event) error {
	if len(events) == 0 {
		return nil
	}
	return r.recordAs(r.newOrigin(lane), events...)
}

// recordAs journals events of a step that has its number.
func (r *Runner) recordAs(origin state.Origin, events ...state.Event) error {
	at := now()
	entries := make([]state.Entry, len(events))
	for i, event := range events {
		entries[i] = state.NewEntry(at, origin, event)
	}
	return r.append(entries)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// append journals entries as one batch, folds them, and only then lets anyone see them.
func (r *Runner) append(entries []state.Entry) error {
	// A handover journals a proof only once it has held.
	if !r.rehearsing {
		if err := r.journal.Append(entries...); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		r.run.Apply(entry)
		r.show(entry)
		r.notify(entry)
	}
	return nil
}

func (r *Runner) show(entry state.Entry) {
	if r.server != nil {
		r.server.Entry(entry)
	}
	if r.watch.Event != nil {
		r.watch.Event(entry)
	}
}

// recordFreezing makes the refs of frozen trees before the journal names them.
func (r *Runner) recordFreezing(ctx context.Context, lane *state.Lane, events []state.Event) error {
	for _, event := range events {
		if frozen, ok := event.(*state.Frozen); ok {
			if _, err := r.repo.Keep(ctx, frozen.Ref, frozen.Tree, r.run.Head, "Frozen: "+frozen.Why); err != nil {
				return err
			}
		}
	}
	return r.record(lane, events...)
}

// keep adds a tree to the run's chain of snapshots, so that git never collects it. Jobs may call it.
func (r *Runner) keep(ctx context.Context, tree, what string) error {
	r.snapshots.Lock()
	defer r.snapshots.Unlock()
	ref := loop.RefPrefix(r.id) + "snapshots"
	if r.snapshots.newest == "" {
		r.snapshots.newest = r.repo.Resolve(ctx, ref)
	}
	var err error
	r.snapshots.newest, err = r.repo.Keep(ctx, ref, tree, r.snapshots.newest, what)
	return err
}
