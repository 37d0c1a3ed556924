package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"

	"loopgate/state"
)

// ErrDamaged means that a journal is not what was written. Such a run is never opened, and its files are left as they are.
var ErrDamaged = errors.New("the journal is damaged")

// contents is a journal as it was read.
type contents struct {
	entries []state.Entry
	// whole is the bytes of the whole batches, and torn is the rest.
	whole, torn []byte
}

// Read returns a run's entries without taking it. They are sure to fold.
func (s Store) Read(id string) ([]state.Entry, error) {
	held, err := s.read(id)
	return held.entries, err
}

func (s Store) read(id string) (contents, error) {
	// The logs are looked at first, since a running run's journal is always ahead of them.
	begun, lastTurn := s.hasLogs(id), s.lastLoggedTurn(id)
	content, err := os.ReadFile(s.journalPath(id))
	switch {
	case errors.Is(err, os.ErrNotExist) && begun:
		return contents{}, damaged(id, errors.New("it is gone"))
	case err != nil:
		return contents{}, err
	case len(content) == 0 && !begun:
		return contents{}, nil
	}
	if err := checkFormat(id, content); err != nil {
		return contents{}, err
	}
	held, err := decode(content)
	if err == nil {
		err = checkLength(held.entries, lastTurn)
	}
	if err != nil {
		return contents{}, damaged(id, err)
	}
	return held, nil
}

func damaged(id string, fault error) error {
	return state.Hinted("the run's work is safe under refs/loopgate/"+id, "%w: %w", ErrDamaged, fault)
}

func checkFormat(id string, content []byte) error {
	var first struct {
		Format int `json:"format"`
	}
	line, _, _ := bytes.Cut(content, []byte("\n"))
	if json.Unmarshal(line, &first) == nil && first.Format > state.Format {
		return state.Hinted("upgrade loopgate", "run %s has journal format %d, and this loopgate reads up to %d", id, first.Format, state.Format)
	}
	return nil
}

func decode(content []byte) (contents, error) {
	var decoded decoder
	var offset, wholeSize, wholeEntries int
	for line := range bytes.Lines(content) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		if err := decoded.add(line); err != nil {
			return contents{}, fmt.Errorf("line %d: %w", len(decoded.entries)+1, err)
		}
		offset += len(line)
		if !bytes.HasSuffix(line, []byte(continued)) {
			wholeSize, wholeEntries = offset, len(decoded.entries)
		}
	}
	return contents{decoded.entries[:wholeEntries], content[:wholeSize], content[wholeSize:]}, nil
}

// decoder takes a journal's lines in order, and folds them to see that they make a run.
type decoder struct {
	entries []state.Entry
	run     state.Run
	sum     uint32
	// unsealed holds the lines so far that have no checksum.
	unsealed map[string]bool
}

func (d *decoder) add(line []byte) (err error) {
	// The fold trusts its events, so one that does not belong may make it panic.
	defer func() {
		if recover() != nil {
			err = errOutOfPlace
		}
	}()
	sealed, intact := checkSeal(line, d.sum)
	if sealed && !intact {
		return errors.New("it was changed, or lines before it were lost or moved")
	}
	var entry state.Entry
	if err := entry.UnmarshalJSON(line); err != nil {
		return err
	}
	if !sealed {
		if err := d.checkUnsealed(line, entry.Event); err != nil {
			return err
		}
	}
	entry = d.run.WithOrigin(entry)
	d.run.Apply(entry)
	d.entries, d.sum = append(d.entries, entry), crc32.Update(d.sum, crc32.IEEETable, line)
	return nil
}

// checkLength tells a journal that was cut from one whose end a crash tore. A turn's end is synced before the next turn has a log.
func checkLength(entries []state.Entry, lastLoggedTurn int) error {
	if len(entries) == 0 {
		return errors.New("it holds no event")
	}
	ended := 0
	for _, entry := range entries {
		if _, ok := entry.Event.(*state.TurnEnded); ok {
			ended++
		}
	}
	if ended < lastLoggedTurn-1 {
		return fmt.Errorf("it stops at line %d, though the run went on to turn %d", len(entries), lastLoggedTurn)
	}
	return nil
}

// LastResult returns the result that an intact journal ends with, or else nil. It decodes only that line, so listing is quick.
func (s Store) LastResult(id string) *state.Result {
	content, err := os.ReadFile(s.journalPath(id))
	if err != nil || !bytes.HasSuffix(content, []byte("}\n")) {
		return nil
	}
	start := bytes.LastIndexByte(content[:len(content)-1], '\n') + 1
	_, intact := checkSeal(content[start:], crc32.ChecksumIEEE(content[:start]))
	var entry state.Entry
	if !intact || entry.UnmarshalJSON(content[start:]) != nil {
		return nil
	}
	result, ok := entry.Event.(*state.Result)
	if !ok || result.Turns < s.lastLoggedTurn(id) {
		return nil
	}
	return result
}
