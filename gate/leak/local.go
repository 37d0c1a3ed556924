package leak

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/secret"
)

// localFiles are the files of a checkout that are not committed as they are, with their content.
type localFiles struct {
	status git.Uncommitted
	copies []string
	// Of the ignored files, only dotenv files are read.
	copied, uncommitted, ignored map[string][]byte
}

func readLocal(ctx context.Context, repo *git.Repo, config state.Config) (*localFiles, error) {
	copies, err := FilesToCopy(repo.Top, config.Copy)
	if err != nil {
		return nil, err
	}
	status, err := repo.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	uncommitted := slices.Concat(status.Edited, status.Staged, notAmong(status.Untracked, copies))
	return &localFiles{
		status: status, copies: copies, copied: readCopies(repo.Top, copies),
		uncommitted: files.Contents(repo.Top, uncommitted, git.MaxText),
		ignored:     files.Contents(repo.Top, dotenvFiles(repo.Top, status.Ignored), maxMaskedSize),
	}, nil
}

// notAmong returns the files that are not in the sorted list.
func notAmong(files, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, found := slices.BinarySearch(sorted, file)
		return found
	})
}

// dotenvFiles looks only at the top of an ignored folder, which may be as large as node_modules.
func dotenvFiles(checkout string, ignored []string) []string {
	var files []string
	for _, name := range ignored {
		files = append(files, name)
		if !strings.HasSuffix(name, "/") {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(checkout, name)) // what cannot be read here, no agent can read
		for _, entry := range entries {
			files = append(files, name+entry.Name())
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !secret.IsDotenv(file) })
}

// secrets lists the values of these files.
func (l *localFiles) secrets() []string {
	var values []string
	for _, settings := range []map[string][]byte{l.copied, l.ignored} {
		for file, content := range settings {
			values = append(values, secret.Values(file, content)...)
		}
	}
	for file, content := range l.uncommitted {
		values = append(values, secretsIn(file, content)...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// secretsIn lists the secrets in a file of the user's that is not under `copy`.
func secretsIn(file string, content []byte) []string {
	if isFixture(file) {
		return nil
	}
	keys := secret.Keys(content)
	// Settings that hold one key are a file of credentials, so their passwords count too.
	isCredentials := len(keys) > 0 && secret.IsStructured(file)
	if secret.IsDotenv(file) || isCredentials {
		return secret.Values(file, content)
	}
	return keys
}

// isFixture reports whether the file is data for tests, where keys are made up.
func isFixture(file string) bool {
	folders := []string{"fixtures", "fixture", "__fixtures__", "testdata", "test_data", "test-data"}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(folders, folder) })
}
