package digest

import (
	"bytes"
	"slices"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
)

// maxPrinted is how many bytes of reports are read from the output itself.
const maxPrinted = 4 << 20

// printedFormats holds the reports of all known runners. mayOpenReport holds their first bytes, as a quick test.
var printedFormats, mayOpenReport = indexPrintedFormats()

func indexPrintedFormats() (formats []runners.PrintedReport, firstBytes [256]bool) {
	for _, runner := range knownRunners {
		for _, format := range runner.Printed {
			formats = append(formats, format)
			firstBytes[format.Opens[0]] = true
		}
	}
	return formats, firstBytes
}

// isOneLineReport reports whether a line is a whole report that is small enough to read.
func isOneLineReport(line []byte) bool {
	return len(line) <= maxPrinted && slices.ContainsFunc(printedFormats, func(format runners.PrintedReport) bool {
		return format.Opens == format.Closes && bytes.HasPrefix(line, []byte(format.Opens))
	})
}

// printedReports gathers the machine-readable reports in the output. Their lines go to the parsers too,
// so a report that cannot be decoded is still read as text.
type printedReports struct {
	result.Tally
	format *runners.PrintedReport // of the report being gathered, or nil
	text   strings.Builder
	size   int // of all reports so far
}

func (p *printedReports) read(raw, root string) {
	if p.size > maxPrinted {
		return
	}
	if p.format == nil && !p.open(raw) {
		return
	}
	p.text.WriteString(raw + "\n")
	p.size += len(raw) + 1
	switch {
	case p.size > maxPrinted:
		p.Tally = result.Tally{} // or some of the reports would pass for all of them
	case strings.HasPrefix(raw, p.format.Closes):
		p.decode(root)
	default:
		return
	}
	p.format = nil
	p.text.Reset()
}

// open reports whether a report starts with the line.
func (p *printedReports) open(raw string) bool {
	if raw == "" || !mayOpenReport[raw[0]] {
		return false
	}
	for i := range printedFormats {
		if strings.HasPrefix(raw, printedFormats[i].Opens) {
			p.format = &printedFormats[i]
			p.text.WriteString(p.format.Prefix)
			return true
		}
	}
	return false
}

func (p *printedReports) decode(root string) {
	found := &result.Tally{}
	if p.format.Decode(p.text.String(), root, found) != nil {
		return
	}
	if found.Passed.Count+found.Skipped.Count+len(found.Failures) > 0 {
		p.Runner = result.Unlisted
		p.Merge(found, "")
	}
}
