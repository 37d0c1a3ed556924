// Package journal keeps runs on disk, in the repository's git directory.
package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"loopgate/state"
	"loopgate/state/words"
)

// Store is a folder of runs.
type Store struct{ dir string }

// Root is loopgate's folder in a git directory.
func Root(gitDir string) string { return filepath.Join(gitDir, "loopgate") }

// Runs is the store of a repository's runs.
func Runs(gitDir string) Store { return Store{filepath.Join(Root(gitDir), "runs")} }

// CheckRuns is the store of `loopgate check`, kept apart so that none becomes the latest run.
func CheckRuns(gitDir string) Store { return Store{filepath.Join(Root(gitDir), "checks")} }

// Dir is a run's folder.
func (s Store) Dir(id string) string { return filepath.Join(s.dir, id) }

// NewID reserves a run's folder. IDs sort by their time.
func (s Store) NewID() (string, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return "", state.Hinted("loopgate keeps its runs in the git directory, which must be writable", "%w", err)
	}
	for {
		now := time.Now().UTC()
		id := fmt.Sprintf("%s-%04x", now.Format("060102-150405"), now.Nanosecond()>>14)
		if err := os.Mkdir(s.Dir(id), 0o700); !errors.Is(err, os.ErrExist) {
			return id, err
		}
	}
}

// IDs lists the runs, newest first.
func (s Store) IDs() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, entry := range slices.Backward(entries) {
		if s.Has(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// Has reports whether the run has begun, even if its journal has been lost since.
func (s Store) Has(id string) bool {
	info, err := os.Stat(s.journalPath(id))
	written := err == nil && info.Size() > 0
	return written || s.hasLogs(id)
}

// hasLogs reports whether a turn or a check has run, which happens only once the journal has begun.
func (s Store) hasLogs(id string) bool {
	return slices.ContainsFunc([]string{"turns", "checks"}, func(folder string) bool {
		_, err := os.Stat(filepath.Join(s.Dir(id), folder))
		return err == nil
	})
}

// lastLoggedTurn is the number of the last turn that has a log, or 0.
func (s Store) lastLoggedTurn(id string) int {
	files, _ := os.ReadDir(filepath.Join(s.Dir(id), "turns")) // there may be none yet
	last := 0
	for _, file := range files {
		number, _, _ := strings.Cut(file.Name(), "-")
		if n, err := strconv.Atoi(number); err == nil {
			last = max(last, n)
		}
	}
	return last
}

// Find resolves an ID, a unique beginning or end of one, or "" for the latest run.
func (s Store) Find(name string) (string, error) {
	ids, err := s.IDs()
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", state.Hinted(`start one with: loopgate run "your goal"`, "this repository has no runs")
	case name == "":
		return ids[0], nil
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, name) && !strings.HasSuffix(id, name) })
	switch len(ids) {
	case 0:
		return "", state.Hinted("`loopgate list` shows the runs", "there is no run %q", name)
	case 1:
		return ids[0], nil
	}
	return "", state.Hinted("give more of the ID", "%q matches %s", name, words.List(ids))
}

// Owned reports whether a process has the run open.
func (s Store) Owned(id string) bool {
	lock := flock.New(s.lockPath(id))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (s Store) journalPath(id string) string { return filepath.Join(s.Dir(id), "journal.jsonl") }
func (s Store) lockPath(id string) string    { return filepath.Join(s.Dir(id), "lock") }
