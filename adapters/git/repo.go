// Package git drives the git program: the user's repository, which holds every
// object and ref of a run, and the workspaces that borrow from it.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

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
	memo         *memo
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
	repo.memo = newMemo(ctx, repo)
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

// ownSettings keep the user's hooks, daemons and index features out of loopgate's own calls.
var ownSettings = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.untrackedCache=false",
	"core.splitIndex=false", "core.ignoreStat=false", "core.safecrlf=false", "core.quotePath=false",
	"submodule.recurse=false", "advice.addEmbeddedRepo=false",
}

func (r *Repo) call() call { return call{dir: r.Top, env: r.Env, settings: ownSettings} }

// call is one way of running git. Its methods return changed copies.
type call struct {
	dir           string
	env, settings []string
	stdin         io.Reader
}

func (c call) withEnv(env ...string) call {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c call) withSettings(settings ...string) call {
	c.settings = slices.Concat(c.settings, settings)
	return c
}

func (c call) withInput(input string) call {
	c.stdin = strings.NewReader(input)
	return c
}

func (c call) withIndex(path string) call { return c.withEnv("GIT_INDEX_FILE=" + path) }

func (c call) command(ctx context.Context, args []string) *exec.Cmd {
	var full []string
	for _, setting := range c.settings {
		full = append(full, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(full, args...)...)
	cmd.Dir, cmd.Stdin = c.dir, c.stdin
	cmd.Env = slices.Concat(os.Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"}, c.env)
	// Its own group spares it the terminal's ctrl+c, and SIGTERM lets it remove its lock files.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

func (c call) output(ctx context.Context, args ...string) ([]byte, error) {
	out, err := c.command(ctx, args).Output()
	if err == nil {
		return out, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return out, fmt.Errorf("git %s: %s (%w)", args[0], strings.Join(strings.Fields(string(exit.Stderr)), " "), err)
	}
	return nil, fmt.Errorf("git %s: %w", args[0], err)
}

func (c call) run(ctx context.Context, args ...string) error {
	_, err := c.output(ctx, args...)
	return err
}

func (c call) text(ctx context.Context, args ...string) (string, error) {
	out, err := c.output(ctx, args...)
	return string(bytes.TrimSuffix(out, []byte("\n"))), err
}

// records splits the output of a call that was given -z.
func (c call) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := c.output(ctx, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

func exitedWith(err error, code int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == code
}
