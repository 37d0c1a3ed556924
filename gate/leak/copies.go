package leak

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/adapters/files"
	"loopgate/state"
)

// FilesToCopy lists the files of the checkout that the configuration's copy entries name.
func FilesToCopy(checkout string, globs []string) ([]string, error) {
	var names []string
	for _, glob := range globs {
		glob = filepath.Clean(glob)
		for _, pattern := range []string{glob, glob + "/**"} {
			found, err := doublestar.Glob(os.DirFS(checkout), pattern, doublestar.WithFilesOnly())
			if err != nil {
				return nil, state.Hinted("mend `copy` in loopgate.toml", "copy %q: %w", glob, err)
			}
			names = append(names, found...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Secrets live in a few small files; a copied data set is not read for them.
const (
	maxMaskedFiles = 200
	maxMaskedSize  = 256 << 10
)

// readCopies returns the content of those copied files that may hold secrets.
func readCopies(checkout string, copies []string) map[string][]byte {
	return files.Contents(checkout, copies[:min(len(copies), maxMaskedFiles)], maxMaskedSize)
}
