// Package lock keeps an author from changing the tests and settings that check its work.
// It also builds the trees that combine one tree's code with another's tests.
package lock

import (
	"context"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/gate/usage"
	"loopgate/state"
	"loopgate/state/config"
)

// Lock says what an author may not change. loopgate's own configuration and
// submodules are always locked; the zero Lock, which is the tester's, adds nothing.
type Lock struct {
	// Files are the gates' own, and Protect the configuration's globs.
	Files, Protect []string
	// Tests is a tree whose tests and test data are locked.
	Tests string
	// Support knows the tests' helpers and data, which are locked with them.
	Support *usage.Tree
	// Scripts are the package scripts that the gates call.
	Scripts []string
}

// IsConfiguration reports whether the file is loopgate's own.
func IsConfiguration(file string) bool {
	return file == config.File || strings.HasPrefix(file, ".loopgate/")
}

// Enforced is a change with its forbidden parts undone.
type Enforced struct {
	Tree             string
	Changed, PutBack []string
}

// Enforce undoes the changes between two trees that the lock forbids.
func (l Lock) Enforce(ctx context.Context, repo *git.Repo, from, to string) (Enforced, error) {
	deltas, err := repo.Deltas(ctx, from, to)
	if err != nil {
		return Enforced{}, err
	}
	own, err := l.authorsTests(ctx, repo, from, deltas)
	if err != nil {
		return Enforced{}, err
	}
	if l.Support != nil {
		l.Support.ReadAhead(ctx, deltas)
	}
	var result Enforced
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		allowed, err := l.allowed(ctx, repo, delta, own)
		if err != nil {
			return Enforced{}, err
		}
		if allowed != delta.New {
			edits[delta.Path] = allowed
			result.PutBack = append(result.PutBack, delta.Path)
		}
		if allowed != delta.Old {
			result.Changed = append(result.Changed, delta.Path)
		}
	}
	result.Tree, err = repo.Edit(ctx, to, edits)
	return result, err
}

// authorsTests lists the files that have been added since Tests, if any test has changed. They are the author's to change.
func (l Lock) authorsTests(ctx context.Context, repo *git.Repo, from string, deltas []git.Delta) (map[string]bool, error) {
	own := map[string]bool{}
	if l.Tests == "" || !slices.ContainsFunc(deltas, func(delta git.Delta) bool { return source.IsTest(delta.Path) }) {
		return own, nil
	}
	since, err := repo.Deltas(ctx, l.Tests, from)
	for _, delta := range since {
		own[delta.Path] = delta.Old == git.Entry{}
	}
	return own, err
}

// allowed returns as much of a change to one file as the lock lets through.
func (l Lock) allowed(ctx context.Context, repo *git.Repo, delta git.Delta, own map[string]bool) (git.Entry, error) {
	switch {
	case l.covers(delta, own):
		return delta.Old, nil
	case l.Tests == "" || delta.Status == state.Added:
		return delta.New, nil
	case isEditedPackageJSON(delta):
		return restoreScripts(ctx, repo, delta, l.Scripts)
	}
	if l.Support != nil {
		isSupport := l.Support.IsSupport(ctx, delta.Path)
		if err := l.Support.Err(); isSupport || err != nil {
			return delta.Old, err
		}
	}
	return graftInlineTests(ctx, repo, delta.Path, delta.New, delta.Old)
}

// covers reports whether the whole file is locked.
func (l Lock) covers(delta git.Delta, own map[string]bool) bool {
	switch {
	case IsConfiguration(delta.Path), slices.Contains(l.Files, delta.Path), source.Matches(l.Protect, delta.Path):
		return true
	case delta.Old.Mode == git.ModeSubmodule, delta.New.Mode == git.ModeSubmodule:
		return true
	case l.Tests == "", delta.Old == git.Entry{}:
		return false
	}
	return source.IsTest(delta.Path) && !own[delta.Path]
}
