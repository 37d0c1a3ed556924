package enter

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Capabilities and the parent-death signal belong to a thread. Both are right here, as init runs on the first one.
func init() {
	if len(os.Args) == 0 || os.Args[0] != Name {
		return
	}
	unix.CloseOnExec(ReportFD)
	report := os.NewFile(ReportFD, "report")
	_, _ = report.WriteString(becomeProgram(os.Args[1:], report))
	os.Exit(1)
}

// becomeProgram returns only on failure, with the report. With no program, it only tries the sandbox.
func becomeProgram(args []string, parent io.Reader) string {
	var mounts []*mount
	for len(args) > 2 && args[0] != End {
		mounts = append(mounts, &mount{access: Access(args[0]), path: args[1]})
		args = args[2:]
	}
	if err := confine(mounts); err != nil {
		return SandboxFailed + err.Error()
	}
	if len(args) < 3 {
		os.Exit(0)
	}
	_, _ = io.Copy(io.Discard, parent)
	path, argv := args[1], args[2:]
	return ProgramFailed + unix.Exec(path, argv, os.Environ()).Error()
}

func confine(mounts []*mount) error {
	dir, err := unix.Getwd()
	if err != nil {
		return os.NewSyscallError("getcwd", err)
	}
	if err := mountAll(mounts); err != nil {
		return err
	}
	// The old working directory lies under the new mounts, where ".." would lead past them.
	if err := os.Chdir(dir); err != nil {
		return err
	}
	return dropCapabilities()
}

// dropCapabilities leaves an ordinary user with none. Root loses only the one to look into
// other processes, by which /proc/PID/root would show the file system as loopgate sees it.
func dropCapabilities() error {
	_ = unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_SYS_PTRACE, 0, 0, 0) // an ordinary user may not, and need not
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return os.NewSyscallError("capget", err)
	}
	// The ambient set, which carried the right to mount into this process, empties with the inheritable one.
	sets[0].Inheritable, sets[1].Inheritable = 0, 0
	return os.NewSyscallError("capset", unix.Capset(&header, &sets[0]))
}
