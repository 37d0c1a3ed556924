package secret

import (
	"bytes"
	"io"
	"sync"
	"unicode"
	"unicode/utf8"
)

// scanner masks a text that arrives in pieces.
type scanner struct {
	mask   *Mask
	last   byte // the byte before the next piece
	hidden int  // how much of the next piece lies inside a secret already masked
}

// scan writes text to out, masked, and returns how much of it was decided.
// Secrets that overlap become one placeholder, so no part of either shows.
func (s *scanner) scan(out *bytes.Buffer, text []byte, final bool) int {
	done, at := s.hidden, 0
	for ; at < len(text); at++ {
		if at+1 < len(text) && !s.mask.starts[pair(text[at], text[at+1])] {
			continue
		}
		length, undecided := s.mask.match(s.before(text, at), text[at:])
		if undecided && !final {
			break
		}
		if length == 0 {
			continue
		}
		if at >= done {
			out.Write(text[done:at])
			out.WriteString(Placeholder)
		}
		done = max(done, at+length)
	}
	out.Write(text[min(done, at):at])
	s.last, s.hidden = s.before(text, at), max(done-at, 0)
	return at
}

func (s *scanner) before(text []byte, at int) byte {
	if at == 0 {
		return s.last
	}
	return text[at-1]
}

// match gives the length of the longest secret that text starts with, and
// whether more text could change that.
func (m *Mask) match(before byte, text []byte) (length int, undecided bool) {
	for _, secret := range m.byFirst[text[0]] {
		mustStandAlone := len(secret) < distinctiveLength
		if mustStandAlone && isAlphanumeric(before) {
			continue
		}
		if len(text) < len(secret) {
			undecided = undecided || bytes.HasPrefix(secret, text)
			continue
		}
		if !bytes.HasPrefix(text, secret) {
			continue
		}
		switch {
		case !mustStandAlone:
			length = max(length, len(secret))
		case len(text) == len(secret): // the next piece may go on with the word
			length, undecided = len(secret), true
		case !isAlphanumeric(text[len(secret)]):
			length = max(length, len(secret))
		}
	}
	return length, undecided
}

func isAlphanumeric(b byte) bool {
	r := rune(b)
	return r < utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Digit)
}

// writer masks a stream. It holds back the bytes that the scanner has not decided on.
type writer struct {
	mu      sync.Mutex
	to      io.Writer
	scanner scanner
	held    []byte
	out     bytes.Buffer
}

func (w *writer) Write(p []byte) (int, error) {
	if w.scanner.mask == nil {
		return w.to.Write(p)
	}
	if err := w.flush(p, false); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *writer) Close() error { return w.flush(nil, true) }

func (w *writer) flush(p []byte, final bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held = append(w.held, p...)
	w.out.Reset()
	decided := w.scanner.scan(&w.out, w.held, final)
	w.held = append(w.held[:0], w.held[decided:]...)
	_, err := w.out.WriteTo(w.to)
	return err
}
