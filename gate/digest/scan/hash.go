package scan

import (
	"path"
	"strings"
)

// StableHash hashes a line without what changes from run to run, such as timings, addresses and temporary names.
// It goes word by word, because the words before a number tell a timing from a value.
// Fingerprints are stored in journals, so the result must not change between releases.
func StableHash(text string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV-1a
	hash := uint64(offset)
	t := tokenizer{text: text, inLogPrefix: true}
	for t.at < len(text) {
		token := t.next()
		for i := range len(token) {
			hash = (hash ^ uint64(token[i])) * prime
		}
	}
	return Mix(hash)
}

// Mix spreads a hash's bits, so that sums of hashes do not cancel.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// tokenizer goes through a line's words and the separators between them.
type tokenizer struct {
	text        string
	at          int
	previous    string // the word before this one
	earlier     string // and the word before that
	inLogPrefix bool   // only times, places and levels so far, as at the start of a log line
}

// next returns the stable part of the next word or separator.
func (t *tokenizer) next() string {
	start := t.at
	if c := t.text[start]; isSeparator[c] {
		t.at++
		if !isBlank(c) && c != '[' && c != ']' {
			t.inLogPrefix = false
		}
		return t.text[start:t.at]
	}
	mayVary := false
	for ; t.at < len(t.text) && !isSeparator[t.text[t.at]]; t.at++ {
		if isDigitOrSlash(t.text[t.at]) {
			mayVary = true
		}
	}
	word := t.text[start:t.at]
	stable := word
	if mayVary {
		stable = t.stablePart(word, start)
	}
	if t.inLogPrefix {
		t.inLogPrefix = stable != word || isLogLevel(word)
	}
	t.earlier, t.previous = t.previous, word
	return stable
}

func isDigitOrSlash(c byte) bool { return '/' <= c && c <= '9' }

// stablePart returns what is the same in every run of a word with a digit or a slash.
func (t *tokenizer) stablePart(word string, start int) string {
	core := strings.TrimRight(word, ".:")
	switch {
	case core == "":
		return word
	case t.isTime(core, start), t.isSerialNumber(core, start), isUUID(core):
		return ""
	case StartsWith(core, "0x"):
		if t.isAddress(core[len("0x"):]) {
			return ""
		}
		return word
	case isJavaIdentity(core):
		return Before(core, "@")
	}
	if stable := stablePath(withoutPosition(core)); stable != core {
		return stable
	}
	return word
}

func (t *tokenizer) isTime(word string, start int) bool {
	if !IsDigit(word[0]) {
		return false
	}
	return t.isElapsedTime(word, start) || t.isTimestamp(word)
}

// isAddress tells a pointer from a 32-bit or a 64-bit number that is a test's value.
func (t *tokenizer) isAddress(hex string) bool {
	switch {
	case t.previous == "at", t.previous == "pc":
		return true
	case len(hex) >= 16:
		return StartsWith(hex, "0000")
	}
	return len(hex) > 8
}

// isElapsedTime tells how long something took from a duration that is a test's value.
func (t *tokenizer) isElapsedTime(word string, start int) bool {
	rest := t.text[t.at:]
	if !IsDuration(word) {
		unit := strings.TrimPrefix(rest, " ")
		end := 0
		for end < len(unit) && isLetter(unit[end]) {
			end++
		}
		if !isTimeUnit(unit[:end]) {
			return t.previous == "duration_ms:" || t.previous == "Time:"
		}
		rest = unit[end:]
	}
	if _, fraction, _ := strings.Cut(word, "."); Digits(fraction) > 3 { // only a measurement is that exact
		return true
	}
	if EndsWith(t.text[:start], " (", " [", "\t(", "\t[") && StartsWith(rest, ")", "]", " total") {
		return true
	}
	switch strings.ToLower(strings.TrimSuffix(t.previous, ":")) {
	case "in", "after", "took", "elapsed", "time", "duration", "waited", "latency", "runtime", "real", "user", "sys":
		return true
	}
	return StartsWith(rest, " elapsed")
}

// isTimestamp tells the time of a log line from a date that is a test's value.
func (t *tokenizer) isTimestamp(word string) bool {
	clock := word
	if startsWithDate(word) {
		clock = strings.TrimPrefix(word[len("2006-01-02"):], "T")
		if clock == "" {
			clock = strings.TrimPrefix(t.text[t.at:], " ")
		}
	}
	if !startsWithClock(clock) {
		return false
	}
	switch t.previous {
	case "time", "ts", "at":
		return true
	}
	hasFraction := Number(strings.TrimPrefix(clock[len("15:04:05"):], ".")) != 0
	opensLogLine := t.inLogPrefix && t.at < len(t.text)
	return hasFraction || opensLogLine
}

