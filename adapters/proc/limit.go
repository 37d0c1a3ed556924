package proc

import (
	"bytes"
	"io"
	"sync"
)

// No real program comes near these, and one that passes them would fill the disk or the memory.
const (
	maxOutput = 1 << 30
	maxLine   = 128 << 20
)

// flood records that a child's output has passed a limit. Its channel closes once the reason is set.
type flood struct {
	once   sync.Once
	seen   chan struct{}
	reason string
}

func (f *flood) report(reason string) {
	f.once.Do(func() {
		f.reason = reason
		close(f.seen)
	})
}

// limitWriter counts one stream, and passes nothing on after a limit.
type limitWriter struct {
	to          io.Writer
	flood       *flood
	total, line int
}

func (w *limitWriter) Write(data []byte) (int, error) {
	w.total += len(data)
	if end := bytes.LastIndexByte(data, '\n'); end >= 0 && w.line <= maxLine {
		w.line = len(data) - end - 1
	} else {
		w.line += len(data)
	}
	switch {
	case w.line > maxLine:
		w.flood.report("a line of its output passed the limit of 128 MiB")
	case w.total > maxOutput:
		w.flood.report("its output passed the limit of 1 GiB")
	default:
		return w.to.Write(data)
	}
	return len(data), nil
}
