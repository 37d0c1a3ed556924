package result

import (
	"slices"
	"strings"

	"loopgate/gate/digest/scan"
)

// MaxDetail is how many bytes of a line of a message are shown.
const MaxDetail = 300

const (
	maxDetails      = 24
	maxBriefDetails = 3
	// maxValue is how many bytes of a line are kept. Two values may differ anywhere, so it is more than is shown.
	maxValue = 2000
)

// Failure is a failed test, a finding, or something that could not run.
type Failure struct {
	Name  string
	Title string // the name as the runner printed it, if that differs

	Test   bool
	Broken bool // it could not run, as when it did not compile
	Vague  bool // the runner did not say what went wrong
	Parent bool // it failed only because a test inside it did
	// Untitled is set when the name is a line of the message, which then needs no heading.
	Untitled bool
	// Interrupted is set when the runner's crash ended it. Another test may have caused the crash.
	Interrupted bool
	// Brief is set when there are so many failures that this one keeps only a few lines.
	Brief bool

	Places  []scan.Place // the innermost frame of the project, then one in a test
	Details []Detail

	messageHash  uint64 // the sum over every line added, kept or not, so that their order does not count
	justKept     bool   // the last line read is the last of Details
	openBrackets int    // how many the last of Details leaves open
}

// Detail is a line of a failure's message.
type Detail struct {
	Text    string
	Signals scan.Signals
}

// Read takes a line of a failure's report. A stack frame gives a place,
// quoted source and decoration are dropped, and the rest is the message.
func (f *Failure) Read(text string) {
	switch {
	case scan.IsDecoration(text), scan.IsQuotedSource(text):
		f.justKept = false
	case scan.IsFrame(text):
		f.AddFrame(text)
	default:
		f.AddLine(text)
	}
}

// AddLine adds a line to the message.
func (f *Failure) AddLine(text string) {
	if text != "" {
		f.AddDetail(text, scan.SignalsOf(text))
	}
}

// AddDetail is AddLine for a line whose signals are known.
func (f *Failure) AddDetail(text string, signals scan.Signals) {
	f.messageHash += scan.StableHash(text)
	if !f.joinToLast(text, signals) {
		f.keep(text, signals)
	}
}

// AddContext adds a line that is shown but stays out of the fingerprint.
func (f *Failure) AddContext(text string) { f.keep(text, 0) }

// ContinueLine adds text to the end of the message's last line.
func (f *Failure) ContinueLine(text string) {
	f.messageHash += scan.StableHash(text)
	f.extendLast(text)
}

// ClearMessage forgets the lines added so far.
func (f *Failure) ClearMessage() { f.Details, f.messageHash = nil, 0 }

// joinToLast puts a value that is printed over several lines on one, with its label. It reports whether it did.
func (f *Failure) joinToLast(text string, signals scan.Signals) bool {
	if f.Brief || len(f.Details) == 0 {
		return false
	}
	if scan.IsDiffLine(text) {
		return f.joinDiffLine(text)
	}
	if !f.followsLabel(signals) && !f.isInsideBrackets(text, signals) {
		return false
	}
	f.extendLast(text)
	f.openBrackets += bracketChange(text)
	return true
}

// joinDiffLine joins the lines of one side of a long diff, which must leave room for the other side.
func (f *Failure) joinDiffLine(text string) bool {
	last := f.Details[len(f.Details)-1].Text
	if len(f.Details) <= maxDetails/2 || !scan.StartsWith(last, text[:1]) {
		return false
	}
	if len(last) <= MaxDetail && diffLegend.Match(last) {
		return false
	}
	f.extendLast(strings.TrimSpace(text[1:]))
	return true
}

// followsLabel reports whether a line is the value below a bare label such as "expected:".
func (f *Failure) followsLabel(signals scan.Signals) bool {
	if !f.justKept || signals != 0 {
		return false
	}
	last := f.Details[len(f.Details)-1]
	return last.Signals.HasValues() && scan.EndsWith(last.Text, ":") && labelledValue.Match(last.Text+" ")
}

// isInsideBrackets reports whether a line is an item of a value whose bracket is still open.
func (f *Failure) isInsideBrackets(text string, signals scan.Signals) bool {
	if f.openBrackets <= 0 {
		return false
	}
	return signals == 0 || scan.EndsWith(text, ",")
}

