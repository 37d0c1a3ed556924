// Package git drives the git program: the user's repository, which holds every
// object and ref of a run, and the workspaces that borrow from it.
package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"

	"loopgate/state"
)

// Repo is the user's repository. No method changes its checkout, index, stash or configuration.
type Repo struct {
	// Top is the checkout's root.
	Top string
	// GitDir is the checkout's own git directory; CommonDir is shared by all its worktrees.
	GitDir, CommonDir string
	// Env is added to the environment of git, and of programs in the workspaces.
	Env          []string
	objectFormat string
	cache        *cache
}

// Open finds the repository that dir is in.
func Open(ctx context.Context, dir string) (*Repo, error) {
	out, err := call{dir: dir}.text(ctx, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format")
	fields := strings.Split(out, "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, state.Hinted("install git 2.31 or later", "git is not on PATH")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, state.Hinted("run `git init` here or change to a repository; `loopgate demo` needs none",
			"%s is not in a git repository", dir)
	case err != nil:
		return nil, state.Hinted("run loopgate in a checkout where `git status` works", "%w", err)
	case len(fields) != 4:
		return nil, state.Hinted("install git 2.31 or later", "git could not describe the repository at %s", dir)
	}
	repo := &Repo{Top: fields[0], GitDir: fields[1], CommonDir: fields[2], objectFormat: fields[3]}
	repo.cache = newCache(ctx, repo)
	return repo, nil
}

// ForgetLocation clears the variables that point git at one repository. A hook
// sets them, and would lead agents and checks back to the user's checkout.
func ForgetLocation() {
	for _, name := range []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	} {
		_ = os.Unsetenv(name)
	}
}

// Setting returns a value of the user's configuration, or "". Kind is a git type: bool or path.
func (r *Repo) Setting(ctx context.Context, kind, key string) string {
	value, _ := r.call().text(ctx, "config", "--type="+kind, "--get", key)
	return value
}

// Hook returns the path of one of the user's hooks, or "" if git would not run it.
func (r *Repo) Hook(ctx context.Context, name string) string {
	path, err := call{dir: r.Top}.text(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks/"+name)
	if err != nil {
		return ""
	}
	if _, err := exec.LookPath(path); err != nil {
		return ""
	}
	return path
}
