package digest

import (
	"fmt"
	"path"
	"strings"

	"loopgate/state"
)

// fingerprint sums the failures' hashes, so their order does not count.
func fingerprint(outcome state.Outcome, t *tally) string {
	sum := steadyHash(string(outcome)) + t.overflow()
	for _, f := range t.failures {
		sum += f.hash()
	}
	return fmt.Sprintf("%016x", mix(sum))
}

// steadyHash hashes a line without what changes from run to run. It goes word
// by word, because the words before a number tell a timing from a value.
func steadyHash(text string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	hash := uint64(offset)
	w := walk{text: text, leading: true}
	for w.at < len(text) {
		token := w.next()
		for i := range len(token) {
			hash = (hash ^ uint64(token[i])) * prime
		}
	}
	return mix(hash)
}

// mix spreads a hash's bits, so that sums of hashes do not cancel.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// walk goes through a line's words and the marks between them.
type walk struct {
	text    string
	at      int
	before  string // the word before this one
	earlier string // and the word before that
	leading bool   // only times and places so far, as at the start of a log line
}

var separates = [256]bool{
	' ': true, '\t': true, '"': true, '\'': true, '`': true, ',': true, ';': true, '=': true,
	'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '<': true, '>': true,
}

// next returns the steady part of the next word or mark.
func (w *walk) next() string {
	start := w.at
	if c := w.text[start]; separates[c] {
		w.at++
		w.leading = w.leading && (isBlank(c) || c == '[' || c == ']')
		return w.text[start:w.at]
	}
	plain := true
	for ; w.at < len(w.text) && !separates[w.text[w.at]]; w.at++ {
		plain = plain && (w.text[w.at] < '/' || w.text[w.at] > '9')
	}
	word := w.text[start:w.at]
	steady := word
	if !plain {
		steady = w.steady(word, start)
	}
	w.leading = w.leading && (steady != word || isLogLevel(word))
	w.earlier, w.before = w.before, word
	return steady
}

// steady returns what of a word with a digit or a slash is the same in every run.
func (w *walk) steady(word string, start int) string {
	core := strings.TrimRight(word, ".:")
	switch {
	case core == "":
		return word
	case isDigit(core[0]) && (w.isTiming(core, start) || w.isClock(core)), w.isSerial(core, start), isUUID(core):
		return ""
	case startsWith(core, "0x"):
		if hex := core[2:]; len(hex) > 8 && (len(hex) < 16 || startsWith(hex, "0000")) || w.before == "at" || w.before == "pc" {
			return ""
		}
		return word
	case strings.Contains(core, "@") && isIdentity(core):
		return core[:strings.IndexByte(core, '@')]
	}
	if steady := steadyPath(unnumbered(core)); steady != core {
		return steady
	}
	return word
}

// isTiming tells how long something took from a duration that is a test's value.
func (w *walk) isTiming(word string, start int) bool {
	rest := w.text[w.at:]
	if !isDuration(word) {
		unit := strings.TrimPrefix(rest, " ")
		end := 0
		for end < len(unit) && isLetter(unit[end]) {
			end++
		}
		if !isTimeUnit(unit[:end]) {
			return w.before == "duration_ms:" || w.before == "Time:"
		}
		rest = unit[end:]
	}
	if _, fraction, _ := strings.Cut(word, "."); digits(fraction) > 3 { // only a clock is that exact
		return true
	}
	if start > 1 && isBlank(w.text[start-2]) && startsWith(w.text[start-1:], "(", "[") && startsWith(rest, ")", "]", " total") {
		return true
	}
	switch strings.ToLower(strings.TrimSuffix(w.before, ":")) {
	case "in", "after", "took", "elapsed", "time", "duration", "waited", "latency", "runtime", "real", "user", "sys":
		return true
	}
	return startsWith(rest, " elapsed")
}

