package workspace

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"

	"loopgate/adapters/git"
	"loopgate/state"
)

// IgnoreArtifacts keeps out of snapshots what the project's own checks leave
// behind. Agents run those checks too, and few projects ignore all of it.
func (w *Workspace) IgnoreArtifacts(patterns []string) error {
	if slices.Equal(patterns, w.artifacts) {
		return nil
	}
	w.artifacts = patterns
	return w.files.Exclude(w.excluded())
}

// compiledMagic begins ELF, Mach-O, Java class and ar files.
var compiledMagic = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "!<arch>\n"}

// Wiped reports whether the change from one tree to the next is the removal of every file but hidden ones, and nothing else.
func (w *Workspace) Wiped(ctx context.Context, from, to string) (bool, error) {
	deltas, err := w.Repo.Deltas(ctx, from, to)
	if err != nil || len(deltas) < 2 || slices.ContainsFunc(deltas, func(delta git.Delta) bool { return delta.Status != state.Deleted }) {
		return false, err
	}
	left, err := w.Repo.Files(ctx, to)
	for name, entry := range left {
		if name[0] != '.' && entry.Mode != git.ModeSubmodule {
			return false, err
		}
	}
	return true, err
}

// Unsaved lists what has changed in the workspace since its last checkout or snapshot.
func (w *Workspace) Unsaved(ctx context.Context, products []string) ([]string, error) {
	if err := w.IgnoreArtifacts(products); err != nil || !w.Holds() {
		return nil, err
	}
	modified, added, err := w.files.Changes(ctx, nil)
	return append(modified, added...), err
}

func isCompiled(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 8))
	return slices.ContainsFunc(compiledMagic, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}