func startsWithDate(word string) bool {
	if len(word) < len("2006-01-02") || Digits(word) != 4 || word[4] != word[7] {
		return false
	}
	return word[4] == '-' || word[4] == '/'
}

func startsWithClock(word string) bool {
	if len(word) < len("15:04:05") || Digits(word) != 2 {
		return false
	}
	return word[2] == ':' && word[5] == ':'
}

// isSerialNumber reports whether word is the number of a process, a thread, a port, a line or a random seed.
func (t *tokenizer) isSerialNumber(word string, start int) bool {
	if number := strings.TrimPrefix(word, ":"); Digits(number) < len(number) {
		pid, isNode := strings.CutPrefix(word, "node:")
		return isNode && StartsWithDigit(pid)
	}
	switch strings.TrimRight(t.previous, ":") {
	case "goroutine", "Goroutine", "pid", "PID", "process", "Process", "thread", "Thread", "seed", "Seed", "--seed":
		return true
	case "line":
		return hasExtension(strings.TrimSuffix(t.earlier, ":"))
	case "port", "Port", "127.0.0.1", "localhost", "::1":
		return len(word) >= 5
	}
	rest := t.text[t.at:]
	// A shell names the process that a signal ended, and a sanitizer prints "==123==".
	if StartsWith(rest, " Segmentation", " Aborted", " Killed", " Terminated", " Bus error") {
		return true
	}
	return strings.HasSuffix(t.text[:start], "==") && StartsWith(rest, "==")
}

func isLogLevel(word string) bool {
	switch word {
	case "INFO", "WARN", "ERROR", "DEBUG", "FATAL", "E", "#":
		return true
	}
	return false
}

// isUUID reports whether word has the shape of a random (version 4) UUID.
func isUUID(word string) bool {
	const shape = "........-....-4...-....-............"
	if len(word) != len(shape) {
		return false
	}
	for i := range len(shape) {
		if shape[i] != '.' && shape[i] != word[i] {
			return false
		}
	}
	return true
}

// isJavaIdentity reports whether word is a Java object's default text, such as Order@1b6d3586.
func isJavaIdentity(word string) bool {
	_, hash, _ := strings.Cut(word, "@")
	return len(hash) >= 6 && strings.Trim(hash, "0123456789abcdef") == ""
}

// withoutPosition drops line and column numbers, a Ruby object's address, and ports that the system picked.
func withoutPosition(word string) string {
	for i := 1; i < len(word); i++ {
		if word[i] != ':' {
			continue
		}
		n := Digits(word[i+1:])
		switch {
		case n > 0 && hasExtension(word[:i]), StartsWith(word[i+1:], "0x0000"):
			return word[:i]
		case n == 5 && Contains(word[:i], "localhost", "127.0.0.", "0.0.0.0", "::"):
			return word[:i] + withoutPosition(word[i+1+n:])
		}
	}
	return word
}

// stablePath drops the folders of a file's path, and all of a temporary name.
// A path that may be a test's value, such as a route, stays.
func stablePath(word string) string {
	word = strings.TrimPrefix(word, "file://")
	if !StartsWith(word, "/", "../") {
		return word
	}
	temporary := Contains(word, "/tmp/", "/var/folders/")
	onDisk := temporary || StartsWith(word, "/home/", "/Users/", "/root/", "/opt/", "/var/", "/private/", "/srv/", "/mnt/", "/usr/",
		"/work/", "/workspace/", "/workspaces/", "/builds/")
	base := path.Base(word)
	switch {
	case temporary && isRandomName(base):
		return ""
	case !hasExtension(base) && onDisk:
		return ""
	case onDisk, hasExtension(base) && IsSourceFile(base):
		return base
	}
	return word
}

// isRandomName reports whether name starts with "tmp", or has a long number or digits scattered through it.
func isRandomName(name string) bool {
	if StartsWith(name, "tmp") {
		return true
	}
	runs := 0
	for i := 0; i < len(name); i++ {
		n := Digits(name[i:])
		if n == 0 {
			continue
		}
		runs++
		if n > 4 || runs > 1 {
			return true
		}
		i += n
	}
	return false
}
