package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/leak"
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
	pending := pendingCommand{command, make(chan error, 1)}
	select {
	case r.commands <- pending:
		return <-pending.taken
	case <-r.done:
		return state.Hinted("quit, then `loopgate resume` or start a new run", "the run is not running")
	}
}

// obey takes a command. A refusal goes to its sender only.
func (r *Runner) obey(ctx context.Context, pending pendingCommand) {
	lane := r.run.Focus()
	var events []state.Event
	var err error
	switch command := pending.command.(type) {
	case state.EditFile:
		events, err = r.editFile(ctx, lane, command)
	case state.Restore:
		events, err = r.restore(ctx, lane, command.Ref)
	default:
		lane, events, err = loop.Obey(r.run, command)
	}
	if err == nil {
		err = r.recordFreezing(ctx, lane, events)
	}
	_, interrupts := pending.command.(state.Interrupt)
	if err == nil && interrupts && len(r.run.OpenTurns()) > 0 {
		r.cancelAll()
	}
	pending.taken <- err
}

func (r *Runner) editFile(ctx context.Context, lane *state.Lane, edit state.EditFile) ([]state.Event, error) {
	if edit.Tree != lane.Tree {
		return nil, state.Hinted("open the file again, and repeat your edit", "the work has changed since you opened %s", edit.Path)
	}
	if !filepath.IsLocal(edit.Path) {
		return nil, state.Hinted("edit a file of the repository", "%s is outside the work", edit.Path)
	}
	private, err := leak.FindPrivate(ctx, r.repo, r.run.Config)
	if err != nil {
		return nil, err
	}
	if private.Known.Finds(edit.Content) {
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
	return r.replace(ctx, lane, state.MoveEdit, tree)
}

// restore lays the frozen change on the gate that stands now, which may be a later one.
func (r *Runner) restore(ctx context.Context, lane *state.Lane, ref string) ([]state.Event, error) {
	at := slices.IndexFunc(r.run.Frozen, func(frozen *state.Frozen) bool { return frozen.Ref == ref })
	if at < 0 {
		return nil, state.Hinted("choose from this run's frozen work", "%s is not frozen work", ref)
	}
	frozen := r.run.Frozen[at]
	tree, _, err := r.repo.Transplant(ctx, frozen.Base, frozen.Tree, loop.GateTree(lane), func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	return r.replace(ctx, lane, state.MoveRestoration, tree)
}

// replace makes a person's tree the work, under the same lock as the maker's.
func (r *Runner) replace(ctx context.Context, lane *state.Lane, why state.Move, tree string) ([]state.Event, error) {
	enforced, err := r.enforce(ctx, loop.MakersLock(r.run, lane), lane.Tree, tree)
	if err != nil {
		return nil, err
	}
	if why == state.MoveEdit && len(enforced.PutBack) > 0 {
		return nil, state.Hinted("go back to the gate stage, and tell the tester what to change", "%s is locked", enforced.PutBack[0])
	}
	events, err := loop.Replace(r.run, lane, &state.Moved{Why: why, Tree: enforced.Tree, Files: enforced.Changed})
	if err != nil {
		return nil, err
	}
	return events, r.keep(ctx, enforced.Tree, "The person's "+string(why))
}
