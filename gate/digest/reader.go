// Package digest reads what a test runner, compiler or linter printed and says
// what it comes to: an outcome, the tests by name, a short text and a fingerprint.
//
// Output is cut into lines and offered to one parser for each format. A parser
// that is inside its runner's output holds the floor, so what a test prints is
// not taken for another runner's results. Lines that no parser wants go to the
// generic reader.
package digest

import (
	"strings"

	"loopgate/state"
)

// use is what a parser did with a line.
type use int

const (
	unread use = iota // not this parser's line
	taken             // read
	held              // read, and the next line is offered to this parser first
)

// parser reads one format into a tally.
type parser interface {
	read(l line) use
	// end is called once, after the last line.
	end() *tally
}

// Reader digests a stream of output in bounded memory. It is not safe for concurrent use.
type Reader struct {
	root     string
	partial  []byte
	repeated string
	repeats  int
	recent   recent
	parsers  []parser
	holder   parser
	generic  generic
	tallies  []*tally
}

// New returns a Reader for a command that ran in the folder root, "" if unknown.
// Paths below root become relative.
func New(root string) *Reader {
	r := &Reader{}
	if root = strings.TrimRight(root, "/"); strings.HasPrefix(root, "/") {
		r.root = root + "/"
	}
	r.generic.recent = &r.recent
	r.parsers = parsers(r.root, &r.recent)
	return r
}

// Write takes the next bytes of stdout and stderr, merged. It never fails.
func (r *Reader) Write(p []byte) (int, error) {
	// Lines are slices of one string for each piece, which is small so that a
	// remembered line keeps little alive.
	const piece = 32 << 10
	for start := 0; start < len(p); start += piece {
		r.split(string(p[start:min(start+piece, len(p))]))
	}
	return len(p), nil
}

func (r *Reader) split(text string) {
	for {
		end := strings.IndexByte(text, '\n')
		if end < 0 {
			r.hold(text)
			return
		}
		if len(r.partial) > 0 {
			r.hold(text[:end])
			r.flush()
		} else {
			r.offer(text[:end])
		}
		text = text[end+1:]
	}
}

// hold keeps both ends of a line that is not complete yet.
func (r *Reader) hold(text string) {
	r.partial = append(r.partial, text...)
	if len(r.partial) > 2*maxLine {
		r.partial = append(r.partial[:maxLine], r.partial[len(r.partial)-maxLine:]...)
	}
}

func (r *Reader) flush() {
	r.offer(string(r.partial))
	r.partial = r.partial[:0]
}

func (r *Reader) offer(raw string) {
	// A program stuck in a loop has nothing more to say.
	const maxRepeats = 1000
	if raw != r.repeated {
		r.repeated, r.repeats = raw, 0
	} else if r.repeats++; r.repeats > maxRepeats {
		return
	}
	l := newLine(clean(raw, r.root))
	if !r.parse(l) {
		r.generic.read(l)
	}
	r.recent.add(l.text)
}

func (r *Reader) parse(l line) bool {
	first := r.holder
	r.holder = nil
	if first != nil && r.try(first, l) {
		return true
	}
	if l.text == "" {
		return false
	}
	for _, p := range r.parsers {
		if p != first && r.try(p, l) {
			return true
		}
	}
	return false
}

func (r *Reader) try(p parser, l line) bool {
	result := p.read(l)
	if result == held {
		r.holder = p
	}
	return result != unread
}

// Finish ends the stream and digests it, given the command's exit status.
func (r *Reader) Finish(exit int) state.Digest {
	r.close()
	return r.judge(exit)
}

// close gathers the tallies of the parsers that recognised their tool.
func (r *Reader) close() {
	if len(r.partial) > 0 {
		r.flush()
	}
	for _, p := range r.parsers {
		if t := p.end(); t.runner != "" {
			r.tallies = append(r.tallies, t)
		}
	}
	r.parsers, r.holder = nil, nil
}
