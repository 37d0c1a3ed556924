package git

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/state/words"
)

// ConflictError lists the files in which two changes disagree.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string { return "there is a conflict in " + words.List(e.Files) }

// Replay makes the commits of base..tip again on onto, and returns the last. It touches no checkout.
func (r *Repo) Replay(ctx context.Context, base, tip, onto string) (string, error) {
	if onto == base {
		return tip, nil
	}
	commits, err := r.call().text(ctx, "rev-list", "--reverse", base+".."+tip)
	if err != nil {
		return "", err
	}
	// Try the whole change first: if onto has all of it already, its commits could still conflict one by one.
	whole, err := r.Merge(ctx, base, tip, onto)
	if err != nil || whole == r.Resolve(ctx, onto+"^{tree}") {
		return onto, err
	}
	for commit := range strings.FieldsSeq(commits) {
		tree, err := r.Merge(ctx, commit+"^", commit, onto)
		if err != nil {
			return "", err
		}
		if tree == r.Resolve(ctx, onto+"^{tree}") {
			continue // onto has this change already
		}
		message, err := r.call().text(ctx, "log", "-1", "--no-show-signature", "--format=%B", commit)
		if err != nil {
			return "", err
		}
		if onto, err = r.Commit(ctx, tree, onto, message); err != nil {
			return "", err
		}
	}
	return onto, nil
}

// Merge applies the change between from and to on onto, file by file, as a three-way merge, and returns the tree.
func (r *Repo) Merge(ctx context.Context, from, to, onto string) (string, error) {
	theirs, err := r.Deltas(ctx, from, to)
	if err != nil {
		return "", err
	}
	ours, err := r.Files(ctx, onto)
	if err != nil {
		return "", err
	}
	edits, conflict := map[string]Entry{}, &ConflictError{}
	for _, delta := range theirs {
		now := ours[delta.Path]
		switch {
		case now == delta.Old || now == delta.New:
			edits[delta.Path] = delta.New
		case now.ID == "" || delta.Old.ID == "" || delta.New.ID == "":
			conflict.Files = append(conflict.Files, delta.Path)
		default:
			if edits[delta.Path], err = r.mergeFile(ctx, delta, now); err != nil {
				conflict.Files = append(conflict.Files, delta.Path)
			}
		}
	}
	conflict.Files = append(conflict.Files, filesThatAreFolders(ours, edits)...)
	if len(conflict.Files) > 0 {
		return "", conflict
	}
	return r.Edit(ctx, r.Resolve(ctx, onto+"^{tree}"), edits)
}

// filesThatAreFolders lists each name that the edits leave as both a file and a
// folder, with the files in that folder. Git would settle that by dropping one side silently.
func filesThatAreFolders(files, edits map[string]Entry) []string {
	merged := maps.Clone(files)
	maps.Copy(merged, edits)
	var clashes []string
	for file, entry := range merged {
		for folder := path.Dir(file); folder != "." && entry.ID != ""; folder = path.Dir(folder) {
			if merged[folder].ID != "" {
				clashes = append(clashes, folder, file)
			}
		}
	}
	slices.Sort(clashes)
	return slices.Compact(clashes)
}

func (r *Repo) mergeFile(ctx context.Context, theirs Delta, ours Entry) (Entry, error) {
	scratch, err := os.MkdirTemp("", "loopgate-merge-")
	if err != nil {
		return Entry{}, err
	}
	defer os.RemoveAll(scratch)
	args := []string{"merge-file", "--stdout", "--quiet"}
	for _, id := range []string{ours.ID, theirs.Old.ID, theirs.New.ID} {
		content, err := r.call().output(ctx, "cat-file", "blob", id)
		file := filepath.Join(scratch, id)
		if err := errors.Join(err, os.WriteFile(file, content, 0o600)); err != nil {
			return Entry{}, err
		}
		args = append(args, file)
	}
	merged, err := r.call().output(ctx, args...)
	if err != nil {
		return Entry{}, err
	}
	if theirs.New.Mode != theirs.Old.Mode {
		ours.Mode = theirs.New.Mode
	}
	ours.ID, err = r.Store(ctx, merged)
	return ours, err
}

// Transplant applies to the tree onto those changes between from and to whose paths keep accepts.
func (r *Repo) Transplant(ctx context.Context, from, to, onto string, keep func(path string) bool) (tree string, files []string, err error) {
	deltas, err := r.Deltas(ctx, from, to)
	if err != nil {
		return "", nil, err
	}
	edits := map[string]Entry{}
	for _, delta := range deltas {
		if keep(delta.Path) {
			edits[delta.Path] = delta.New
			files = append(files, delta.Path)
		}
	}
	tree, err = r.Edit(ctx, onto, edits)
	return tree, files, err
}
