package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gofrs/flock"

	"loopgate/state"
)

// ErrOwned means that another process has the run open.
var ErrOwned = errors.New("the run is open in another loopgate")

// continued ends every line of a batch but its last. The space is still JSON,
// and lets a reader drop a batch that was only partly written.
const continued = " \n"

// Journal is a run's journal, open for its one writer.
type Journal struct {
	file *os.File
	lock *flock.Flock
	size int64
}

// Open takes the run and returns what its journal holds. A torn end is cut off.
func (s Store) Open(id string) (*Journal, []state.Entry, error) {
	// Owned holds the lock for an instant, so one refusal means nothing.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	lock := flock.New(s.lockPath(id))
	if locked, err := lock.TryLockContext(ctx, 5*time.Millisecond); !locked {
		if errors.Is(err, context.DeadlineExceeded) {
			err = state.Hinted("`loopgate status` shows where it stands, and `loopgate answer` reaches it", "run %s: %w", id, ErrOwned)
		}
		return nil, nil, err
	}
	file, err := os.OpenFile(s.journalPath(id), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	journal := &Journal{file: file, lock: lock}
	entries, size, err := s.read(id)
	if journal.size = size; err == nil {
		err = file.Truncate(size)
	}
	if err != nil {
		return nil, nil, errors.Join(err, journal.Close())
	}
	return journal, entries, nil
}

// Append writes the entries as one batch: a reader sees all of them or none.
func (j *Journal) Append(entries ...state.Entry) error {
	var batch []byte
	durable := false
	for i, entry := range entries {
		line, err := entry.MarshalJSON()
		if err != nil {
			return err
		}
		if batch = append(batch, line...); i < len(entries)-1 {
			batch = append(batch, continued...)
		}
		durable = durable || costly(entry.Event)
	}
	written, err := j.file.Write(append(batch, '\n'))
	if err == nil && durable {
		err = j.file.Sync()
	}
	if err != nil {
		_ = j.file.Truncate(j.size) // so that a later batch does not join a torn one
		return state.Hinted("free some disk space, then `loopgate resume`", "write the journal: %w", err)
	}
	j.size += int64(written)
	return nil
}

// costly reports whether losing the event would cost money or a person's time.
func costly(event state.Event) bool {
	switch event.(type) {
	case *state.TurnEnded, *state.Answer, *state.Committed, *state.Result:
		return true
	}
	return false
}

// Close lets go of the run.
func (j *Journal) Close() error { return errors.Join(j.file.Close(), j.lock.Close()) }

// Read returns a run's entries without taking it.
func (s Store) Read(id string) ([]state.Entry, error) {
	entries, _, err := s.read(id)
	return entries, err
}

// read returns the whole batches and their size in bytes.
func (s Store) read(id string) (entries []state.Entry, size int64, err error) {
	path := s.journalPath(id)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, 0, err
	}
	var whole int
	var offset int64
	for line := range bytes.Lines(content) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		if len(entries) == 0 {
			if err := checkFormat(id, line); err != nil {
				return nil, 0, err
			}
		}
		var entry state.Entry
		if err := entry.UnmarshalJSON(line); err != nil {
			return nil, 0, state.Hinted("the run's work is safe under refs/loopgate/"+id, "%s:%d is damaged: %w", path, len(entries)+1, err)
		}
		entries, offset = append(entries, entry), offset+int64(len(line))
		if !bytes.HasSuffix(line, []byte(continued)) {
			whole, size = len(entries), offset
		}
	}
	return entries[:whole], size, nil
}

func checkFormat(id string, line []byte) error {
	var first struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(line, &first); err != nil || first.Format == 0 {
		return fmt.Errorf("the journal of run %s does not begin with its format", id)
	}
	if first.Format > state.Format {
		return state.Hinted("upgrade loopgate", "run %s has journal format %d, and this loopgate reads up to %d", id, first.Format, state.Format)
	}
	return nil
}

// LastResult returns the result that the journal ends with, or nil. It reads only the end, so listing is quick.
func (s Store) LastResult(id string) *state.Result {
	const tailSize = 16 << 10
	file, err := os.Open(s.journalPath(id))
	if err != nil {
		return nil
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	tail := make([]byte, min(size, tailSize))
	if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil
	}
	tail, whole := bytes.CutSuffix(tail, []byte("\n"))
	var entry state.Entry
	if !whole || entry.UnmarshalJSON(tail[bytes.LastIndexByte(tail, '\n')+1:]) != nil {
		return nil
	}
	result, _ := entry.Event.(*state.Result)
	return result
}
