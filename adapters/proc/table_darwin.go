package proc

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of sys/proc.h.
const zombie = 5

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// processesSince lists at least the processes that began with first or after it.
func processesSince(first int, startedAt time.Time) []process {
	entries, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []process
	for _, entry := range entries {
		pid, started := int(entry.Proc.P_pid), entry.Proc.P_starttime.Nano()
		older := pid != first && started < startedAt.Add(-time.Second).UnixNano()
		if older || entry.Proc.P_stat == zombie {
			continue
		}
		session, _ := unix.Getsid(pid)
		table = append(table, process{identity: identity{pid, uint64(started)}, parent: int(entry.Eproc.Ppid), session: session})
	}
	return table
}

// environ also returns the arguments, which come first.
func environ(pid int) ([]byte, error) { return unix.SysctlRaw("kern.procargs2", pid) }
