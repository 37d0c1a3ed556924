package sandbox

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Means names what confines programs on this system, and Remedy what to try when that is not available.
const (
	Means  = "sandbox-exec"
	Remedy = "start loopgate outside any other sandbox, as those of macOS cannot nest"
)

// Nests says that a confined program can start a sandbox of its own.
const Nests = false

const sandboxExec = "/usr/bin/sandbox-exec"

func start(cmd *exec.Cmd, rules Rules, started func(pid int)) error {
	program := cmd.Path
	if !filepath.IsAbs(program) {
		program = filepath.Join(cmd.Dir, program)
	}
	// sandbox-exec would start, and make a missing program look like one that failed.
	if _, err := exec.LookPath(program); err != nil {
		return err
	}
	cmd.Path, cmd.Args = sandboxExec, slices.Concat([]string{sandboxExec, "-p", seatbeltProfile(rules), program}, cmd.Args[1:])
	return startPlainly(cmd, started)
}

func try() error {
	profile := seatbeltProfile(Rules{"/private/var/empty": Hidden})
	if output, err := exec.Command(sandboxExec, "-p", profile, "/usr/bin/true").CombinedOutput(); err != nil {
		return &Error{Reason: cmp.Or(strings.TrimSpace(string(output)), err.Error())}
	}
	return nil
}
