package lock

import (
	"bytes"
	"context"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/state"
)

// ApplyOverlay gives the tree the overlay's version of its files, and names those that changed.
// If unlessChangedSince names a tree, the files that have changed since that tree are left alone.
func ApplyOverlay(ctx context.Context, repo *git.Repo, tree string, overlay state.Overlay, unlessChangedSince string) (string, []string, error) {
	wanted := map[string]bool{}
	for _, path := range overlay.Paths {
		wanted[path] = true
	}
	if unlessChangedSince != "" {
		changed, err := repo.Changed(ctx, unlessChangedSince, tree)
		if err != nil {
			return "", nil, err
		}
		for _, path := range changed {
			delete(wanted, path)
		}
	}
	return repo.Transplant(ctx, tree, overlay.Tree, tree, func(path string) bool { return wanted[path] })
}

// graftInlineTests returns the entry onto with the inline tests of from. It is onto itself when they agree.
func graftInlineTests(ctx context.Context, repo *git.Repo, path string, onto, from git.Entry) (git.Entry, error) {
	if source.LanguageOf(path) != source.Rust || from.ID == "" {
		return onto, nil
	}
	blobs, err := repo.Blobs(ctx, []string{onto.ID, from.ID})
	if err != nil || !source.HasInlineTests(path, blobs[from.ID]) {
		return onto, err
	}
	grafted := source.GraftTests(path, blobs[onto.ID], blobs[from.ID])
	if bytes.Equal(grafted, blobs[onto.ID]) {
		return onto, nil
	}
	id, err := repo.Store(ctx, grafted)
	return git.Entry{Mode: from.Mode, ID: id}, err
}

// ApplyGate applies the changes to the gate's files, and to tests inside source files, and no others.
func ApplyGate(ctx context.Context, repo *git.Repo, onto string, deltas []git.Delta, files []string) (string, error) {
	entries, err := repo.Files(ctx, onto)
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		old := entries[delta.Path]
		switch {
		case slices.Contains(files, delta.Path), old == delta.Old && onlyExamplesDiffer(ctx, repo, delta):
			edits[delta.Path] = delta.New
		case old.ID != "":
			if edits[delta.Path], err = graftInlineTests(ctx, repo, delta.Path, old, delta.New); err != nil {
				return "", err
			}
		}
	}
	return repo.Edit(ctx, onto, edits)
}

// ApplySettings applies the changes to the runner's settings, since a new test may need them in order to run at all.
func ApplySettings(ctx context.Context, repo *git.Repo, onto string, deltas []git.Delta) (string, error) {
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		var err error
		switch {
		case source.IsRunnerSetting(delta.Path):
			edits[delta.Path] = delta.New
		case source.IsSharedSetting(delta.Path) && delta.Status == state.Modified:
			edits[delta.Path], err = graftRunnerSettings(ctx, repo, delta.Path, delta.Old, delta.New)
		}
		if err != nil {
			return "", err
		}
	}
	return repo.Edit(ctx, onto, edits)
}