// isClock tells the time of a log line from a date that is a test's value.
func (w *walk) isClock(word string) bool {
	date := len(word) >= 10 && digits(word) == 4 && word[4] == word[7] && (word[4] == '-' || word[4] == '/')
	clock := word
	if date {
		clock = strings.TrimPrefix(word[10:], "T")
		if clock == "" {
			clock = strings.TrimPrefix(w.text[w.at:], " ")
		}
	}
	if len(clock) < 8 || digits(clock) != 2 || clock[2] != ':' || clock[5] != ':' {
		return false
	}
	fraction, _ := strings.CutPrefix(clock[8:], ".")
	measured := number(fraction) != 0
	return measured || w.leading && w.at < len(w.text) || w.before == "time" || w.before == "ts" || w.before == "at"
}

// isSerial reports the number of a process, a thread, a port, a line or a random seed.
func (w *walk) isSerial(word string, start int) bool {
	if n := digits(strings.TrimPrefix(word, ":")); n < len(strings.TrimPrefix(word, ":")) {
		return startsWith(word, "node:") && digits(word[5:]) > 0
	}
	switch strings.TrimRight(w.before, ":") {
	case "goroutine", "Goroutine", "pid", "PID", "process", "Process", "thread", "Thread", "seed", "Seed", "--seed":
		return true
	case "line":
		return hasExtension(strings.TrimSuffix(w.earlier, ":"))
	case "port", "Port", "127.0.0.1", "localhost", "::1":
		return len(word) >= 5
	}
	return startsWith(w.text[w.at:], " Segmentation", " Aborted", " Killed", " Terminated", " Bus error") ||
		strings.HasSuffix(w.text[:start], "==") && startsWith(w.text[w.at:], "==")
}

func isLogLevel(word string) bool {
	switch word {
	case "INFO", "WARN", "ERROR", "DEBUG", "FATAL", "E", "#":
		return true
	}
	return false
}

func isUUID(word string) bool {
	return len(word) == 36 && word[8] == '-' && word[13] == '-' && word[14] == '4' && word[18] == '-' && word[23] == '-'
}

// isIdentity reports a Java object's default text, such as Order@1b6d3586.
func isIdentity(word string) bool {
	_, hash, _ := strings.Cut(word, "@")
	return len(hash) >= 6 && strings.Trim(hash, "0123456789abcdef") == ""
}

// unnumbered drops line and column numbers, a Ruby object's address, and ports that the system picked.
func unnumbered(word string) string {
	for i := 1; i < len(word); i++ {
		if word[i] != ':' {
			continue
		}
		n := digits(word[i+1:])
		switch {
		case n > 0 && hasExtension(word[:i]), startsWith(word[i+1:], "0x0000"):
			return word[:i]
		case n == 5 && containsAny(word[:i], "localhost", "127.0.0.", "0.0.0.0", "::"):
			return word[:i] + unnumbered(word[i+1+n:])
		}
	}
	return word
}

// steadyPath drops the folders of a file's path, and all of a temporary name.
// A path that may be a value, such as a route, stays.
func steadyPath(word string) string {
	word = strings.TrimPrefix(word, "file://")
	if !startsWith(word, "/", "../") {
		return word
	}
	onDisk := startsWith(word, "/home/", "/Users/", "/root/", "/opt/", "/var/", "/private/", "/srv/", "/mnt/", "/usr/",
		"/work/", "/workspace/", "/workspaces/", "/builds/")
	temporary := containsAny(word, "/tmp/", "/var/folders/")
	base := path.Base(word)
	switch {
	case temporary && (startsWith(base, "tmp") || isRandomName(base)):
		return ""
	case hasExtension(base) && (onDisk || temporary || isSourceFile(base)):
		return base
	case onDisk || temporary:
		return ""
	}
	return word
}

// isRandomName reports a name with a long number, or with digits scattered through it.
func isRandomName(name string) bool {
	runs := 0
	for i := 0; i < len(name); i++ {
		if n := digits(name[i:]); n > 0 {
			if runs++; n > 4 || runs > 1 {
				return true
			}
			i += n
		}
	}
	return false
}

func isSourceFile(name string) bool {
	switch path.Ext(name) {
	case ".go", ".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".rs", ".java", ".kt",
		".rb", ".php", ".c", ".cc", ".cpp", ".h", ".sh", ".bats", ".t", ".pm", ".cs", ".exs", ".swift":
		return true
	}
	return false
}
