package deliver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"loopgate/state"
	"loopgate/state/words"
)

type stepKind int

const (
	changeFile stepKind = iota
	changeIndex
	removeFolder
	makeFolder
)

// step is one change to the checkout. Whether it was taken shows on the disk,
// so nothing has to be recorded between steps, and none needs room to be undone.
type step struct {
	Kind stepKind
	Path string
	// Before and After are a file's fingerprints.
	Before, After string
	// Mode is that of a folder that is removed.
	Mode fs.FileMode
}

// places are where a step's file is, where its new version waits, and where its old one is kept.
type places struct{ target, staged, backup string }

func (t *transaction) placesOf(s step) places {
	if s.Kind == changeIndex {
		return places{t.repo.IndexPath(), filepath.Join(t.dir(), "index.new"), filepath.Join(t.dir(), "index.old")}
	}
	return places{filepath.Join(t.repo.Top, s.Path), filepath.Join(t.stagedDir(), s.Path), filepath.Join(t.backupDir(), s.Path)}
}

// taken reports whether a file's step was taken, and not taken back.
func (t *transaction) taken(s step) bool {
	if s.Kind != changeFile && s.Kind != changeIndex {
		return false
	}
	at := t.placesOf(s)
	oldIsKept := s.Before == absent || exists(at.backup)
	newIsPlaced := s.After == absent || !exists(at.staged)
	return oldIsKept && newIsPlaced
}

// forward takes a step, unless it was taken already.
func (t *transaction) forward(s step) error {
	target := t.placesOf(s).target
	switch s.Kind {
	case removeFolder:
		return t.removeIfEmpty(target)
	case makeFolder:
		now, err := fingerprint(target)
		if err != nil || now == aFolder {
			return err
		}
		if now != absent {
			return inTheWay(s.Path, target)
		}
		return t.write("make "+target, func() error { return os.Mkdir(target, 0o777) })
	}
	return t.forwardFile(s)
}

// removeIfEmpty leaves a folder that holds more. If its name is needed, the step that needs it says so.
func (t *transaction) removeIfEmpty(folder string) error {
	return t.write("remove "+folder, func() error {
		_ = syscall.Rmdir(folder)
		return nil
	})
}

func (t *transaction) forwardFile(s step) error {
	at, taken := t.placesOf(s), t.taken(s)
	now, err := fingerprint(at.target)
	switch {
	case err != nil:
		return err
	case taken && now == s.Before:
		return fmt.Errorf("%s has been put back as it was", s.Path)
	case taken:
		return nil
	case now != s.Before && s.Before == absent:
		return inTheWay(s.Path, at.target)
	case now != s.Before:
		return changedMeanwhile(s.Path)
	case s.Before == absent:
		return t.rename(at.staged, at.target)
	case s.After == absent:
		err = t.rename(at.target, at.backup)
	default:
		err = t.replace(at)
	}
	if err != nil {
		return err
	}
	// An editor may have saved between the look and the rename.
	kept, err := fingerprint(at.backup)
	if err == nil && kept != s.Before {
		return changedMeanwhile(s.Path)
	}
	return err
}

// replace keeps the old file by a hard link, so that its name is never missing. On a disk without those, it is for an instant.
func (t *transaction) replace(at places) error {
	if t.write("link "+at.backup, func() error { return os.Link(at.target, at.backup) }) != nil {
		if err := t.rename(at.target, at.backup); err != nil {
			return err
		}
	}
	return t.rename(at.staged, at.target)
}

func changedMeanwhile(file string) error {
	return state.Hinted("apply it again", "%s was edited meanwhile", file)
}

func inTheWay(name, target string) error {
	var inside []string
	entries, _ := os.ReadDir(target) // a file has none
	for _, entry := range entries {
		inside = append(inside, name+"/"+entry.Name())
	}
	if len(inside) == 0 {
		inside = []string{name}
	}
	return state.Hinted("move that away, and apply it again", "the change needs the name %s, and would overwrite your %s", name, words.List(inside))
}

var errChangedSince = errors.New("the user has changed the file since")

// backward takes a step back, if it was taken. It overwrites nothing but what the step itself wrote.
func (t *transaction) backward(s step) error {
	target := t.placesOf(s).target
	switch s.Kind {
	case makeFolder:
		return t.removeIfEmpty(target)
	case removeFolder:
		if now, err := fingerprint(target); err != nil || now != absent {
			return err
		}
		return t.write("make "+target, func() error {
			if err := os.MkdirAll(target, s.Mode.Perm()); err != nil {
				return err
			}
			return os.Chmod(target, s.Mode)
		})
	}
	return t.backwardFile(s)
}

func (t *transaction) backwardFile(s step) error {
	at, taken := t.placesOf(s), t.taken(s)
	onlyMovedAside := !taken && s.Before != absent && exists(at.backup) && !exists(at.target)
	if onlyMovedAside {
		return t.restore(at)
	}
	if !taken {
		return nil
	}
	now, err := fingerprint(at.target)
	switch {
	case err != nil || now == s.Before:
		return err
	case now != s.After:
		return errChangedSince
	case s.Before == absent:
		return t.rename(at.target, at.staged)
	}
	return t.restore(at)
}

func (t *transaction) restore(at places) error {
	return t.write("restore "+at.target, func() error {
		// The user may have removed a folder that the apply left empty.
		if err := os.MkdirAll(filepath.Dir(at.target), 0o777); err != nil {
			return err
		}
		return os.Rename(at.backup, at.target)
	})
}
