package digest

import (
	"cmp"
	"strings"
)

// mark is what a line says of one test.
type mark int

const (
	unmarked mark = iota
	markPass
	markFail
	markSkip
)

// markOf reads a word or sign that runners put before or after a test's name.
func markOf(word string) mark {
	switch word {
	case "ok", "OK", "PASS", "PASSED", "Passed", "pass", "passed", "good", "SUCCESS", "✓", "✔", "√", "✅", "✔︎":
		return markPass
	case "FAIL", "FAILED", "Failed", "fail", "failed", "FAILURE", "BAD", "NOK", "✗", "✘", "✖", "✕", "×", "❌":
		return markFail
	case "SKIP", "SKIPPED", "Skipped", "skip", "skipped", "ignored", "PENDING":
		return markSkip
	}
	return unmarked
}

// shapeOf reads a test's result in one of the usual shapes: "ok - x", "PASS: x",
// "[ FAILED ] x", "✓ x" and "x ... ok". After the name of a failure comes its message.
func shapeOf(text string) (m mark, name string) {
	if m, name = ownShape(text); m != unmarked {
		return m, name
	}
	if m, name = leadingMark(text); m == unmarked {
		m, name = trailingMark(text)
	}
	if m == unmarked {
		return unmarked, ""
	}
	if title, found := numbered(name, ") "); found {
		name = title
	}
	if name = untimed(strings.TrimSpace(name)); name == "" || isCount(name) || endsWith(name, ")") && isDots(name) {
		return unmarked, ""
	}
	if last := strings.LastIndexByte(name, ' '); last > 0 && isDuration(name[last+1:]) && (m == markPass || !strings.Contains(name, ": ")) {
		name = strings.TrimSuffix(name[:last], " in")
	}
	if m != markPass {
		name = withoutMessage(name, startsWith(text, "FAIL ", "FAILED ", "SKIP "))
	}
	name, _, _ = strings.Cut(name, " # ")
	return m, strings.TrimSuffix(name, ":")
}

// isCount reports what follows a mark in a summary, as in "✓ 34 modules transformed".
func isCount(text string) bool {
	n := digits(text)
	return text[0] == '(' || text[0] == '|' || n == len(text) ||
		n > 0 && startsWith(text[n:], " test", " of ", "/", " check", " passed", " failed", " module", " file", " problem", " error", " warning")
}

// withoutMessage cuts a failed test's name where its message starts: at the
// first part that gives values, an error or a place. In "FAIL x: …" a colon is enough.
func withoutMessage(text string, colon bool) string {
	last := len(text)
	for i := 1; i < len(text); i++ {
		if text[i] != ' ' && text[i] != ':' {
			continue
		}
		rest, found := cutAny(text[i:], ": ", " - ", " — ", " (")
		if !found {
			continue
		}
		part, _, _ := strings.Cut(rest, ": ")
		part, _, _ = strings.Cut(part, " - ")
		if _, placed := findPlace(part); placed || toneOf(part) >= comparing || strings.HasSuffix(part, "Error") {
			return text[:i]
		}
		if colon && text[i] == ':' {
			last = i
		}
	}
	return text[:last]
}

var mesonResult = lazy(`^\d+/\d+ (.+?) +(OK|FAIL|SKIP|ERROR|TIMEOUT) +[\d.]+s`)

// ownShape reads the lines of CTest, "1/2 Test #1: x ... Passed", Meson, "1/2 x OK 0.01s",
// and Minitest, "x = 0.00 s = .".
func ownShape(text string) (mark, string) {
	if _, found := numbered(text, "/"); found && strings.HasSuffix(text, " sec") {
		_, rest, _ := strings.Cut(text, ": ")
		switch name, result, found := strings.Cut(rest, " .."); {
		case !found:
		case strings.Contains(result, "Passed"):
			return markPass, name
		case containsAny(result, "Skipped", "Disabled"):
			return markSkip, name
		default:
			return markFail, name
		}
	}
	if _, found := numbered(text, "/"); found && containsAny(text, " OK ", " FAIL ", " SKIP ", " ERROR ", " TIMEOUT ") {
		if m := mesonResult.find(text); m != nil {
			return cmp.Or(markOf(m[2]), markFail), m[1]
		}
	}
	if strings.HasSuffix(text[:len(text)-1], " s = ") {
		name, _, _ := strings.Cut(text, " = ")
		return map[byte]mark{'.': markPass, 'S': markSkip, 'F': markFail, 'E': markFail}[text[len(text)-1]], name
	}
	return unmarked, ""
}

func leadingMark(text string) (mark, string) {
	if rest, found := strings.CutPrefix(text, "not ok "); found {
		return markFail, afterNumber(rest)
	}
	if name, found := cutAny(text, "- [skip] ", "- [todo] "); found {
		return markSkip, name
	}
	if text[0] == '[' || text[0] == '(' {
		end := strings.IndexAny(text[:min(len(text), 14)], "])")
		if end < 0 {
			return unmarked, ""
		}
		return markOf(strings.TrimSpace(text[1:end])), text[end+1:]
	}
	end := strings.IndexByte(text[:min(len(text), 10)], ' ')
	if end < 1 {
		return unmarked, ""
	}
	word, labelled := strings.CutSuffix(text[:end], ":")
	m := markOf(word)
	// "failed to connect" is prose.
	if m == unmarked || !labelled && word != "ok" && len(word) > 1 && 'a' <= word[1] && word[1] <= 'z' &&
		!startsWith(text[end:], "  ", " - ") && (word[0] >= 'a' || !strings.HasSuffix(text, "s]")) {
		return unmarked, ""
	}
	if m == markPass && containsAny(text, "# SKIP", "# skip") {
		m = markSkip
	}
	rest := strings.TrimSpace(text[end:])
	if word == "ok" {
		return m, afterNumber(rest)
	}
	if timing, name, found := strings.Cut(rest, "] "); found && isDuration(strings.TrimLeft(timing, "[ ")) {
		return m, name
	}
	if name, found := strings.CutPrefix(rest, "[fail]: "); found {
		return m, name
	}
	return m, strings.TrimPrefix(rest, "- ")
}

func afterNumber(text string) string {
	text, _ = numbered(text, " ")
	return strings.TrimPrefix(text, "- ")
}

func trailingMark(text string) (mark, string) {
	text = untimed(text)
	start := strings.LastIndexAny(text[max(0, len(text)-10):], " .") + max(0, len(text)-10) + 1
	word := strings.Trim(text[start:], "[]")
	m := markOf(word)
	if m == unmarked {
		return unmarked, ""
	}
	before := strings.TrimRight(text[:start], " ")
	shouted := word == strings.ToUpper(word) && word != "OK"
	if !shouted && !strings.HasSuffix(before, "..") && !strings.HasSuffix(before, ":") {
		return unmarked, ""
	}
	if name := strings.TrimRight(before, ".: "); name != "Result" && name != "BUILD" {
		return m, name
	}
	return unmarked, ""
}
