package digest

import "strings"

const nodeRunner = "node --test"

var testFile = lazy(`^(?:/.*|\S+|(?:.*/)?tests?/.*|.*[._-](?:test|spec))\.[cm]?[jt]sx?$`)

// isTestFile reports the entry that Node makes for a file that defined no test,
// did not load or ended early.
func isTestFile(name string) bool {
	return (strings.HasSuffix(name, "s") || strings.HasSuffix(name, "sx")) && testFile.has(name)
}

// failedFile records a test file that failed as a whole. That is a breakage,
// unless the file is a plain script whose assertion failed.
func (t *tally) failedFile(file string, report, printed *failure) {
	f := t.breakage(portable(file))
	f.interrupted = true // a rerun may name the test that ended it
	if printed == nil || len(printed.details) == 0 {
		printed = report
	}
	f.absorb(printed)
	for _, d := range f.details {
		f.broken = f.broken && !startsWith(d.text, "AssertionError")
	}
	t.unsummed = t.unsummed || f.broken // its process may have died between two tests
}

// noteCrash reads an uncaught error as Node and others print it: a place, its
// source, a caret, and only then the error.
func noteCrash(f *failure, text string) {
	switch {
	case startsWith(text, "^"):
		f.unsay()
	case startsWith(text, "Node.js v", "Require stack:"), isErrorProperty(text):
	case isPlace(text), startsWith(text, "node:internal/", "node:assert:"):
		f.frame("at " + text)
	default:
		f.note(text)
	}
}

func (f *failure) wrapsNodeError() bool {
	return len(f.details) > 0 && strings.Contains(f.details[0].text, "[ERR_TEST_FAILURE]")
}

// isErrorProperty reports the fields of an error that say nothing beyond its message.
func isErrorProperty(text string) bool {
	return text == "}" || startsWith(text, "code: '", "generatedMessage: ", "operator: '", "diff: '")
}

// isPlace reports a line that is only a file and a line number.
func isPlace(text string) bool {
	file := strings.TrimRight(text, "0123456789:")
	return len(file) < len(text)-1 && text[len(file)] == ':' && isSourceFile(file) && (!strings.Contains(file, " ") || file[0] == '/')
}