func (f *Failure) extendLast(text string) {
	if last := len(f.Details) - 1; last >= 0 && len(f.Details[last].Text) < maxValue {
		f.Details[last].Text += " " + scan.Clip(text, maxValue)
	}
	f.justKept = false
}

// bracketChange is 1 for a line that opens a bracket, and -1 for one that closes it.
func bracketChange(text string) (n int) {
	if scan.EndsWith(text, "{", "[", "(") && !scan.IsDiffLine(text) {
		n++
	}
	if scan.StartsWith(text, "}", "]", ")") {
		n--
	}
	return n
}

// keep stores a line. When there is no room, the oldest of the least useful lines is dropped,
// since logs come before the assertion. The first lines and lines with values are never dropped.
func (f *Failure) keep(text string, signals scan.Signals) {
	room, firstLines, length := maxDetails, 2, maxValue
	if f.Brief {
		room, firstLines, length = maxBriefDetails, 1, MaxDetail
	}
	f.openBrackets = 0
	if len(f.Details) >= room {
		least := firstLines
		for i := firstLines; i < len(f.Details); i++ {
			if f.Details[i].Signals < f.Details[least].Signals {
				least = i
			}
		}
		if f.Details[least].Signals > min(signals, scan.SignalError) {
			return
		}
		f.Details = slices.Delete(f.Details, least, least+1)
	}
	f.Details = append(f.Details, Detail{Text: scan.Clip(text, length), Signals: signals})
	f.justKept, f.openBrackets = true, bracketChange(text)
}

// dropQuotedSource takes back the line just read, which the caret below it shows to be source code.
func (f *Failure) dropQuotedSource() {
	last := len(f.Details) - 1
	if !f.justKept || last < 0 || scan.IsDiffLine(f.Details[last].Text) {
		return
	}
	f.messageHash -= scan.StableHash(f.Details[last].Text)
	f.Details = f.Details[:last]
	f.justKept, f.openBrackets = false, 0
}

// Signals returns those of all the kept lines together.
func (f *Failure) Signals() (all scan.Signals) {
	for _, d := range f.Details {
		all |= d.Signals
	}
	return all
}

// HasMessage reports whether any line of a message is kept.
func (f *Failure) HasMessage() bool { return len(f.Details) > 0 }

// AddFrame records the place that a line of a stack trace names. The trace lists the innermost frame first.
func (f *Failure) AddFrame(text string) {
	if len(f.Places) > 1 {
		return
	}
	if at, found := scan.FindPlace(text); found && !scan.IsLibraryFrame(text) {
		f.AddPlace(at)
	}
}

// AddInnerFrame is AddFrame for a trace that lists the outermost frame first, as Python's does.
func (f *Failure) AddInnerFrame(text string) {
	inner, found := scan.FindPlace(text)
	if !found || scan.IsLibraryFrame(text) {
		return
	}
	outer := f.Places
	f.Places = nil
	f.AddPlace(inner)
	for _, at := range outer {
		f.AddPlace(at)
	}
}

// AddPlace keeps the first place that it is given, and then the first in another file that is a test.
func (f *Failure) AddPlace(at scan.Place) {
	isCallingTest := len(f.Places) == 1 && at.File != f.Places[0].File && at.InTest()
	if len(f.Places) == 0 || isCallingTest {
		f.Places = append(f.Places, scan.Place{File: scan.Clip(at.File, MaxDetail), Line: at.Line})
	}
}

// Place is where the failure happened: a frame, or else a place that its message names.
func (f *Failure) Place() scan.Place {
	if len(f.Places) > 0 {
		return f.Places[0]
	}
	var last scan.Place
	for _, d := range f.Details {
		at, found := scan.FindPlace(d.Text)
		if !found || scan.IsLibraryFrame(at.File) {
			continue
		}
		if d.Signals != 0 {
			return at
		}
		last = at
	}
	return last
}

// Merge adds the message and the places of other.
func (f *Failure) Merge(other *Failure) {
	f.messageHash += other.messageHash
	for _, d := range other.Details {
		f.keep(d.Text, d.Signals)
	}
	for _, at := range other.Places {
		f.AddPlace(at)
	}
}

func (f *Failure) makeBrief() {
	f.Brief = true
	f.Details = mostUseful(f.Details, maxBriefDetails)
}

// Hash is the failure's part of a fingerprint.
func (f *Failure) Hash() uint64 { return scan.Mix(scan.StableHash(f.Name) + scan.Mix(f.messageHash)) }
