package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"sync"
	"time"

	"loopgate/state"
)

// flushDelay is how long output may wait in memory, where a reader of the file cannot see it.
const flushDelay = 200 * time.Millisecond

// Log is a turn's output on disk, one JSON object a line.
type Log struct {
	mu      sync.Mutex
	file    *os.File
	buffer  *bufio.Writer
	encoder *json.Encoder
	flush   *time.Timer
}

// CreateLog starts a log, and its folder if need be.
func CreateLog(path string) (*Log, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	log := &Log{file: file, buffer: bufio.NewWriterSize(file, 64<<10)}
	log.encoder = json.NewEncoder(log.buffer)
	log.encoder.SetEscapeHTML(false)
	return log, nil
}

// Add writes one item. Close reports whether any write failed.
func (l *Log) Add(item state.Output) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.encoder.Encode(&item)
	if l.flush == nil {
		l.flush = time.AfterFunc(flushDelay, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.flush, _ = nil, l.buffer.Flush()
		})
	}
}

// Close writes what is left.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return errors.Join(l.buffer.Flush(), l.file.Close())
}

// Outputs reads a turn's log as far as it can be read.
func Outputs(path string) iter.Seq[state.Output] {
	return func(yield func(state.Output) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		decoder := json.NewDecoder(file)
		for {
			var item state.Output
			if decoder.Decode(&item) != nil || !yield(item) {
				return
			}
		}
	}
}
