package git

import (
	"context"
)

// View reads one tree's files on demand.
type View struct {
	repo    *Repo
	Tree    string
	Entries map[string]Entry
}

// View lists the tree.
func (r *Repo) View(ctx context.Context, tree string) (*View, error) {
	entries, err := r.Files(ctx, tree)
	return &View{repo: r, Tree: tree, Entries: entries}, err
}

// Move makes this the view of another tree, at the cost of their difference only.
func (v *View) Move(ctx context.Context, tree string) error {
	deltas, err := v.repo.Deltas(ctx, v.Tree, tree)
	if err != nil {
		return err
	}
	for _, delta := range deltas {
		if delta.New == (Entry{}) {
			delete(v.Entries, delta.Path)
		} else {
			v.Entries[delta.Path] = delta.New
		}
	}
	v.Tree = tree
	return nil
}

// Read returns the content of those paths that are in the tree and not huge.
func (v *View) Read(ctx context.Context, paths ...string) (map[string][]byte, error) {
	var ids []string
	for _, path := range paths {
		if entry, ok := v.Entries[path]; ok && entry.Mode != ModeSubmodule {
			ids = append(ids, entry.ID)
		}
	}
	blobs, err := v.repo.Blobs(ctx, ids)
	files := make(map[string][]byte, len(blobs))
	for _, path := range paths {
		if content, ok := blobs[v.Entries[path].ID]; ok {
			files[path] = content
		}
	}
	return files, err
}
