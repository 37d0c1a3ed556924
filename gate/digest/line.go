package digest

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// maxLine is how many bytes of a line are read; a longer one loses its middle.
const maxLine = 8 << 10

// line is one line of output, without escapes or trailing space.
type line struct {
	full   string
	text   string // full without its indentation
	indent int
}

func newLine(full string) line {
	end := len(full)
	for end > 0 && isBlank(full[end-1]) {
		end--
	}
	indent := 0
	for indent < end && isBlank(full[indent]) {
		indent++
	}
	return line{full: full[:end], text: full[indent:end], indent: indent}
}

// clean leaves what a terminal would show of a raw line, with paths made relative to root.
func clean(raw, root string) string {
	if len(raw) > maxLine {
		raw = raw[:maxLine/2] + "…" + raw[len(raw)-maxLine/2:]
	}
	if strings.IndexByte(raw, '\x1b') >= 0 {
		// Moving to the first column is how some runners spell a carriage return.
		raw = ansi.Strip(strings.ReplaceAll(raw, "\x1b[1G", "\r"))
	}
	if strings.IndexByte(raw, '\r') >= 0 {
		raw = strings.TrimRight(raw, "\r")
		raw = raw[strings.LastIndexByte(raw, '\r')+1:]
	}
	return relative(raw, root)
}

// relative removes root, which ends in a slash, from the paths that start with it.
func relative(text, root string) string {
	folder := strings.TrimSuffix(root, "/")
	if folder == "" || !strings.Contains(text, folder) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		if !found {
			return out.String() + text
		}
		inside := before != "" && (isWord(before[len(before)-1]) || before[len(before)-1] == '.')
		switch {
		case !inside && startsWith(after, "/"):
			out.WriteString(strings.TrimSuffix(before, "file://"))
			after = after[1:]
		case !inside && (after == "" || separates[after[0]]):
			out.WriteString(before + ".")
		default:
			out.WriteString(before + folder)
		}
		text = after
	}
}

// printable makes text safe to show: valid UTF-8 with no control characters.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// clip returns a copy of text of about limit bytes at most. It keeps both ends,
// since a long message often ends in the actual value.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	head, tail := limit*2/3, len(text)-limit/3+len("…")
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + "…" + text[tail:]
}

// recent remembers the last lines that were not blank, for formats that show
// what a line was only afterwards.
type recent struct {
	lines [64]string
	count int
}

func (r *recent) add(text string) {
	if text != "" {
		r.lines[r.count%len(r.lines)] = text
		r.count++
	}
}

// last returns up to n lines, oldest first.
func (r *recent) last(n int) []string {
	var lines []string
	for i := r.count - min(n, r.count, len(r.lines)); i < r.count; i++ {
		lines = append(lines, r.lines[i%len(r.lines)])
	}
	return lines
}

func (r *recent) previous() string { return r.lines[(r.count+len(r.lines)-1)%len(r.lines)] }

// pattern is a regular expression compiled on first use. Parsers try one only
// after a cheap test, since most lines are nobody's.
type pattern func() *regexp.Regexp

func lazy(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func (p pattern) has(text string) bool      { return p().MatchString(text) }
func (p pattern) find(text string) []string { return p().FindStringSubmatch(text) }

func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' }

// digits is the length of the run of digits that text starts with.
func digits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// number is the number that text starts with, or 0.
func number(text string) int {
	if digits(text) == 0 { // Atoi would allocate an error
		return 0
	}
	n, _ := strconv.Atoi(text[:min(digits(text), 9)])
	return n
}

// numbered cuts a leading number and the separator after it, as in "12) name".
func numbered(text, separator string) (string, bool) {
	n := digits(text)
	if n == 0 {
		return text, false
	}
	return strings.CutPrefix(text[n:], separator)
}

func startsWith(text string, prefixes ...string) bool {
	_, found := cutAny(text, prefixes...)
	return found
}

func endsWith(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if text != "" && text[len(text)-1] == suffix[len(suffix)-1] && strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

func cutAny(text string, prefixes ...string) (string, bool) {
	if text == "" {
		return "", false
	}
	first := text[0]
	for _, prefix := range prefixes {
		if first == prefix[0] && strings.HasPrefix(text, prefix) {
			return text[len(prefix):], true
		}
	}
	return text, false
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// untimed removes the duration that ends a test's line, as in "adds (12 ms)".
func untimed(text string) string {
	if !strings.HasSuffix(text, ")") && !strings.HasSuffix(text, "]") {
		return text
	}
	open := strings.LastIndexAny(text, "([")
	if open > 0 && text[open-1] == ' ' && isDuration(text[open+1:len(text)-1]) {
		return strings.TrimRight(text[:open], " ")
	}
	return text
}

func isDuration(text string) bool {
	n := digits(text)
	if n == 0 {
		return false
	}
	for n < len(text) && (isDigit(text[n]) || text[n] == '.' || text[n] == ' ') {
		n++
	}
	return isTimeUnit(text[n:]) || startsWith(text[n:], "m", "h") && isDuration(strings.TrimSpace(text[n+1:]))
}

func isTimeUnit(text string) bool {
	switch text {
	case "ns", "us", "µs", "μs", "ms", "s", "m", "sec", "secs", "second", "seconds", "milliseconds", "min":
		return true
	}
	return false
}
