package digest

import "strings"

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
	if m, name = leadingMark(text); m == unmarked {
		m, name = trailingMark(text)
	}
	if m == unmarked {
		return unmarked, ""
	}
	name = untimed(strings.TrimSpace(name))
	if n := digits(name); name == "" || name[0] == '(' || n > 0 && startsWith(name[n:], " test", " of ", "/", " check", " passed", " failed") {
		return unmarked, ""
	}
	// A message follows a colon, and must not be part of the name in either case.
	for _, separator := range []string{": ", " - ", " — ", " (", " # "} {
		if before, _, found := strings.Cut(name, separator); found && before != "" {
			name = before
		}
	}
	return m, strings.TrimSuffix(name, ":")
}

func leadingMark(text string) (mark, string) {
	if rest, found := strings.CutPrefix(text, "not ok "); found {
		return markFail, afterNumber(rest)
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
	if m == unmarked || !labelled && word != "ok" && len(word) > 1 && 'a' <= word[1] && word[1] <= 'z' && !startsWith(text[end:], "  ", " - ") {
		return unmarked, ""
	}
	if m == markPass && containsAny(text, "# SKIP", "# skip") {
		m = markSkip
	}
	rest := strings.TrimSpace(text[end:])
	if word == "ok" {
		return m, afterNumber(rest)
	}
	rest, _ = cutAny(rest, "- ", "[fail]: ")
	return m, rest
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

// totals is a runner's closing count.
type totals struct {
	seen                 bool
	ran, failed, skipped int
}

var (
	countFirst = lazy(`(?i)^\W*(?:tests?:? +|results?: +|summary: +|done: +)?(?:\d+ [a-z]+(?: [a-z]+)?[,;|/ ]*)+(?:\(.*\)|in [\d.]+ ?\w+|occurred outside of examples)?\W*$`)
	countLast  = lazy(`(?i)^\W*(?:\w+! +- +)?(?:[a-z]+(?: [a-z]+)?(?:: *|=)\d+[,;. ]*){2,}`)
	oneCount   = lazy(`(?i)(\d+) (?:tests? )?([a-z]+)`)
	oneLabel   = lazy(`(?i)([a-z]+)(?: run)?(?:: *|=)(\d+)`)
)

// totalsOf reads a summary such as "3 examples, 1 failure" or "Tests: 3, Failures: 1".
func totalsOf(text string) (t totals) {
	var words int
	add := func(word string, n int) {
		switch strings.TrimSuffix(strings.ToLower(word), "s") {
		case "test", "example", "run", "spec", "total", "check", "scenario":
			t.ran = max(t.ran, n)
		case "passed", "passing", "pas", "ok":
			t.ran = max(t.ran, n+t.skipped)
		case "failed", "failure", "failing", "fail", "error":
			t.failed += n
			t.seen = true
		case "skipped", "skip", "pending", "ignored":
			t.skipped += n
		default:
			return
		}
		words++
	}
	if countFirst.has(text) {
		for _, m := range oneCount().FindAllStringSubmatch(text, -1) {
			add(m[2], number(m[1]))
		}
	} else if countLast.has(text) {
		for _, m := range oneLabel().FindAllStringSubmatch(text, -1) {
			add(m[1], number(m[2]))
		}
	}
	t.seen = t.seen && words > 1
	return t
}
