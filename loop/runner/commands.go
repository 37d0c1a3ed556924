package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"loopgate/adapters/git"
	"loopgate/loop"
	"loopgate/state"
)

// pendingCommand is a command on its way to Drive's goroutine.
type pendingCommand struct {
	command state.Command
	taken   chan error
}

// Send delivers a command and waits until the run has taken or refused it.
func (r *Runner) Send(command state.Command) error {
	delivered := pendingCommand{command, make(chan error, 1)}
	select {
	case r.commands <- delivered:
		return <-delivered.taken
	case <-r.done:
		return state.Hinted("quit, then `loopgate resume` or start a new run", "the run is not running")
	}
}

// await waits for one command.
func (r *Runner) await(ctx context.Context) error {
	select {
	case delivered := <-r.commands:
		r.obey(ctx, delivered)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// obey reports whether the command was taken. A refusal goes to its sender only.
func (r *Runner) obey(ctx context.Context, delivered pendingCommand) bool {
	var events []state.Event
	var err error
	switch command := delivered.command.(type) {
	case state.EditFile:
		events, err = r.editFile(ctx, command)
	case state.Restore:
		events, err = r.restore(ctx, command.Ref)
	default:
		events, err = loop.Obey(r.run, command)
	}
	if err == nil {
		err = r.recordFreezing(ctx, events)
	}
	delivered.taken <- err
	return err == nil
}

func (r *Runner) editFile(ctx context.Context, edit state.EditFile) ([]state.Event, error) {
	if edit.Tree != r.run.Tree {
		return nil, state.Hinted("open the file again, and repeat your edit", "the work has changed since you opened %s", edit.Path)
	}
	if !filepath.IsLocal(edit.Path) {
		return nil, state.Hinted("edit a file of the repository", "%s is outside the work", edit.Path)
	}
	if r.agents != nil && r.agents.HoldsSecret(edit.Content) {
		return nil, state.Hinted("read it from the environment instead", "%s would hold a secret, which is never committed", edit.Path)
	}
	files, err := r.repo.Files(ctx, edit.Tree)
	if err != nil {
		return nil, err
	}
	entry := git.Entry{Mode: cmp.Or(files[edit.Path].Mode, git.ModeFile)}
	if entry.ID, err = r.repo.Store(ctx, edit.Content); err != nil {
		return nil, err
	}
	tree, err := r.repo.Edit(ctx, edit.Tree, map[string]git.Entry{edit.Path: entry})
	if err != nil {
		return nil, err
	}
	return r.replace(ctx, state.MoveEdit, tree)
}

// restore lays the frozen change on the gate that stands now, which may be a later one.
func (r *Runner) restore(ctx context.Context, ref string) ([]state.Event, error) {
	at := slices.IndexFunc(r.run.Frozen, func(frozen *state.Frozen) bool { return frozen.Ref == ref })
	if at < 0 {
		return nil, state.Hinted("choose from this run's frozen work", "%s is not frozen work", ref)
	}
	frozen, onto := r.run.Frozen[at], r.run.HeadTree
	if slice := r.run.Slice(); slice != nil && slice.Gate != nil {
		onto = slice.Gate.Tree
	}
	tree, _, err := r.repo.Transplant(ctx, frozen.Base, frozen.Tree, onto, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	return r.replace(ctx, state.MoveRestoration, tree)
}

// replace makes a person's tree the work, under the same lock as the maker's.
func (r *Runner) replace(ctx context.Context, why state.Move, tree string) ([]state.Event, error) {
	enforced, err := r.makersLock().Enforce(ctx, r.repo, r.run.Tree, tree)
	if err != nil {
		return nil, err
	}
	if why == state.MoveEdit && len(enforced.PutBack) > 0 {
		return nil, state.Hinted("go back to the gate stage, and tell the tester what to change", "%s is locked", enforced.PutBack[0])
	}
	events, err := loop.Replace(r.run, &state.Moved{Why: why, Tree: enforced.Tree, Files: enforced.Changed})
	if err != nil {
		return nil, err
	}
	return events, r.keep(ctx, enforced.Tree, "The person's "+string(why))
}

// sleep waits for an agent's service, and takes commands meanwhile.
func (r *Runner) sleep(ctx context.Context, sleeping state.Sleeping) error {
	switch left := time.Until(sleeping.Until); {
	case r.run.Sleep == nil:
		return r.record(&sleeping)
	case left <= 0:
		return r.record(&state.Woke{})
	default:
		// Timers stand still while a laptop sleeps, so the wall clock is read again every minute.
		nap, cancel := context.WithTimeout(ctx, min(left, time.Minute))
		defer cancel()
		_ = r.await(nap)
		return nil
	}
}
