package gate

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/state/config"
)

// Lock says what an author may not change. loopgate's own configuration and
// submodules are always locked; the zero Lock, which is the tester's, adds nothing.
type Lock struct {
	// Files are the gates' own, and Protect the configuration's globs.
	Files, Protect []string
	// Tests is a tree whose tests and test data are locked.
	Tests string
	// Command is the gate's, and Planned the files that the author is meant to change.
	Command string
	Planned []string
}

// Matches reports whether a file matches one of the configuration's globs, or lies in a folder that does.
func Matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

// IsConfiguration reports whether the file is loopgate's own.
func IsConfiguration(file string) bool {
	return file == config.File || strings.HasPrefix(file, ".loopgate/")
}

// Enforced is a change after the lock has had its say.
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
	var result Enforced
	edits := map[string]git.Entry{}
	for _, delta := range deltas {
		allowed := delta.New
		if l.covers(delta, own) || l.isExpectedData(ctx, repo, from, delta) {
			allowed = delta.Old
		} else if l.Tests != "" {
			if allowed, err = graftInlineTests(ctx, repo, delta.Path, delta.New, delta.Old); err != nil {
				return Enforced{}, err
			}
		}
		if allowed != delta.New {
			edits[delta.Path], result.PutBack = allowed, append(result.PutBack, delta.Path)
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

// expectedData matches the usual names of what tests compare against, outside any test folder.
var expectedData = regexp.MustCompile(`(?i)(?:^|[/._-])(fixtures?|goldens?|expect(?:ed)?|want(?:ed)?|snapshots?|baselines?|cases|vectors)(?:$|[/._-])`)

// isExpectedData reports whether the file is named like test data, and a test or the gate speaks of it.
func (l Lock) isExpectedData(ctx context.Context, repo *git.Repo, tree string, delta git.Delta) bool {
	if l.Tests == "" || delta.Old == (git.Entry{}) || source.IsCode(delta.Path) || slices.Contains(l.Planned, delta.Path) || !expectedData.MatchString(delta.Path) {
		return false
	}
	names := []string{path.Base(delta.Path)}
	if folder := expectedData.FindStringSubmatch(path.Dir(delta.Path)); folder != nil {
		names = append(names, folder[1])
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(l.Command, name) }) ||
		slices.ContainsFunc(repo.Mentioning(ctx, tree, names), func(file string) bool { return source.IsTest(file) || slices.Contains(l.Files, file) })
}

func (l Lock) covers(delta git.Delta, own map[string]bool) bool {
	oldTest := l.Tests != "" && delta.Old != git.Entry{} && source.IsTest(delta.Path) && !own[delta.Path]
	submodule := delta.Old.Mode == git.ModeSubmodule || delta.New.Mode == git.ModeSubmodule
	return oldTest || submodule || IsConfiguration(delta.Path) || slices.Contains(l.Files, delta.Path) || Matches(l.Protect, delta.Path)
}
