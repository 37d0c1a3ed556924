package deliver

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"loopgate/state"
)

var errBusy = errors.New("another loopgate is applying a change here")

// lockPatience covers a git that has outlived a killed apply, and a live apply's renames.
const lockPatience = 3 * time.Second

func (t *transaction) takeLock() error {
	if err := os.MkdirAll(filepath.Dir(t.dir()), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(t.dir()+".lock", os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(lockPatience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			t.lock = file
			return nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return errors.Join(err, file.Close())
		}
	}
	return errors.Join(errBusy, file.Close())
}

// indexLockMark is where our index.lock points. Git honours a link as a lock like any
// other, and a link is made in one call, so after a kill it is certain whose lock it is.
const indexLockMark = "held-by-loopgate-apply"

func (t *transaction) indexLock() string { return t.repo.IndexPath() + ".lock" }

func (t *transaction) holdsIndex() bool {
	mark, _ := os.Readlink(t.indexLock())
	return t.plainIndexLock || mark == indexLockMark
}

// lockIndex keeps git from committing, stashing or switching while the files are half changed.
func (t *transaction) lockIndex() error {
	if t.holdsIndex() {
		return nil
	}
	err := t.write("lock the index", func() error {
		err := os.Symlink(indexLockMark, t.indexLock())
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// This disk has no links.
		file, err := os.OpenFile(t.indexLock(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		t.plainIndexLock = true
		return file.Close()
	})
	if errors.Is(err, fs.ErrExist) {
		return state.Hinted("wait for that git to end; if none is running, remove the file", "git holds %s", t.indexLock())
	}
	return err
}

func (t *transaction) unlockIndex() {
	if t.holdsIndex() {
		_ = os.Remove(t.indexLock()) // if it stays, git names it
		t.plainIndexLock = false
	}
}
