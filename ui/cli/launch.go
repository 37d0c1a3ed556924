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
// A command that may detach therefore runs in a child, connected to its launcher by a socket pair:
// a byte from the child tells the launcher to exit, and the launcher's death interrupts the child.
const (
	launchedVariable   = "LOOPGATE_LAUNCHED"
	launcherDescriptor = 3
)

// launcherConn is a launched process's end of the socket pair.
type launcherConn struct {
	file     *os.File
	detached atomic.Bool
}

// inheritLauncher takes over the connection that a launcher passed down. It returns nil in any other process.
func inheritLauncher(interrupt context.CancelFunc) *launcherConn {
	if os.Getenv(launchedVariable) == "" {
		return nil
	}
	_ = os.Unsetenv(launchedVariable)
	syscall.CloseOnExec(launcherDescriptor)
	conn := &launcherConn{file: os.NewFile(launcherDescriptor, "launcher")}
	go func() {
		_, _ = conn.file.Read(make([]byte, 1)) // it returns when the launcher has gone
		if !conn.detached.Load() {
			interrupt()
		}
	}()
	return conn
}

// detach leaves the terminal for good, and lets the launcher exit.
func (conn *launcherConn) detach() error {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	conn.detached.Store(true)
	_, err = syscall.Setsid()
	for descriptor := range 3 {
		err = errors.Join(err, unix.Dup2(int(null.Fd()), descriptor))
	}
	_, writeErr := conn.file.Write([]byte{0})
	return errors.Join(err, writeErr)
}

// inChildProcess wraps a command that may detach. The first process then only launches the child that runs it.
func (a *app) inChildProcess(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		mayDetach := a.detach || a.onScreen()
		if a.launcher != nil || !mayDetach {
			return run(command, args)
		}
		a.exit, err = launchChild()
		return err
	}
}

// launchChild runs this command line again, and waits until that process exits or detaches.
func launchChild() (exit int, err error) {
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
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	child.ExtraFiles = []*os.File{theirs}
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
	if n, _ := ours.Read(make([]byte, 1)); n == 1 { // the child has detached
		return exitPass, nil
	}
	_ = child.Wait() // the child has reported its own errors
	if !child.ProcessState.Exited() {
		return exitInterrupted, nil
	}
	return child.ProcessState.ExitCode(), nil
}
