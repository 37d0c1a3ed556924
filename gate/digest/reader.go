// Package digest reads what a test runner, compiler or linter printed and says
// what it comes to: an outcome, the tests by name, a short text and a fingerprint.
//
// A Reader cuts output into lines and offers each to the parsers of the tools in runners.go.
// Lines that no parser takes go to the generic reader, which goes by common shapes and keywords.
// A Suite has a test command name its tests, and runs it again if it ended before the last one.
package digest

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
	"loopgate/state"
)

// Reader digests a stream of output in bounded memory. It is not safe for concurrent use.
type Reader struct {
	root     string
	partial  []byte // the line that is not complete yet
	lastLine string
	repeats  int // of lastLine, in a row

	router  router
	generic generic
	printed printedReports
	tallies result.Tallies

	// In a rerun, a wrapper masks the failure of each runner so that the command goes on.
	maskedExplained int             // how many masked failures the output names
	lastMaskedAt    int             // how many lines had come at the last masked failure
	failedUnmasked  []*result.Tally // the tools that failed after that

	// errorAfterRunner is set when a line has spoken of failure since the last that a parser took.
	errorAfterRunner bool
}

// New returns a Reader for a command that ran in the folder root, "" if unknown.
// Paths below root become relative.
func New(root string) *Reader {
	r := &Reader{}
	if folder := strings.TrimRight(root, "/"); strings.HasPrefix(folder, "/") {
		r.root = folder + "/"
	}
	r.router = newRouter(r.root)
	return r
}

// Write takes the next bytes of stdout and stderr, merged. It never fails.
func (r *Reader) Write(p []byte) (int, error) {
	// Lines are slices of one string for each piece. Pieces are small, so that a remembered line keeps little alive.
	const piece = 32 << 10
	for start := 0; start < len(p); start += piece {
		r.splitLines(string(p[start:min(start+piece, len(p))]))
	}
	return len(p), nil
}

// Finish ends the stream and digests it, given the command's exit status.
func (r *Reader) Finish(exit int) state.Digest {
	r.close()
	all, tested := r.combine(exit)
	return digestOf(all, outcomeOf(all, exit, tested), exit)
}

func (r *Reader) splitLines(text string) {
	for {
		end := strings.IndexByte(text, '\n')
		if end < 0 {
			r.appendPartial(text)
			return
		}
		if len(r.partial) > 0 {
			r.appendPartial(text[:end])
			r.flushPartial()
		} else {
			r.readLine(text[:end])
		}
		text = text[end+1:]
	}
}

// appendPartial keeps only both ends of a very long line, unless it is a report.
func (r *Reader) appendPartial(text string) {
	r.partial = append(r.partial, text...)
	if len(r.partial) > 2*scan.MaxLine && !isOneLineReport(r.partial) {
		r.partial = append(r.partial[:scan.MaxLine], r.partial[len(r.partial)-scan.MaxLine:]...)
	}
}

func (r *Reader) flushPartial() {
	r.readLine(string(r.partial))
	r.partial = r.partial[:0]
}

// floodLines is how many useless lines must come in a row before more of them are skipped.
const floodLines = 1000

func (r *Reader) readLine(raw string) {
	if r.isStuck(raw) {
		return
	}
	if r.isCounting(raw) {
		r.generic.history.Add(raw)
		return
	}
	r.printed.read(raw, r.root)
	s, text := r.router.route(scan.Clean(raw, r.root))
	if text == runners.MaskedLine {
		r.endMaskedRunner(s)
		return
	}
	l := scan.NewLine(text)
	if s.parse(l) {
		r.errorAfterRunner = false
	} else {
		r.generic.read(l)
		if !r.errorAfterRunner {
			r.errorAfterRunner = scan.KeywordSignals(l.Text).HasError() && !isNoise(l.Text)
		}
	}
	s.history.Add(l.Text)
	r.generic.history.Add(l.Text)
}

// isStuck counts repeats, and reports whether the program only prints the same line over and over.
func (r *Reader) isStuck(raw string) bool {
	if raw != r.lastLine {
		r.lastLine, r.repeats = raw, 0
		return false
	}
	r.repeats++
	return r.repeats > floodLines
}

// isCounting reports whether raw is one more bare number in a flood of ordinary lines.
func (r *Reader) isCounting(raw string) bool {
	return r.generic.ordinaryLines > floodLines && r.router.main().holder == nil && scan.Digits(raw) == len(raw)
}

// close ends the output, and gathers the tallies of the parsers that recognised their tool.
func (r *Reader) close() {
	if len(r.partial) > 0 {
		r.flushPartial()
	}
	for _, s := range r.router.streams {
		r.failedUnmasked = append(r.failedUnmasked, r.closeStream(s)...)
	}
}

// closeStream ends a stream's parsers, and returns the tallies of those that saw failures.
func (r *Reader) closeStream(s *stream) (failed []*result.Tally) {
	for _, t := range s.end() {
		r.tallies.Of(t.Runner, t.Static).Merge(t, "")
		if t.HasFailures() {
			failed = append(failed, t)
		}
	}
	return failed
}

// endMaskedRunner ends the output of a runner that failed, after which the command goes on.
func (r *Reader) endMaskedRunner(s *stream) {
	if len(r.closeStream(s)) > 0 {
		r.maskedExplained++
	}
	s.startParsers(r.root)
	r.lastMaskedAt = r.generic.history.Count()
}
