package git

import (
	"bytes"
	"context"
	"strings"

	"loopgate/state"
)

// Delta is a path whose entry differs between two trees.
type Delta struct {
	Path, OldPath string
	Status        state.ChangeStatus
	Old, New      Entry
}

// Deltas lists the paths that differ. A rename shows as a removal and an addition.
func (r *Repo) Deltas(ctx context.Context, from, to string) ([]Delta, error) {
	return r.deltas(ctx, from, to, "--no-renames")
}

// Changed lists the paths of Deltas.
func (r *Repo) Changed(ctx context.Context, from, to string) ([]string, error) {
	deltas, err := r.Deltas(ctx, from, to)
	paths := make([]string, len(deltas))
	for i, delta := range deltas {
		paths[i] = delta.Path
	}
	return paths, err
}

// CountChanged counts the files that differ, a rename as one.
func (r *Repo) CountChanged(ctx context.Context, from, to string) int {
	deltas, _ := r.deltas(ctx, from, to, "-M")
	return len(deltas)
}

func (r *Repo) diffTree(ctx context.Context, from, to, renames string) ([]Delta, error) {
	records, err := r.call().records(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none", renames, from, to)
	var deltas []Delta
	for err == nil && len(records) >= 2 {
		meta := strings.Fields(records[0][1:]) // old mode, new mode, old ID, new ID, status
		delta := Delta{
			Path: records[1], OldPath: records[1], Status: state.ChangeStatus(meta[4][:1]),
			Old: Entry{meta[0], meta[2]}, New: Entry{meta[1], meta[3]},
		}
		records = records[2:]
		switch delta.Status {
		case state.Added:
			delta.Old = Entry{}
		case state.Deleted:
			delta.New = Entry{}
		case state.Renamed:
			delta.Path, records = records[0], records[1:]
		default:
			delta.Status = state.Modified
		}
		deltas = append(deltas, delta)
	}
	return deltas, err
}

// Changes returns every changed file with both its contents and git's hunks.
// Whether a file is binary follows from its bytes, so an attribute cannot hide a change.
func (r *Repo) Changes(ctx context.Context, from, to string) ([]state.FileChange, error) {
	deltas, err := r.deltas(ctx, from, to, "-M")
	if err != nil || len(deltas) == 0 {
		return nil, err
	}
	var ids []string
	for _, delta := range deltas {
		for _, entry := range []Entry{delta.Old, delta.New} {
			if entry.IsFile() {
				ids = append(ids, entry.ID)
			}
		}
	}
	blobs, err := r.Blobs(ctx, ids)
	if err != nil {
		return nil, err
	}
	changes := make([]state.FileChange, len(deltas))
	for i, delta := range deltas {
		changes[i] = describe(delta, blobs)
	}
	return changes, r.addHunks(ctx, from, to, deltas, changes)
}

func describe(delta Delta, blobs map[string][]byte) state.FileChange {
	change := state.FileChange{
		Path: delta.Path, OldPath: delta.OldPath, Status: delta.Status,
		OldMode: delta.Old.Mode, NewMode: delta.New.Mode,
	}
	for _, entry := range []Entry{delta.Old, delta.New} {
		content, read := blobs[entry.ID]
		switch {
		case entry.Mode == ModeSubmodule || isBinary(content):
			change.Binary = true
		case entry.ID != "" && !read:
			change.Huge = true
		}
	}
	if !change.Binary && !change.Huge {
		change.Before, change.After = blobs[delta.Old.ID], blobs[delta.New.ID]
	}
	return change
}

// isBinary makes git's own test, for a NUL near the start.
func isBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }

// Patch returns the unified diff, for reading.
func (r *Repo) Patch(ctx context.Context, from, to string) ([]byte, error) {
	return r.call().output(ctx, "diff-tree", "-r", "-M", "-p", from, to)
}

// BinaryPatch returns a diff that `git apply` takes whole.
func (r *Repo) BinaryPatch(ctx context.Context, from, to string) ([]byte, error) {
	return r.call().output(ctx, "diff-tree", "-r", "-M", "-p", "--binary", from, to)
}

// Stat returns git's summary of the diff.
func (r *Repo) Stat(ctx context.Context, from, to string) ([]byte, error) {
	return r.call().output(ctx, "diff-tree", "-r", "-M", "--stat=120", from, to)
}
