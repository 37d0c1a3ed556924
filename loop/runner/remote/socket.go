package remote

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	// socketFile, in the run's folder, is the socket of the run's owner.
	socketFile = "socket"
	// addressFile names the socket. That lies elsewhere if the file system has no sockets, or the first release made it.
	addressFile = "address"
	// spareSocketPrefix begins the name of the private folder that is used then.
	spareSocketPrefix = "/tmp/loopgate-socket-"
)

// socket is where a run's owner listens.
type socket struct {
	*net.UnixListener
	path string
	file os.FileInfo
}

// openSocket listens in the run's folder, which no cleaner of /tmp reaches, or failing that in a spare one.
func openSocket(runDir string) (*socket, error) {
	s, err := listenIn(runDir)
	if err != nil {
		spare, spareErr := os.MkdirTemp(filepath.Split(spareSocketPrefix))
		if spareErr != nil {
			return nil, errors.Join(err, spareErr)
		}
		if s, err = listenIn(spare); err != nil {
			return nil, errors.Join(err, os.Remove(spare))
		}
	}
	_ = os.WriteFile(filepath.Join(runDir, addressFile), []byte(s.path), 0o600) // only a spare socket needs it
	return s, nil
}

func listenIn(dir string) (*socket, error) {
	s := &socket{path: filepath.Join(dir, socketFile)}
	_ = os.Remove(s.path) // a killed owner leaves its own
	err := withShortPath(s.path, func(short string) (err error) {
		s.UnixListener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: short})
		return err
	})
	if err != nil {
		return nil, err
	}
	s.SetUnlinkOnClose(false)   // the short path means nothing by then
	_ = os.Chmod(s.path, 0o600) // its folder is private already
	s.file, _ = os.Stat(s.path) // if it is gone already, it is not intact
	return s, nil
}

// intact reports whether the socket is still at its path.
func (s *socket) intact() bool {
	file, err := os.Stat(s.path)
	return err == nil && os.SameFile(file, s.file)
}

func (s *socket) remove() {
	_ = s.Close()
	removeSocketFile(s.path)
}

func removeSocketFile(path string) {
	_ = os.Remove(path)
	if strings.HasPrefix(path, spareSocketPrefix) {
		_ = os.Remove(filepath.Dir(path))
	}
}

// spareSocket returns the path of the run's socket if that is in a spare folder, or else "".
func spareSocket(runDir string) string {
	address, _ := os.ReadFile(filepath.Join(runDir, addressFile))
	if !strings.HasPrefix(string(address), spareSocketPrefix) {
		return ""
	}
	return string(address)
}

// removeDeadSpare removes what a killed owner left in /tmp. One that answers belongs to the repository that this was copied from.
func removeDeadSpare(runDir string) {
	path := spareSocket(runDir)
	if path == "" {
		return
	}
	if conn, err := net.Dial("unix", path); err == nil {
		_ = conn.Close()
		return
	}
	removeSocketFile(path)
}

func dialSocket(runDir string) (conn net.Conn, err error) {
	path := spareSocket(runDir)
	if path == "" {
		path = filepath.Join(runDir, socketFile)
	}
	err = withShortPath(path, func(short string) error {
		conn, err = net.Dial("unix", short)
		return err
	})
	return conn, err
}

// withShortPath calls use with a name for the path that fits a socket's address, which holds about 100 bytes.
func withShortPath(path string, use func(short string) error) error {
	if len(path) < len(syscall.RawSockaddrUnix{}.Path) {
		return use(path)
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	if byDescriptor := fmt.Sprintf("/proc/self/fd/%d", dir.Fd()); exists(byDescriptor) {
		return use(filepath.Join(byDescriptor, filepath.Base(path)))
	}
	return throughLink(path, use)
}

// throughLink is withShortPath for a system without /proc, such as macOS. The link lasts only for the call.
func throughLink(path string, use func(short string) error) error {
	temporary, err := os.MkdirTemp("/tmp", "loopgate-link-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temporary)
	link := filepath.Join(temporary, "run")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return err
	}
	return use(filepath.Join(link, filepath.Base(path)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
