package sandbox

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"loopgate/adapters/sandbox/enter"
)

// Means names what confines programs on this system, and Remedy what to try when that is not available.
const (
	Means  = "Linux namespaces"
	Remedy = "allow unprivileged user namespaces; docs/confinement.md says how on Ubuntu and in Docker"
)

// Nests says that a confined program can start a sandbox of its own.
const Nests = true

// self is this very program, even once an upgrade has replaced its file.
const self = "/proc/self/exe"

func start(cmd *exec.Cmd, rules Rules, started func(pid int)) error {
	args := []string{enter.Name}
	for _, path := range rules.boundaries() {
		args = append(args, string(rules[path]), path)
	}
	program := cmd.Path
	cmd.Path, cmd.Args = self, slices.Concat(args, []string{enter.End, program}, cmd.Args)
	report, err := startInNamespaces(cmd, started)
	if reason, failed := strings.CutPrefix(report, enter.ProgramFailed); failed {
		return &os.PathError{Op: "fork/exec", Path: program, Err: errors.New(reason)}
	}
	return err
}

func try() error {
	cmd := exec.Command(self)
	cmd.Dir, cmd.Args = "/", []string{enter.Name, string(ReadOnly), "/dev", string(Hidden), "/proc", enter.End}
	if _, err := startInNamespaces(cmd, func(int) {}); err != nil {
		return err
	}
	return cmd.Wait()
}

// startInNamespaces returns once the process has become the program, or has ended with a report of why it could not.
func startInNamespaces(cmd *exec.Cmd, started func(pid int)) (report string, err error) {
	if _, err := os.Stat(cmp.Or(cmd.Dir, ".")); err != nil {
		return "", err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return "", os.NewSyscallError("socketpair", err)
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "sandbox"), os.NewFile(uintptr(pair[1]), "sandbox")
	defer ours.Close()
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = withNamespaces(cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{}))
	err = startPlainly(cmd, started)
	_ = theirs.Close()
	if errors.Is(err, syscall.E2BIG) {
		return "", err
	}
	if err != nil {
		return "", &Error{Reason: "no namespace could be made (" + cmp.Or(errors.Unwrap(err), err).Error() + ")"}
	}
	_ = unix.Shutdown(pair[0], unix.SHUT_WR) // which lets the program start
	output, _ := io.ReadAll(ours)
	if len(output) == 0 {
		return "", nil
	}
	_ = cmd.Wait() // the report says more than its status
	return string(output), &Error{Reason: strings.TrimPrefix(string(output), enter.SandboxFailed)}
}

// withNamespaces adds a mount namespace. A user who may not mount gets that right in a user namespace, under their own ids.
func withNamespaces(attributes *syscall.SysProcAttr) *syscall.SysProcAttr {
	attributes.Cloneflags |= syscall.CLONE_NEWNS
	if mayMount() {
		return attributes
	}
	attributes.Cloneflags |= syscall.CLONE_NEWUSER
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	// An overlay works in a folder that has no permissions, with the rights of whoever mounted it.
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_DAC_OVERRIDE}
	return attributes
}

// mayMount is false for an ordinary user, and for root in most containers.
func mayMount() bool {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if os.Geteuid() != 0 || unix.Capget(&header, &sets[0]) != nil {
		return false
	}
	return sets[0].Effective&(1<<unix.CAP_SYS_ADMIN) != 0
}
