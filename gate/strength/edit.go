package strength

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"loopgate/gate/source"
)

// rank orders the kinds of mutant, most telling first.
type rank int

const (
	mainResult rank = iota
	undone
	condition
	boundary
	operator
	returned
	statement
	constant
	wording
	// lastResort is only for a function that offers no telling mutant.
	lastResort
)

// edit replaces a span with before and after, and keeps the span's text between them if it wraps.
type edit struct {
	span
	before, after string
	wraps         bool
	rank          rank
	// change says what was done, for the report.
	change string
	// anchor is the offset that must not be excluded.
	anchor int
	// line to endLine are the lines that the edit puts to the test.
	line, endLine int
	// earlierOnLine counts the edits of the same line that are tried before this one.
	earlierOnLine int
}

func (e edit) apply(content []byte) []byte {
	var kept []byte
	if e.wraps {
		kept = content[e.start:e.end]
	}
	return slices.Concat(content[:e.start], []byte(e.before), kept, []byte(e.after), content[e.end:])
}

// isTelling reports whether a test that checks the function's work is almost bound to notice the edit.
func (e edit) isTelling() bool {
	return slices.Contains([]rank{mainResult, returned, condition, operator, statement}, e.rank)
}

func (f *file) add(e edit) {
	e.anchor = e.start
	e.line, e.endLine = f.lineAt(e.start), f.lineAt(max(e.start, e.end-1))
	f.edits = append(f.edits, e)
}

func (f *file) replace(s span, text string, rank rank, change string) {
	f.add(edit{span: s, before: text, rank: rank, change: change})
}

func (f *file) wrap(s span, before, after string, rank rank, change string) {
	f.add(edit{span: s, before: before, after: after, wraps: true, rank: rank, change: change})
}

func (f *file) swap(s span, text string, rank rank) {
	f.replace(s, text, rank, fmt.Sprintf("`%s` became `%s`", f.text(s), text))
}

// The descriptions that mutants of several dialects share.
const (
	negated = "condition negated"
	removed = "statement removed"
	altered = "returned value changed"
	skipped = "function body skipped"
)

var (
	boundaries = map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
	opposites  = map[string]string{
		"==": "!=", "!=": "==", "===": "!==", "!==": "===", "&&": "||", "||": "&&", "and": "or", "or": "and",
		"+": "-", "-": "+", "*": "+", "/": "*", "%": "*", "+=": "-=", "-=": "+=", "*=": "+=", "/=": "*=",
	}
	truths = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True"}
)

// operator mutates the binary operator that starts at an offset.
func (f *file) operator(offset int) {
	i := f.code.IndexAt(offset)
	text := f.code.at(i)
	if swapped, ok := boundaries[text]; ok && !f.code.tieIsHarmless(i) {
		f.swap(f.code.span(i, i), swapped, boundary)
	} else if swapped, ok := opposites[text]; ok && !f.code.negatesCondition(i) {
		f.swap(f.code.span(i, i), swapped, operator)
	}
}

// number adds one to a plain decimal. Masks, modes and the like are left alone.
func (f *file) number(s span) {
	text := f.text(s)
	whole, fraction, isFloat := strings.Cut(text, ".")
	value, err := strconv.ParseUint(strings.ReplaceAll(whole, "_", ""), 10, 62)
	hasLeadingZero := len(whole) > 1 && whole[0] == '0'
	if err != nil || hasLeadingZero {
		return
	}
	next := value + 1
	if value > 100 && value&next == 0 { // the largest value of its type
		next = value - 1
	}
	text = strconv.FormatUint(next, 10)
	if isFloat {
		text += "." + fraction
	}
	f.swap(s, text, constant)
}

// stringLiteral adds a character to a string's end, which leaves its escapes and placeholders whole.
func (f *file) stringLiteral(s span) {
	const quotes = "\"'`"
	text := f.text(s)
	body := strings.TrimRight(text, quotes)
	// This leaves out an empty string, one in triple quotes, and one that ends in a quote.
	hasOneClosingQuote := len(text)-len(body) == 1 && strings.ContainsAny(body, quotes)
	if hasOneClosingQuote && !strings.HasSuffix(body, `\`) && !strings.Contains(text, "\n") {
		f.replace(span{s.end - 1, s.end - 1}, "X", wording, "string changed")
	}
}

var (
	loggers      = source.SetOf("log logger logging slog logrus klog glog zap tracing warnings")
	housekeeping = source.SetOf(`close lock unlock rlock runlock done wait cancel stop sleep free release acquire
		dispose grow reserve super this resolve reject next callback cb cleartimeout clearinterval drop`)
)

// isLogger knows the names through which programs log. Nobody is expected to test that text.
func isLogger(name string) bool { return loggers[strings.ToLower(strings.TrimLeft(name, "_"))] }

// isHousekeeping knows calls whose loss shows as a hang or a leak, not as a failed test.
func isHousekeeping(name string) bool { return housekeeping[strings.ToLower(name)] }
