// Package sandbox starts a program with some paths read-only or hidden, and all else as it is.
// It needs nothing installed: Linux has namespaces for that, and macOS sandbox-exec.
package sandbox

import (
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"loopgate/adapters/sandbox/enter"
)

// Access is what a confined program can do with a path and all that is below it.
type Access = enter.Access

// The kinds of access. Package enter describes them.
const (
	Writable  = enter.Writable
	ReadOnly  = enter.ReadOnly
	Hidden    = enter.Hidden
	Discarded = enter.Discarded
)

// Rules give paths their access. The rule for the nearest folder above a file decides, and without one it is writable.
// Nil rules stand for no sandbox.
type Rules map[string]Access

// With returns the rules with the paths added. Paths that do not exist are left out, and nil rules stay nil.
func (r Rules) With(access Access, paths ...string) Rules {
	if r == nil {
		return nil
	}
	extended := maps.Clone(r)
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(resolved) {
			extended[resolved] = access
		}
	}
	return extended
}

// Discarding returns the rules with writes to the folders discarded. It opens no folder that is closed to writes.
func (r Rules) Discarding(dirs ...string) Rules {
	for _, dir := range dirs {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && r.accessAt(resolved) == Writable {
			r = r.With(Discarded, resolved)
		}
	}
	return r
}

func (r Rules) accessAt(path string) Access {
	if access, ruled := r[path]; ruled {
		return access
	}
	if parent := filepath.Dir(path); parent != path {
		return r.accessAt(parent)
	}
	return Writable
}

// boundaries lists the paths at which the access changes, each before those below it.
func (r Rules) boundaries() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(path string) bool {
		return path != "/" && r[path] == r.accessAt(filepath.Dir(path))
	})
}

// Within reports whether the path is dir, or lies below it.
func Within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// Error is a failure of the sandbox itself, and not of the program that was to run in it.
type Error struct{ Reason string }

func (e *Error) Error() string { return "the sandbox failed: " + e.Reason }

// Start is cmd.Start under the rules. The process that it starts is the program's own, with the same user.
// Started is called as soon as there is a process: where the system allows, before the program runs in it.
func Start(cmd *exec.Cmd, rules Rules, started func(pid int)) error {
	if rules == nil || cmd.Err != nil {
		return startPlainly(cmd, started)
	}
	return start(cmd, rules, started)
}

func startPlainly(cmd *exec.Cmd, started func(pid int)) error {
	err := cmd.Start()
	if err == nil {
		started(cmd.Process.Pid)
	}
	return err
}

// Available returns nil if this system can confine programs, and otherwise why not. It finds out by trying, once.
func Available() error { return available() }

var available = sync.OnceValue(try)
