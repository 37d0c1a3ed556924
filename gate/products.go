package gate

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"loopgate/adapters/git"
)

// IgnoreProducts keeps out of snapshots what the project's own checks leave
// behind. Agents run those checks too, and few projects ignore all of it.
func (w *Workspace) IgnoreProducts(ctx context.Context, patterns []string) error {
	if slices.Equal(patterns, w.products) {
		return nil
	}
	w.products = patterns
	return w.files.Exclude(ctx, w.excluded())
}

// compiledMagic begins ELF, Mach-O, Java class and ar files.
var compiledMagic = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "!<arch>\n"}

// Sweep removes the new files that no snapshot should take: the programs and objects
// that a build has left un-ignored, unless they are test data, and files that are too large. It returns the latter.
func (w *Workspace) Sweep(ctx context.Context) (tooLarge []string, err error) {
	untracked, err := w.files.Untracked(ctx)
	tooLarge = git.TooLarge(w.Dir(), untracked)
	for _, name := range untracked {
		path := filepath.Join(w.Dir(), name)
		if slices.Contains(tooLarge, name) || isCompiled(path) && !Matches([]string{"**/testdata", "**/fixtures"}, name) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return tooLarge, err
}

// Unsaved lists what has changed in the workspace since its last checkout or snapshot.
func (w *Workspace) Unsaved(ctx context.Context, products []string) ([]string, error) {
	if err := w.IgnoreProducts(ctx, products); err != nil || !w.Holds() {
		return nil, err
	}
	modified, added, err := w.files.Disturbed(ctx)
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
