// Package leak finds the secrets of a checkout, and keeps them out of commits and pushes.
package leak

import (
	"context"
	"path/filepath"
	"slices"

	"loopgate/adapters/agent"
	"loopgate/adapters/files"
	"loopgate/adapters/git"
	"loopgate/gate/census"
	"loopgate/state"
	"loopgate/state/secret"
)

// Private is what a checkout has that must stay out of git.
type Private struct {
	// Withheld lists the uncommitted files that hold a secret, apart from the untracked ones under `copy`.
	Withheld []string
	// Copies are copied into every workspace: the files under `copy`, and the withheld ones that HEAD lacks.
	Copies []string
	// Mask hides whatever may be a secret. Known has only the values that no ordinary file would contain.
	Mask, Known *secret.Mask
}

// FindPrivate looks for secrets in the checkout. A value that is already committed at HEAD does not count.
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
	committed := census.Without(candidates, values)
	mask := secret.New(agent.Environ(config), local.copied, values...).Without(committed...)
	private := &Private{Copies: local.copies, Mask: mask, Known: secret.New(nil, nil, values...)}
	for file, content := range local.uncommitted {
		if !private.Known.Finds(content) || files.IsLink(filepath.Join(repo.Top, file)) {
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

// Mask hides the values of secret variables, of the copied files, and of the checkout's other secrets.
func Mask(checkout string, config state.Config) *secret.Mask {
	ctx := context.Background()
	if repo, err := git.Open(ctx, checkout); err == nil {
		if private, err := FindPrivate(ctx, repo, config); err == nil {
			return private.Mask
		}
	}
	// Opening a workspace reports what is wrong with the repository or a glob.
	copies, _ := FilesToCopy(checkout, config.Copy)
	return secret.New(agent.Environ(config), readCopies(checkout, copies))
}

// InFile reports whether committing the file would commit one of the secrets.
// A link never would, since git stores where it points and not what is there.
func InFile(secrets *secret.Mask, dir, name string) bool {
	return !files.IsLink(filepath.Join(dir, name)) && secrets.Finds(files.Contents(dir, []string{name}, git.MaxFile)[name])
}
