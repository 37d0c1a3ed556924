package digest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// maxPrinted is how many bytes of reports are read from the output itself.
const maxPrinted = 4 << 20

// The JSON of Jest, Vitest and ESLint is one long line.
const (
	jestReportStart   = `{"num`
	eslintReportStart = `[{"filePath":`
)

// reportFormat is a machine-readable report that a runner prints in place of its text.
type reportFormat struct {
	opens, closes string // how its first and last lines start
	before        string // what the lines above the first one held
	decode        func(r *Reader, text string, t *tally) error
}

var reportFormats = []reportFormat{
	{"<testsuites", "</testsuites>", "", (*Reader).printedJUnit},
	{"<testsuite ", "</testsuite>", "", (*Reader).printedJUnit},
	{jestReportStart, jestReportStart, "", (*Reader).printedJest},
	{`  "stats": {`, "}", "{", (*Reader).printedMocha},
	{eslintReportStart, eslintReportStart, "", (*Reader).printedESLint},
	{`    "cell": `, "]", "[{", (*Reader).printedRuff},
}

// opensReport holds the first bytes of the formats above.
var opensReport = [256]bool{'<': true, '{': true, '[': true, ' ': true}

// printed gathers such reports. Their lines go to the parsers too, so a report
// that cannot be decoded is still read as text.
type printed struct {
	tally
	format *reportFormat // of the report being gathered
	text   strings.Builder
	size   int // of all reports so far
}

func (r *Reader) gather(raw string) {
	p := &r.printed
	if p.size > maxPrinted || p.format == nil && (raw == "" || !opensReport[raw[0]]) {
		return
	}
	if p.format == nil {
		i := slices.IndexFunc(reportFormats, func(f reportFormat) bool { return startsWith(raw, f.opens) })
		if i < 0 {
			return
		}
		p.format = &reportFormats[i]
		p.text.WriteString(p.format.before)
	}
	p.text.WriteString(raw + "\n")
	p.size += len(raw) + 1
	switch found := (&tally{}); {
	case p.size > maxPrinted:
		p.tally = tally{} // some of the reports would pass for all of them
	case !startsWith(raw, p.format.closes):
		return
	case p.format.decode(r, p.text.String(), found) == nil && found.passed.count+found.skipped.count+len(found.failures) > 0:
		p.runner = unlisted
		p.take(found, "")
	}
	p.format = nil
	p.text.Reset()
}

func (r *Reader) printedJUnit(text string, t *tally) error {
	return r.readJUnitXML(strings.NewReader(text), t)
}

func (r *Reader) printedJest(text string, t *tally) error {
	var report nodeReport
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		return err
	}
	r.recordNode(report, t)
	for _, file := range report.TestResults {
		if file.Message != "" && len(file.AssertionResults) == 0 {
			r.noteAll(t.breakage(portable(r.below(file.Name))), file.Message)
		}
	}
	return nil
}

func (r *Reader) printedMocha(text string, t *tally) error {
	var report struct {
		Passes, Pending, Failures []struct {
			FullTitle string
			Err       struct{ Stack, Message string }
		}
	}
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&report); err != nil {
		return err
	}
	for _, test := range report.Passes {
		t.passed.add(test.FullTitle)
	}
	for _, test := range report.Pending {
		t.skipped.add(test.FullTitle)
	}
	for _, test := range report.Failures {
		f := t.fail("", test.FullTitle)
		f.broken = strings.Contains(test.FullTitle, `" hook`)
		f.test = !f.broken
		r.noteAll(f, cmp.Or(test.Err.Stack, test.Err.Message))
	}
	return nil
}

func (r *Reader) printedESLint(text string, t *tally) error {
	const errorSeverity = 2
	var files []struct {
		FilePath string
		Messages []struct {
			RuleID, Message string
			Severity, Line  int
			Fatal           bool
		}
	}
	err := json.Unmarshal([]byte(text), &files)
	for _, file := range files {
		for _, m := range file.Messages {
			if m.Severity == errorSeverity {
				t.finding(place{r.below(file.FilePath), m.Line}, m.Message+" "+m.RuleID).broken = m.Fatal
			}
		}
	}
	return err
}

func (r *Reader) printedRuff(text string, t *tally) error {
	var findings []struct {
		Filename, Code, Message string
		Location                struct{ Row int }
	}
	err := json.NewDecoder(strings.NewReader(text)).Decode(&findings)
	for _, f := range findings {
		message := strings.TrimSpace(f.Code + " " + f.Message)
		t.finding(place{r.below(f.Filename), f.Location.Row}, message).broken = isLintBreakage(message)
	}
	return err
}
