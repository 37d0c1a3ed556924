package journal

import (
	"context"
	"errors"
	"hash/crc32"
	"os"
	"slices"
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
	// size and sum are those of the whole batches.
	size int64
	sum  uint32
	// torn is what follows them in the file, until the first Append sets it aside.
	torn []byte
}

// Open takes the run and returns what its journal holds. It changes nothing in the journal.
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
	held, err := s.read(id)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, nil, errors.Join(err, lock.Close())
	}
	file, err := os.OpenFile(s.journalPath(id), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	return &Journal{file: file, lock: lock, size: int64(len(held.whole)), sum: crc32.ChecksumIEEE(held.whole), torn: held.torn}, held.entries, nil
}

// Append writes the entries as one batch: a reader sees all of them or none.
func (j *Journal) Append(entries ...state.Entry) error {
	batch, sum, err := encodeBatch(entries, j.sum)
	if err != nil {
		return err
	}
	if err := j.write(batch, slices.ContainsFunc(entries, costly)); err != nil {
		return state.Hinted("free some disk space, then `loopgate resume`", "write the journal: %w", err)
	}
	j.size, j.sum = j.size+int64(len(batch)), sum
	return nil
}

// encodeBatch returns the entries' lines, and the journal's checksum once they follow the bytes that have the given one.
func encodeBatch(entries []state.Entry, sum uint32) ([]byte, uint32, error) {
	var batch []byte
	for i, entry := range entries {
		object, err := entry.MarshalJSON()
		if err != nil {
			return nil, 0, err
		}
		ending := continued
		if i == len(entries)-1 {
			ending = "\n"
		}
		line := append(seal(object, sum), ending...)
		batch, sum = append(batch, line...), crc32.Update(sum, crc32.IEEETable, line)
	}
	return batch, sum, nil
}

func (j *Journal) write(batch []byte, durable bool) error {
	if err := j.setTornAside(); err != nil {
		return err
	}
	_, err := j.file.Write(batch)
	if err == nil && durable {
		err = j.file.Sync()
	}
	if err != nil {
		_ = j.file.Truncate(j.size) // so that a later batch does not join a torn one
	}
	return err
}

// setTornAside moves a torn end to a file beside the journal, since it may be damage that a person can still mend.
func (j *Journal) setTornAside() error {
	if len(j.torn) == 0 {
		return nil
	}
	if err := appendTo(j.file.Name()+".torn", string(j.torn)+"\n"); err != nil {
		return err
	}
	if err := j.file.Truncate(j.size); err != nil {
		return err
	}
	j.torn = nil
	return nil
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// costly reports whether losing the entry would cost money or a person's time.
func costly(entry state.Entry) bool {
	switch entry.Event.(type) {
	case *state.TurnEnded, *state.Answer, *state.Committed, *state.Result:
		return true
	}
	return false
}

// Close lets go of the run.
func (j *Journal) Close() error { return errors.Join(j.file.Close(), j.lock.Close()) }

// InPlace reports whether the journal is still at the path that it was opened by.
func (j *Journal) InPlace() bool {
	open, openErr := j.file.Stat()
	named, namedErr := os.Stat(j.file.Name())
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}
