package gate

import (
	"bytes"
	"context"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/state"
)

// Transplant applies to the tree onto those changes between from and to whose paths keep accepts.
func Transplant(ctx context.Context, repo *git.Repo, from, to, onto string, keep func(path string) bool) (tree string, files []string, err error) {
	deltas, err := repo.Deltas(ctx, from, to)
	if err != nil {
		return "", nil, err
	}
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		if keep(delta.Path) {
			edits[delta.Path], files = delta.New, append(files, delta.Path)
		}
	}
	tree, err = repo.Edit(ctx, onto, edits)
	return tree, files, err
}

// Lay gives the tree the overlay's version of its files. With a tree as unless,
// files that have changed since that one are left alone.
func Lay(ctx context.Context, repo *git.Repo, tree string, overlay state.Overlay, unless string) (string, []string, error) {
	wanted := map[string]bool{}
	for _, path := range overlay.Paths {
		wanted[path] = true
	}
	if unless != "" {
		changed, err := repo.Changed(ctx, unless, tree)
		if err != nil {
			return "", nil, err
		}
		for _, path := range changed {
			delete(wanted, path)
		}
	}
	return Transplant(ctx, repo, tree, overlay.Tree, tree, func(path string) bool { return wanted[path] })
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
