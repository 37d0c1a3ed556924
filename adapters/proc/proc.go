// Package proc runs child processes and leaves nothing of them behind.
package proc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"loopgate/adapters/sandbox"
)

const (
	// stopGrace is how long a child that was asked to stop may take to do so.
	stopGrace = 1500 * time.Millisecond
	// flushGrace lets a filter that outlives the child, as in `cmd > >(tee log)`, finish writing.
	flushGrace = 100 * time.Millisecond
)

// Spec describes a child process.
type Spec struct {
	// Argv[0] is found on this process's PATH, or from Dir if it holds a slash.
	Argv []string
	Dir  string
	// Env is added to this process's environment. PWD is set to Dir.
	Env []string
	// Withheld names the variables of this process's environment that the child does not get.
	Withheld []string
	// Sandbox confines the child and all that it starts, unless it is nil.
	Sandbox sandbox.Rules
	Stdin   io.Reader
	// One writer for both gets one merged pipe. Two writers are called concurrently.
	Stdout, Stderr io.Writer
	// Spool, if set, is a file that also gets the child's stdout, even if this process is killed before it has read that.
	Spool string
	// Timeout of zero is no limit.
	Timeout time.Duration
	// Stop asks the child to end, on a timeout or a cancel. It is SIGTERM unless set.
	Stop syscall.Signal
}

// Exit is how a child ended.
type Exit struct {
	// Code is 128+n for death by signal n.
	Code     int
	TimedOut bool
	// Flooded says which limit on output the child was stopped at, if any.
	Flooded string
}

// Run runs the child, with no controlling terminal, and then kills whatever it left running.
// The error is set only when the child could not start or ctx was cancelled.
func Run(ctx context.Context, spec Spec) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	if len(spec.Argv) == 0 {
		return Exit{}, errors.New("no command to run")
	}
	// Linux sends the parent-death signal when the starting thread ends, so that thread must last.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	tree := newProcessTree(spec.Env)
	cmd := exec.Command(spec.Argv[0], spec.Argv[1:]...)
	cmd.Dir, cmd.SysProcAttr = spec.Dir, attributes()
	cmd.Env = slices.Concat(without(cmd.Environ(), spec.Withheld), spec.Env, []string{tree.envMark})
	streams, err := start(cmd, spec, func(pid int) { setRlimitTag(pid, tree.rlimitTag) })
	if err != nil {
		return Exit{}, err
	}
	tree.leader = cmd.Process.Pid
	unregister := registerWithReaper(tree.leader)
	defer unregister()
	streams.feed(spec.Stdin)

	exit, err := wait(ctx, cmd, spec, tree, streams.flood)
	await(streams.ended, flushGrace)
	tree.kill()
	streams.finish()
	return exit, err
}

func without(env, names []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// wait returns once the child is gone, having stopped it if its time ran out.
func wait(ctx context.Context, cmd *exec.Cmd, spec Spec, tree *processTree, flood *flood) (exit Exit, err error) {
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState says all that the error does
		close(exited)
	}()
	var deadline <-chan time.Time
	if spec.Timeout > 0 {
		deadline = time.After(spec.Timeout)
	}
	select {
	case <-exited:
		return Exit{Code: exitCode(cmd.ProcessState)}, nil
	case <-deadline:
		exit.TimedOut = true
	case <-flood.seen:
		exit.Flooded = flood.reason
	case <-ctx.Done():
		err = ctx.Err()
	}
	// Record the descendants now: once their parents have died, nothing may link them to the child.
	tree.members()
	_ = syscall.Kill(-tree.leader, cmp.Or(spec.Stop, syscall.SIGTERM))
	if !await(exited, stopGrace) {
		tree.kill()
		<-exited
	}
	exit.Code = exitCode(cmd.ProcessState)
	return exit, err
}

func await(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

func exitCode(ended *os.ProcessState) int {
	if ended == nil {
		return -1
	}
	if status, ok := ended.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return ended.ExitCode()
}
