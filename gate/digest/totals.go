package digest

import (
	"slices"
	"strings"
	"unicode"
)

// totals is a runner's closing count.
type totals struct {
	seen                 bool
	ran, failed, skipped int
}

var (
	countFirst = lazy(`(\d+) (?:tests? )?([a-z]+)`)
	failedOf   = lazy(`^(\d+) (?:(?:of|out of) (\d+) )?tests? failed\.?$`)
	countLast  = lazy(`([a-z]+)(?: run| cases)?(?:: *|=)(\d+)`)
)

// summaryWords are all the words that a line of totals may have, without a final s.
var summaryWords = strings.Fields(`test example run spec total check scenario case suite file assertion expectation doctest
	passed passing pas ok succes successe succeeded failed failure failing fail error
	skipped skip pending ignored excluded invalid filtered todo incomplete risky warning omission notification
	result summary done finished and of out in with occurred outside duration time second sec m`)

// totalsOf reads a summary such as "3 examples, 1 failure" or "Tests: 3, Failures: 1".
func totalsOf(text string) (t totals) {
	text = strings.ToLower(text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word != "s" && !slices.Contains(summaryWords, strings.TrimSuffix(word, "s")) {
			return totals{}
		}
	}
	if m := failedOf.find(text); m != nil && number(m[1]) > 0 {
		return totals{seen: true, failed: number(m[1]), ran: max(number(m[1]), number(m[2]))}
	}
	counts := map[string]int{}
	for _, m := range countLast().FindAllStringSubmatch(text, -1) {
		counts[m[1]] = number(m[2])
	}
	if len(counts) < 2 {
		clear(counts)
		for _, m := range countFirst().FindAllStringSubmatch(text, -1) {
			counts[m[2]] = number(m[1])
		}
	}
	var known, total, passed int
	for word, n := range counts {
		switch strings.TrimSuffix(word, "s") {
		case "test", "doctest", "example", "run", "spec", "total", "check", "scenario":
			total += n
		case "passed", "passing", "pas", "ok", "succes", "successe", "succeeded":
			passed += n
		case "failed", "failure", "failing", "fail", "error":
			t.failed, t.seen = t.failed+n, true
		case "skipped", "skip", "pending", "ignored", "excluded":
			t.skipped, t.seen = t.skipped+n, true
		default:
			continue
		}
		known++
	}
	t.ran, t.seen = max(total, passed+t.skipped), t.seen && known > 1
	return t
}

// isNoTests reports a runner's way of saying that it found nothing to run.
func isNoTests(text string) bool {
	text, _ = cutAny(text, "✘ ", "Error: ", "error: ")
	return startsWith(text, "No ", "no ", "There are no ") && noneFound.has(text) ||
		startsWith(text, "[  PASSED  ] 0 tests", "Couldn't find any files to test", "Couldn't find any matching tests", "Result: NOTESTS", "Ran 0 tests") ||
		startsWith(text, "Based on your configuration") && strings.Contains(text, "did not match")
}

var noneFound = lazy(`^(?:There are n|[Nn])o (?:test|spec|example)s? (?:(?:configuration|files?|modules?|cases?|were|was) )*(?:found|executed|ran|run|to run|match)`)

var loneCount = lazy(`^(?i:(?:un)?expected )?(?i:ok|pass|passed|fail|failed|skipped|timeout): +\d+$`)

// isLoneCount reports a row of a table of totals, such as "Fail:   1".
func isLoneCount(text string) bool {
	return len(text) < 32 && isDigit(text[len(text)-1]) && strings.Contains(text, ":  ") && loneCount.has(text)
}

func isAllWell(text string) bool {
	return startsWith(text, "All tests passed", "all tests passed", "All tests successful", "All checks passed", "OK (", "100% tests passed")
}
