package enter

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// mount is one path and the access that it gets.
type mount struct {
	access Access
	path   string
	// source names the path as it was before anything covered it. It is "" if the path has gone.
	source string
}

func mountAll(mounts []*mount) error {
	// Mounts that the system makes later still appear here, but those made here do not appear outside.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	// Covers become read-only last, since the mounts inside them need folders to be made there.
	for _, step := range []func(*mount) error{(*mount).open, (*mount).attach, (*mount).seal} {
		for _, m := range mounts {
			// Another run may remove its workspace, or the user a worktree, at any moment.
			if err := step(m); errors.Is(err, unix.ENOENT) {
				m.source = ""
			} else if err != nil {
				return &os.PathError{Op: "make " + string(m.access), Path: m.path, Err: err}
			}
		}
	}
	return nil
}

func (m *mount) open() error {
	fd, err := unix.Open(m.path, unix.O_PATH|unix.O_CLOEXEC, 0)
	m.source = "/proc/self/fd/" + strconv.Itoa(fd)
	return err
}

func (m *mount) attach() error {
	if m.source == "" {
		return nil
	}
	if _, err := os.Lstat(m.path); err != nil {
		if err := os.MkdirAll(m.path, 0o700); err != nil { // it lies under a cover
			return err
		}
	}
	switch m.access {
	case Hidden:
		return m.cover()
	case Discarded:
		return m.overlay()
	case ReadOnly:
		return m.bindReadOnly()
	}
	return unix.Mount(m.source, m.path, "", unix.MS_BIND|unix.MS_REC, "")
}

// cover mounts an empty file system over the path.
func (m *mount) cover() error {
	return unix.Mount("loopgate", m.path, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=0700")
}

// overlay sends writes to memory. It leaves the folder as it is where the kernel or the file system refuses.
func (m *mount) overlay() error {
	if err := m.cover(); err != nil {
		return err
	}
	// Relative names spare the options from quoting the path.
	err := errors.Join(os.Chdir(m.path), os.Mkdir("upper", 0o700), os.Mkdir("work", 0o700))
	if err == nil {
		err = unix.Mount("loopgate", m.path, "overlay", 0, "userxattr,upperdir=upper,workdir=work,lowerdir="+m.source)
	}
	if err != nil {
		return unix.Unmount(m.path, unix.MNT_DETACH)
	}
	return nil
}

// seal makes a cover read-only.
func (m *mount) seal() error {
	if m.source == "" || m.access != Hidden {
		return nil
	}
	return remountReadOnly(m.path)
}

// bindReadOnly reaches the file systems that are mounted below the path too, from Linux 5.12 on.
func (m *mount) bindReadOnly() error {
	if err := unix.Mount(m.source, m.path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}
	readOnly := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	if unix.MountSetattr(unix.AT_FDCWD, m.path, unix.AT_RECURSIVE, readOnly) == nil {
		return nil
	}
	return remountReadOnly(m.path)
}

// remountReadOnly repeats the mount's restrictions, which a user namespace is not allowed to lift.
func remountReadOnly(path string) error {
	var mounted unix.Statfs_t
	if err := unix.Statfs(path, &mounted); err != nil {
		return err
	}
	kept := uintptr(mounted.Flags) & (unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC)
	return unix.Mount("", path, "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY|kept, "")
}
