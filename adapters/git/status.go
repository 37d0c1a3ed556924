package git

import (
	"context"
)

// Changes lists the checked-out files that have been changed or removed, and the files or whole
// folders that have appeared and are not ignored. Keep is as for CheckoutPristine.
func (w *Worktree) Changes(ctx context.Context, keep []string) (modified, added []string, err error) {
	// diff-files compares only times, on several threads, so it quickly rules out any change. Contents are read only if it does not.
	maybeModified := make(chan bool, 1)
	go func() { maybeModified <- w.call().run(ctx, "diff-files", "--quiet", "--ignore-submodules=all") != nil }()
	untracked, err := w.call().records(ctx, append([]string{"ls-files", "-z", "--others", "--directory"}, excluding(keep)...)...)
	if <-maybeModified && err == nil {
		modified, err = w.call().records(ctx, "ls-files", "-z", "--modified")
	}
	if len(untracked) > 0 && err == nil {
		added, err = w.unignored(ctx)
	}
	if len(modified) == 0 && err == nil {
		w.exact, w.tidy = w.checkedOut, len(untracked) == 0
	}
	return modified, added, err
}

func (w *Worktree) unignored(ctx context.Context) ([]string, error) {
	return w.call().records(ctx, "ls-files", "-z", "--others", "--directory", "--exclude-standard", "--no-empty-directory")
}

// Untracked lists what is in the folder and not in its tree: all of
// it, and the part that a snapshot would take.
func (w *Worktree) Untracked(ctx context.Context) (all, unignored []string, err error) {
	all, err = w.call().records(ctx, "ls-files", "-z", "--others", "--directory")
	if err != nil {
		return all, nil, err
	}
	unignored, err = w.unignored(ctx)
	return all, unignored, err
}
