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

// flood is closed, with its reason set, once a child's output has passed a limit.
type flood struct {
	once   sync.Once
	seen   chan struct{}
	reason string
}

// meter counts one stream, and passes nothing on after a limit.
type meter struct {
	to          io.Writer
	flood       *flood
	total, line int
}

func (m *meter) Write(data []byte) (int, error) {
	m.total += len(data)
	if end := bytes.LastIndexByte(data, '\n'); end >= 0 && m.line <= maxLine {
		m.line = len(data) - end - 1
	} else {
		m.line += len(data)
	}
	reason := "its output passed the limit of 1 GiB"
	if m.line > maxLine {
		reason = "a line of its output passed the limit of 128 MiB"
	} else if m.total <= maxOutput {
		return m.to.Write(data)
	}
	m.flood.once.Do(func() {
		m.flood.reason = reason
		close(m.flood.seen)
	})
	return len(data), nil
}
