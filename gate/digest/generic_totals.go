package digest

import (
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/digest/scan"
)

// totals is a runner's closing count.
type totals struct {
	seen                 bool
	ran, failed, skipped int
}

var (
	countFirst = scan.Lazy(`(\d+) (?:tests? )?([a-z]+)`)
	failedOf   = scan.Lazy(`^(\d+) (?:(?:of|out of) (\d+) )?tests? failed\.?$`)
	countLast  = scan.Lazy(`([a-z]+)(?: run| cases)?(?:: *|=)(\d+)`)
)

// summaryWords are all the words that a line of totals may have, without a final s.
var summaryWords = strings.Fields(`test example run spec total check scenario case suite file assertion expectation doctest
	passed passing pas ok succes successe succeeded failed failure failing fail error
	skipped skip pending ignored excluded invalid filtered todo incomplete risky warning omission notification
	result summary done finished and of out in with occurred outside duration time second sec m`)

// readTotals reads a summary such as "3 examples, 1 failure" or "Tests: 3, Failures: 1".
func readTotals(text string) (t totals) {
	text = strings.ToLower(text)
	if !hasOnlySummaryWords(text) {
		return totals{}
	}
	if groups := failedOf.Groups(text); groups != nil && scan.Number(groups[1]) > 0 {
		failed := scan.Number(groups[1])
		return totals{seen: true, failed: failed, ran: max(failed, scan.Number(groups[2]))}
	}
	var known, total, passed int
	countsBad := false
	for word, n := range countsByWord(text) {
		switch strings.TrimSuffix(word, "s") {
		case "test", "doctest", "example", "run", "spec", "total", "check", "scenario":
			total += n
		case "passed", "passing", "pas", "ok", "succes", "successe", "succeeded":
			passed += n
		case "failed", "failure", "failing", "fail", "error":
			t.failed += n
			countsBad = true
		case "skipped", "skip", "pending", "ignored", "excluded":
			t.skipped += n
			countsBad = true
		default:
			continue
		}
		known++
	}
	t.ran = max(total, passed+t.skipped)
	t.seen = countsBad && known > 1
	return t
}

func hasOnlySummaryWords(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word != "s" && !slices.Contains(summaryWords, strings.TrimSuffix(word, "s")) {
			return false
		}
	}
	return true
}

// countsByWord reads counts in the form "failures: 1", or else in the form "1 failure".
func countsByWord(text string) map[string]int {
	counts := map[string]int{}
	for _, groups := range countLast().FindAllStringSubmatch(text, -1) {
		counts[groups[1]] = scan.Number(groups[2])
	}
	if len(counts) >= 2 {
		return counts
	}
	clear(counts)
	for _, groups := range countFirst().FindAllStringSubmatch(text, -1) {
		counts[groups[2]] = scan.Number(groups[1])
	}
	return counts
}

var noneFound = scan.Lazy(`^(?:There are n|[Nn])o (?:test|spec|example)s? (?:(?:configuration|files?|modules?|cases?|were|was) )*(?:found|executed|ran|run|to run|match)`)

// saysNoTests reports whether a runner says that it found nothing to run.
func saysNoTests(text string) bool {
	text, _ = scan.CutPrefix(text, "✘ ", "Error: ", "error: ")
	switch {
	case scan.StartsWith(text, "No ", "no ", "There are no "):
		return noneFound.Match(text)
	case scan.StartsWith(text, "Based on your configuration"):
		return strings.Contains(text, "did not match")
	}
	return scan.StartsWith(text, "[  PASSED  ] 0 tests", "Couldn't find any files to test", "Couldn't find any matching tests", "Result: NOTESTS", "Ran 0 tests")
}

var totalsRow = scan.Lazy(`^(?i:(?:un)?expected )?(?i:ok|pass|passed|fail|failed|skipped|timeout): +\d+$`)

// isTotalsRow reports whether text is a row of a table of totals, such as "Fail:   1".
func isTotalsRow(text string) bool {
	if len(text) >= 32 || !scan.IsDigit(text[len(text)-1]) {
		return false
	}
	return strings.Contains(text, ":  ") && totalsRow.Match(text)
}

func saysAllPassed(text string) bool {
	return scan.StartsWith(text, "All tests passed", "all tests passed", "All tests successful", "All checks passed", "OK (", "100% tests passed")
}
