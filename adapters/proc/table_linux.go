package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// attributes has the child sent SIGTERM if loopgate dies. On that signal, agent CLIs end the commands that they run in other sessions.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

// processesSince lists at least the processes that began with first or after it.
func processesSince(first int, startedAt time.Time) []process {
	var table []process
	seen := map[int]bool{}
	// A daemon may fork and exit between the listing and the reading, so list until nothing is new.
	for range 4 {
		before := len(seen)
		for _, pid := range pidsSince(first, startedAt) {
			if seen[pid] {
				continue
			}
			seen[pid] = true
			if p, alive := stat(pid); alive {
				table = append(table, p)
			}
		}
		if len(seen) == before {
			break
		}
	}
	return table
}

// pidsSince spares a brief child the cost of reading the whole table: ids rise
// until they wrap, and they cannot go all the way round within a second.
func pidsSince(first int, startedAt time.Time) []int {
	dir, err := os.Open("/proc")
	if err != nil {
		return []int{first}
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	if time.Since(startedAt) > time.Second || lastPID() < first {
		first = 1
	}
	var pids []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && pid >= first {
			pids = append(pids, pid)
		}
	}
	return pids
}

func lastPID() int {
	load, _ := os.ReadFile("/proc/loadavg")
	pid, _ := strconv.Atoi(string(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:])))
	return pid
}

// The places of fields in /proc/PID/stat, counted from the one after the program's name.
const (
	stateField   = 0
	parentField  = 1
	sessionField = 3
	startedField = 19
)

func stat(pid int) (p process, alive bool) {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
	if len(fields) <= startedField {
		return p, false
	}
	status := fields[stateField]
	p.pid, p.busy = pid, status == "R" || status == "D"
	p.parent, _ = strconv.Atoi(fields[parentField])
	p.session, _ = strconv.Atoi(fields[sessionField])
	p.started, _ = strconv.ParseUint(fields[startedField], 10, 64)
	dead := status == "Z" || status == "X"
	// Session 0 holds the kernel's threads.
	return p, !dead && p.session != 0
}

func environ(pid int) ([]byte, error) {
	return os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
}
