package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
)

// A shell waits for the process that it started, so that one can never carry on in the background.
// A command that may detach therefore runs in a child, tied to its launcher by a socket pair:
// a byte from the child tells the launcher to leave, and the launcher's death interrupts the child.
const (
	launchedVariable = "LOOPGATE_LAUNCHED"
	tieDescriptor    = 3
)

// tie is a launched process's end of the socket pair.
type tie struct {
	file *os.File
	cut  atomic.Bool
}

// takeTie returns nil in a process that was not launched.
func takeTie(interrupt context.CancelFunc) *tie {
	if os.Getenv(launchedVariable) == "" {
		return nil
	}
	_ = os.Unsetenv(launchedVariable)
	syscall.CloseOnExec(tieDescriptor)
	t := &tie{file: os.NewFile(tieDescriptor, "launcher")}
	go func() {
		if _, _ = t.file.Read(make([]byte, 1)); !t.cut.Load() {
			interrupt()
		}
	}()
	return t
}

// detach leaves the terminal for good, and lets the launcher exit.
func (t *tie) detach() error {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	t.cut.Store(true)
	_, err = syscall.Setsid()
	for descriptor := range 3 {
		err = errors.Join(err, unix.Dup2(int(null.Fd()), descriptor))
	}
	_, told := t.file.Write([]byte{0})
	return errors.Join(err, told)
}

// launching wraps a command that may detach. In the first process it only runs the second.
func (a *app) launching(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		if a.tie != nil || !a.detach && !a.onScreen() {
			return run(command, args)
		}
		a.exit, err = launch()
		return err
	}
}

func launch() (exit int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	ours, theirs := os.NewFile(uintptr(pair[0]), "child"), os.NewFile(uintptr(pair[1]), "launcher")
	child := exec.Command(self, os.Args[1:]...)
	child.Stdin, child.Stdout, child.Stderr, child.ExtraFiles = os.Stdin, os.Stdout, os.Stderr, []*os.File{theirs}
	child.Env = append(os.Environ(), launchedVariable+"=1")
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if err := errors.Join(child.Start(), theirs.Close()); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			_ = child.Process.Signal(received)
		}
	}()
	if detached, _ := ours.Read(make([]byte, 1)); detached == 1 {
		return exitPass, nil
	}
	_ = child.Wait() // the child has reported its own errors
	if !child.ProcessState.Exited() {
		return exitInterrupted, nil
	}
	return child.ProcessState.ExitCode(), nil
}
