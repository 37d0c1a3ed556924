package gate

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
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

// dropCompiled removes the programs and objects that a build has left un-ignored, unless they are test data.
func (w *Workspace) dropCompiled(ctx context.Context) error {
	untracked, err := w.files.Untracked(ctx)
	for _, name := range untracked {
		if path := filepath.Join(w.Dir(), name); isCompiled(path) && !Matches([]string{"**/testdata", "**/fixtures"}, name) {
			_ = os.Remove(path) // if it stays, it is only litter in the diff
		}
	}
	return err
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
