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
)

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
	// In a process group of its own it does not get the terminal's ctrl+c, and SIGTERM lets it remove its lock files.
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
