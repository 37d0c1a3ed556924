package leak

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/adapters/agent"
	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/secret"
)

// Copies lists the files of the checkout that the configuration's copy entries name.
func Copies(checkout string, globs []string) ([]string, error) {
	var files []string
	for _, glob := range globs {
		glob = filepath.Clean(glob)
		for _, pattern := range []string{glob, glob + "/**"} {
			found, err := doublestar.Glob(os.DirFS(checkout), pattern, doublestar.WithFilesOnly())
			if err != nil {
				return nil, state.Hinted("mend `copy` in loopgate.toml", "copy %q: %w", glob, err)
			}
			files = append(files, found...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// Secrets live in a few small files; a copied data set is not read for them.
const (
	maxMaskedFiles = 200
	maxMaskedSize  = 256 << 10
)

// readCopies returns the content of those copied files that may hold secrets.
func readCopies(checkout string, copies []string) map[string][]byte {
	return ReadFiles(checkout, copies[:min(len(copies), maxMaskedFiles)], maxMaskedSize)
}

// ReadFiles passes over whatever is not a readable file of at most that size.
func ReadFiles(checkout string, files []string, maxSize int64) map[string][]byte {
	contents := map[string][]byte{}
	for _, file := range files {
		path := filepath.Join(checkout, file)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxSize {
			contents[file], _ = os.ReadFile(path)
		}
	}
	return contents
}

// Mask hides the values of secret variables, of the copied files, and of the checkout's other secrets.
func Mask(checkout string, config state.Config) *secret.Mask {
	ctx := context.Background()
	if repo, err := git.Open(ctx, checkout); err == nil {
		if private, err := FindPrivate(ctx, repo, config); err == nil {
			return private.Mask
		}
	}
	// Opening a workspace reports what is wrong with the repository or a glob.
	copies, _ := Copies(checkout, config.Copy)
	return secret.New(agent.Environ(config), readCopies(checkout, copies))
}
