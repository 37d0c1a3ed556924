package rust

import (
	"path"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// parser reads cargo's own lines, and between them those of each test binary.
type parser struct {
	result.Tally
	target    string
	inBinary  bool
	inReports bool   // past the results, where captured output is shown
	pending   string // the test whose result has not come yet
	aborted   bool   // a test binary ended before its totals

	reports     map[string]*result.Failure
	current     *result.Failure
	panicked    bool // current's panic has been read
	inBacktrace bool
}

func (p *parser) Read(l scan.Line) runners.Use {
	var use runners.Use
	if p.inBinary {
		use = p.readBinary(l)
	} else {
		use = p.readCargo(l.Text)
	}
	if p.target == "" && use == runners.Held {
		return runners.Unread // any script may say "running 3 tests"
	}
	return use
}

// readCargo reads the lines before and after each test binary.
func (p *parser) readCargo(text string) runners.Use {
	switch {
	case beginsBinary(text):
		p.inBinary, p.inReports = true, false
		p.reports, p.current = map[string]*result.Failure{}, nil
		if p.target != "" {
			p.Runner = runnerName
		}
		return runners.Held
	case scan.StartsWith(text, "Running ") && strings.Contains(text, "/deps/"):
		binary := path.Base(strings.TrimSuffix(text, ")"))
		p.target = result.Join(binary[:max(0, strings.LastIndexByte(binary, '-'))])
	case scan.StartsWith(text, "Doc-tests "):
		p.target = result.Join(text[len("Doc-tests "):])
	case p.Runner == "":
		return runners.Unread
	case scan.StartsWith(text, "error: test failed, to rerun"):
		p.CutShort = true
	case scan.StartsWith(text, "error: ") && strings.HasSuffix(text, " failed:"):
		p.CutShort = p.aborted // --no-fail-fast ran every target
	default:
		return runners.Unread
	}
	return runners.Taken
}

// beginsBinary reports whether text is a line such as "running 3 tests".
func beginsBinary(text string) bool {
	count, found := strings.CutPrefix(text, "running ")
	return found && len(count) < 16 && scan.IsNumbered(count, " test")
}

func (p *parser) readBinary(l scan.Line) runners.Use {
	switch {
	case scan.StartsWith(l.Full, "test result: "):
		p.readTotals(l.Full)
		return runners.Taken
	case l.Full == "failures:", l.Full == "successes:":
		p.inReports, p.current = true, nil
	case p.inReports && scan.StartsWith(l.Full, "---- "):
		p.openReport(strings.TrimSuffix(l.Full[len("---- "):], " stdout ----"))
	case !p.inReports && p.readProgress(l.Full):
		if strings.Contains(l.Full, " ... error: test failed") { // the test never ended its line
			p.recordAbort()
			return runners.Taken
		}
	case scan.StartsWith(l.Full, "thread '"):
		p.readPanic(l.Full)
	case scan.StartsWith(l.Full, "error: test failed", "error: doctest failed"):
		p.recordAbort()
		return runners.Taken
	case p.current != nil:
		p.readDetail(l.Text)
	}
	return runners.Held
}

// nameOf turns a path of modules, or a doctest's "src/lib.rs - item (line 3)", into a name.
func (p *parser) nameOf(test string) string {
	if before, _, isDoc := strings.Cut(test, "(line "); isDoc {
		file, item, _ := strings.Cut(before, " - ")
		return result.Join(p.target, file, result.Separate(strings.TrimSpace(item), "::"))
	}
	return result.Join(p.target, result.Separate(test, "::"))
}

// readProgress reads "test name ... ok", whose result may come on a later line, and reports whether text is either part.
func (p *parser) readProgress(text string) bool {
	status := text
	if rest, found := strings.CutPrefix(text, "test "); found && strings.Contains(rest, " ...") {
		test, after, _ := strings.Cut(rest, " ...")
		for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
			test = strings.TrimSuffix(test, mode)
		}
		p.pending, status = scan.Clip(test, result.MaxName), strings.TrimSpace(after)
	} else if test, found := strings.CutSuffix(text, " --- FAILED"); found {
		p.pending, status = scan.Clip(test, result.MaxName), "FAILED"
	}
	switch {
	case p.pending == "":
		return false
	case status == "ok":
		p.Passed.Add(p.nameOf(p.pending))
		delete(p.reports, p.pending)
	case scan.StartsWith(status, "ignored"):
		p.Skipped.Add(p.nameOf(p.pending))
	case status == "FAILED":
		p.Add(p.reportOf(p.pending))
	default:
		return status != text
	}
	p.pending, p.current = "", nil
	return true
}

// reportOf returns a test's report, which with --nocapture begins before its result.
func (p *parser) reportOf(test string) *result.Failure {
	f := p.reports[test]
	if f == nil {
		f = &result.Failure{Name: p.nameOf(test), Title: scan.Clip(test, result.MaxName), Test: true}
		if len(p.reports) < result.MaxFailures {
			p.reports[f.Title] = f
		}
	}
	return f
}

func (p *parser) openReport(test string) {
	p.current = p.reportOf(test)
	p.panicked, p.inBacktrace = false, false
}

func (p *parser) readPanic(text string) {
	thread, rest, whole := strings.Cut(text[len("thread '"):], "'")
	if !whole {
		return // another thread printed into the middle of the line
	}
	if !p.inReports {
		p.openReport(thread)
	}
	if p.current == nil {
		return
	}
	if !p.panicked {
		p.current.ClearMessage() // the test only printed what came before
	}
	p.panicked, p.inBacktrace = true, false
	if _, where, found := strings.Cut(rest, "panicked at "); found && strings.HasSuffix(where, ":") {
		p.current.AddFrame("at " + where)
	} else {
		p.current.AddLine(rest[strings.IndexByte(rest, ')')+1:])
	}
}

func (p *parser) readDetail(text string) {
	switch {
	case text == "stack backtrace:", text == "Stack backtrace:":
		p.inBacktrace = true
	case p.inBacktrace:
		p.current.AddFrame(text)
	case !scan.StartsWith(text, "note: run with `RUST_BACKTRACE", "Test executable failed", "stderr:"):
		p.current.Read(text)
	}
}

func (p *parser) readTotals(text string) {
	p.Runner = runnerName
	p.inBinary, p.pending = false, ""
	passed := scan.CountBefore(text, "passed")
	if passed+scan.CountBefore(text, "measured") > 0 {
		p.UnnamedPassed = true
	}
	p.Passed.AtLeast(passed)
	p.Skipped.AtLeast(scan.CountBefore(text, "ignored"))
	p.Filtered += scan.CountBefore(text, "filtered out")
	p.EnsureFailure(scan.CountBefore(text, "failed"), scan.Before(text, "; finished"))
}

// recordAbort records a test binary that ended before its totals.
func (p *parser) recordAbort() {
	p.inBinary, p.CutShort, p.aborted = false, true, true
	// A test's name comes before its result only when they run one at a time.
	p.Crashers = append(p.Crashers, result.Crasher{Runner: runnerName, Test: p.pending})
	switch {
	case p.pending != "":
		p.Add(p.reportOf(p.pending)).AddLine(result.NeverEnded)
	case p.current != nil && !p.inReports:
		p.Add(p.current)
	default:
		p.AddUnfinished()
	}
	p.pending = ""
}

func (p *parser) End() *result.Tally {
	if p.inBinary {
		p.recordAbort()
	}
	return &p.Tally
}
