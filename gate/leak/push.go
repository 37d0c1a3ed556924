package leak

import (
	"context"
	"fmt"
	"slices"

	"loopgate/adapters/agent"
	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/secret"
)

// Push describes the commits that are about to be pushed.
type Push struct {
	// Public is a commit that the remote has. A value that it holds is no secret.
	Public string
	// Tip is what is pushed. The commits after Start are the run's own, and the others the user's.
	Start, Tip string
	// Began is the commit that the run first started on, whose files its agents could read.
	Began string
}

// SearchPush names each place in the commits of a push that holds a secret: a file, its name, or a message.
func SearchPush(ctx context.Context, repo *git.Repo, config state.Config, push Push) ([]string, error) {
	parts, err := pushedParts(ctx, repo, push)
	if err != nil {
		return nil, err
	}
	values, err := knownValues(ctx, repo, config, push)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		values = append(values, part.secrets()...)
	}
	slices.Sort(values)
	values, err = repo.Lacking(ctx, push.Public, slices.Compact(values))
	if err != nil {
		return nil, err
	}
	mask := secret.New(nil, nil, values...)
	var places []string
	for _, part := range parts {
		if mask.Finds(part.content) || mask.Finds([]byte(part.file)) {
			places = append(places, mask.String(part.place()))
		}
	}
	return places, nil
}

// knownValues lists the secrets of the environment, of the checkout, and of those files of the run's start that the remote lacks.
func knownValues(ctx context.Context, repo *git.Repo, config state.Config, push Push) ([]string, error) {
	local, err := readLocal(ctx, repo, config)
	if err != nil {
		return nil, err
	}
	deltas, err := repo.Deltas(ctx, push.Public, push.Began)
	if err != nil {
		return nil, err
	}
	dotenvs := slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool { return !secret.IsDotenv(delta.Path) })
	files, err := repo.Written(ctx, dotenvs)
	values := slices.Concat(local.secrets(), secret.EnvironValues(agent.Environ(config)))
	for file, content := range files {
		values = append(values, secretsIn(file, content)...)
	}
	return values, err
}

// commitPart is a file that a commit writes, or with no file the commit's message.
type commitPart struct {
	commit, file string
	content      []byte
	byRun        bool
}

func (p commitPart) place() string {
	if p.file == "" {
		return fmt.Sprintf("the message of %.12s", p.commit)
	}
	return fmt.Sprintf("%s in %.12s", p.file, p.commit)
}

// secrets lists the values that count as secrets merely by being in this part. An agent makes up the values
// of the dotenv files and the tests that it writes, so those count only if they are known from elsewhere.
func (p commitPart) secrets() []string {
	switch {
	case !p.byRun:
		return secretsIn(p.file, p.content)
	case source.IsTest(p.file) || isFixture(p.file):
		return nil
	}
	return secret.Keys(p.content)
}

func pushedParts(ctx context.Context, repo *git.Repo, push Push) ([]commitPart, error) {
	commits, err := repo.Log(ctx, push.Public, push.Tip)
	if err != nil {
		return nil, err
	}
	var parts []commitPart
	for _, commit := range commits {
		byRun := !repo.Contains(ctx, push.Start, commit.ID)
		parent, err := repo.TreeOf(ctx, commit.Parent)
		if err != nil {
			return nil, err
		}
		deltas, err := repo.Deltas(ctx, parent, commit.ID)
		if err != nil {
			return nil, err
		}
		files, err := repo.Written(ctx, deltas)
		if err != nil {
			return nil, err
		}
		parts = append(parts, commitPart{commit: commit.ID, content: []byte(commit.Message), byRun: byRun})
		for _, delta := range deltas {
			if delta.New != (git.Entry{}) {
				parts = append(parts, commitPart{commit: commit.ID, file: delta.Path, content: files[delta.Path], byRun: byRun})
			}
		}
	}
	return parts, nil
}
