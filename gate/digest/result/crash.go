package result

import (
	"strings"

	"loopgate/gate/digest/scan"
)

// NeverEnded is the message of a test during which its runner crashed.
const NeverEnded = "the test started and never ended"

// ReadCrash is Read for an uncaught error as Node and others print it: a place, its source, a caret, and then the error.
func (f *Failure) ReadCrash(text string) {
	switch {
	case scan.StartsWith(text, "^"):
		f.dropQuotedSource()
	case scan.StartsWith(text, "Node.js v", "Require stack:"), IsErrorProperty(text):
	case scan.IsPlace(text), scan.StartsWith(text, "node:internal/", "node:assert:"):
		f.AddFrame("at " + text)
	default:
		f.Read(text)
	}
}

// ReadAll takes a whole message from a report file. Paths below root become relative.
func (f *Failure) ReadAll(message, root string) {
	for text := range strings.Lines(message) {
		text = strings.TrimSpace(scan.Clean(strings.TrimSuffix(text, "\n"), root))
		// Node's runner wraps a test's error in one of its own, in reports of any format.
		if cause, found := strings.CutPrefix(text, "cause: "); found && f.isNodeWrapper() {
			text = cause
			f.Places, f.Details = nil, nil
		}
		if !IsErrorProperty(text) {
			f.Read(text)
		}
	}
}

func (f *Failure) isNodeWrapper() bool {
	return f.HasMessage() && strings.Contains(f.Details[0].Text, "[ERR_TEST_FAILURE]")
}

// IsErrorProperty reports whether text is a field of a JavaScript error that adds nothing to its message.
func IsErrorProperty(text string) bool {
	return text == "}" || scan.StartsWith(text, "code: '", "generatedMessage: ", "operator: '", "diff: '")
}
