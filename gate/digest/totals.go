package digest

import "strings"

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

// isNoTests reports a runner's way of saying that it found nothing to run.
func isNoTests(text string) bool {
	text, _ = cutAny(text, "✘ ", "Error: ", "error: ")
	return startsWith(text, "No test", "no test", "No spec", "No examples", "There are no tests", "[  PASSED  ] 0 tests",
		"Couldn't find any files to test", "Couldn't find any matching tests", "Result: NOTESTS", "Ran 0 tests", "0 tests ") ||
		startsWith(text, "Based on your configuration") && strings.Contains(text, "did not match")
}

func isAllWell(text string) bool {
	return startsWith(text, "All tests passed", "all tests passed", "All tests successful", "All checks passed", "OK (", "100% tests passed")
}
