package proc

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// wardenScript reads lists of process groups, and ends those of the last list when its input closes.
const wardenScript = `while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
kill -s TERM -- $groups && sleep 1
kill -s KILL -- $groups`

// warden is one idle shell whose input closes however this process dies. Without
// it, a build that a child started would run on after loopgate was killed.
var warden struct {
	sync.Mutex
	input  io.Writer
	groups []string
}

// entrust has the process group ended if this process dies before release is called.
func entrust(leader int) (release func()) {
	group := fmt.Sprint(-leader)
	tellWarden(func(groups []string) []string { return append(groups, group) })
	return func() {
		tellWarden(func(groups []string) []string {
			return slices.DeleteFunc(groups, func(other string) bool { return other == group })
		})
	}
}

func tellWarden(change func(groups []string) []string) {
	warden.Lock()
	defer warden.Unlock()
	if warden.input == nil {
		warden.input = startWarden()
	}
	warden.groups = change(warden.groups)
	_, _ = fmt.Fprintln(warden.input, strings.Join(warden.groups, " "))
}

// startWarden does without one if it cannot start: only the clean-up after a crash depends on it.
func startWarden() io.Writer {
	cmd := exec.Command("/bin/sh", "-c", wardenScript)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return io.Discard
	}
	return input
}
