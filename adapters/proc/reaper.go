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

// reaperScript reads lists of process groups, and ends those of the last list when its input closes.
const reaperScript = `while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
kill -s TERM -- $groups && sleep 1
kill -s KILL -- $groups`

// reaper is one idle shell whose input closes however this process dies. Without
// it, a build that a child started would run on after loopgate was killed.
var reaper struct {
	sync.Mutex
	input  io.Writer
	groups []string
}

// registerWithReaper has the process group ended if this process dies before unregister is called.
func registerWithReaper(leader int) (unregister func()) {
	group := fmt.Sprint(-leader)
	tellReaper(func(groups []string) []string { return append(groups, group) })
	return func() {
		tellReaper(func(groups []string) []string {
			return slices.DeleteFunc(groups, func(other string) bool { return other == group })
		})
	}
}

func tellReaper(change func(groups []string) []string) {
	reaper.Lock()
	defer reaper.Unlock()
	if reaper.input == nil {
		reaper.input = startReaper()
	}
	reaper.groups = change(reaper.groups)
	_, _ = fmt.Fprintln(reaper.input, strings.Join(reaper.groups, " "))
}

// startReaper returns the reaper's input. A failure to start is ignored, since only the clean-up after a crash depends on it.
func startReaper() io.Writer {
	cmd := exec.Command("/bin/sh", "-c", reaperScript)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return io.Discard
	}
	return input
}
