// Package leak finds the secrets of a checkout, and keeps them out of commits and pushes.
package leak

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/agent"
	"loopgate/adapters/git"
	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/secret"
)

// Private is what a checkout has that must stay out of git.
type Private struct {
	// Withheld lists the uncommitted files that hold a secret, apart from the untracked ones under `copy`.
	Withheld []string
	// Copies are laid into every workspace: the files under `copy`, and the withheld ones that HEAD lacks.
	Copies []string
	// Mask hides whatever may be a secret. Known has only the values that no honest file would hold.
	Mask, Known *secret.Mask
}

// FindPrivate looks for secrets in the checkout. A value that HEAD holds is none.
func FindPrivate(ctx context.Context, repo *git.Repo, config state.Config) (*Private, error) {
	local, err := readLocal(ctx, repo, config)
	if err != nil {
		return nil, err
	}
	candidates := slices.Concat(local.secrets(), secret.EnvironValues(agent.Environ(config)))
	values, err := repo.Lacking(ctx, repo.Resolve(ctx, "HEAD^{commit}"), candidates)
	if err != nil {
		return nil, err
	}
	// A password that is a word of the committed code is in the names of its tests too, which must stay readable.
	mask := secret.New(agent.Environ(config), local.copied, values...).Without(census.Without(candidates, values)...)
	private := &Private{Copies: local.copies, Mask: mask}
	private.Known = secret.New(nil, nil, values...)
	for file, content := range local.uncommitted {
		if !private.Known.Finds(content) || isLink(filepath.Join(repo.Top, file)) {
			continue
		}
		private.Withheld = append(private.Withheld, file)
		if !slices.Contains(local.status.Edited, file) {
			private.Copies = append(private.Copies, file)
		}
	}
	slices.Sort(private.Withheld)
	slices.Sort(private.Copies)
	return private, nil
}

// InFile reports whether committing the file would commit one of the secrets.
func InFile(secrets *secret.Mask, dir, name string) bool {
	return !isLink(filepath.Join(dir, name)) && secrets.Finds(ReadFiles(dir, []string{name}, git.MaxFile)[name])
}

// isLink matters since git stores where a link points, and not what is there.
func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// localFiles are the files of a checkout that git does not have as they are, with their content.
type localFiles struct {
	status git.Uncommitted
	copies []string
	// Of the ignored files, only dotenv files are read.
	copied, uncommitted, ignored map[string][]byte
}

func readLocal(ctx context.Context, repo *git.Repo, config state.Config) (*localFiles, error) {
	copies, err := Copies(repo.Top, config.Copy)
	if err != nil {
		return nil, err
	}
	status, err := repo.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	return &localFiles{
		status: status, copies: copies, copied: readCopies(repo.Top, copies),
		uncommitted: ReadFiles(repo.Top, slices.Concat(status.Edited, status.Staged, notAmong(status.Untracked, copies)), git.MaxText),
		ignored:     ReadFiles(repo.Top, dotenvFiles(repo.Top, status.Ignored), maxMaskedSize),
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

// secretsIn lists the secrets in a file of the user's that nothing declares to hold any.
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
