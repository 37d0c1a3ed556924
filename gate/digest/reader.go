// Package digest reads what a test runner, compiler or linter printed and says
// what it comes to: an outcome, the tests by name, a short text and a fingerprint.
//
// Output is cut into lines and offered to one parser for each format. A parser
// that is inside its runner's output holds the floor, so what a test prints is
// not taken for another runner's results. Lines that no parser wants go to the
// generic reader.
package digest

import (
	"slices"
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

	streams  []*stream // the command's own, then those of its tasks
	labelled map[string]*stream
	tasks    bool // a workspace tool has announced them
	generic  generic
	printed  printed
	tallies  []*tally

	// explained counts the failures that a stand-in passed over and that the output
	// names. passedOverAt is how many lines had come at the last of them.
	explained, passedOverAt int
	// closedLast holds the tools that failed after that.
	closedLast []*tally
	// alarmAfterEnd is set when a line has spoken of failure since the last that a parser took.
	alarmAfterEnd bool
}

// New returns a Reader for a command that ran in the folder root, "" if unknown.
// Paths below root become relative.
func New(root string) *Reader {
	r := &Reader{labelled: map[string]*stream{}}
	if root = strings.TrimRight(root, "/"); strings.HasPrefix(root, "/") {
		r.root = root + "/"
	}
	r.streams = []*stream{newStream(r.root)}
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
	isReport := len(r.partial) <= maxPrinted && startsWith(string(r.partial[:min(len(r.partial), 16)]), jestReportStart, eslintReportStart)
	if len(r.partial) > 2*maxLine && !isReport {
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
	// Nor has one that only counts.
	if r.generic.plain > maxRepeats && r.streams[0].holder == nil && digits(raw) == len(raw) {
		r.generic.recent.add(raw)
		return
	}
	r.gather(raw)
	s, text := r.route(clean(raw, r.root))
	if text == passedOverLine {
		r.passOver(s)
		return
	}
	l := newLine(text)
	if s.parse(l) {
		r.alarmAfterEnd = false
	} else {
		r.generic.read(l)
		r.alarmAfterEnd = r.alarmAfterEnd || wordsIn(l.text)&alarming != 0 && !isChatter(l.text)
	}
	s.recent.add(l.text)
	r.generic.recent.add(l.text)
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
	for _, s := range r.streams {
		r.closedLast = append(r.closedLast, r.closeStream(s)...)
	}
}

// closeStream ends a stream's parsers, and returns the tallies of those that saw failures.
func (r *Reader) closeStream(s *stream) (failing []*tally) {
	for _, p := range s.parsers {
		t := p.end()
		if t.runner == "" {
			continue
		}
		r.tallyOf(t.runner, t.static).take(t, "")
		if len(t.failures) > 0 {
			failing = append(failing, t)
		}
	}
	s.parsers, s.holder = nil, nil
	return failing
}

// passOver ends the output of a runner that failed, after which the command goes on.
func (r *Reader) passOver(s *stream) {
	if len(r.closeStream(s)) > 0 {
		r.explained++
	}
	s.parsers, r.passedOverAt = parsers(r.root, &s.recent), r.generic.recent.count
}

// tallyOf returns what a tool's text came to, which is nothing if it was not recognised.
func (r *Reader) tallyOf(runner string, static bool) *tally {
	if i := slices.IndexFunc(r.tallies, func(t *tally) bool { return t.runner == runner && t.static == static }); i >= 0 {
		return r.tallies[i]
	}
	r.tallies = append(r.tallies, &tally{runner: runner, static: static})
	return r.tallies[len(r.tallies)-1]
}
