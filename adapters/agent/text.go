package agent

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"loopgate/state"
)

// textWriter emits what is written as prose, at once, but never half a character.
type textWriter struct {
	emit func(state.Output)
	held []byte
}

func (w *textWriter) Write(data []byte) (int, error) {
	w.held = append(w.held, data...)
	whole := len(w.held)
	for i := whole - 1; i >= 0 && i > len(w.held)-utf8.UTFMax; i-- {
		if !utf8.FullRune(w.held[i:]) {
			whole = i
		}
	}
	w.release(whole)
	return len(data), nil
}

func (w *textWriter) flush() { w.release(len(w.held)) }

func (w *textWriter) release(n int) {
	if n > 0 {
		w.emit(state.Output{Kind: state.OutputText, Text: string(w.held[:n])})
		w.held = w.held[:copy(w.held, w.held[n:])]
	}
}

// lineWriter passes on each line that is not blank, whatever its length.
type lineWriter struct {
	each    func(line string)
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.partial = append(w.partial, piece...)
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if line := bytes.TrimSpace(w.partial); len(line) > 0 {
		w.each(string(line))
	}
	w.partial = w.partial[:0]
}

// oneLine makes outside text fit in a message.
func oneLine(text string) string {
	return clip(strings.Join(strings.Fields(text), " "), 300)
}

// clip cuts text at a number of bytes.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
