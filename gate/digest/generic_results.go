package digest

import (
	"cmp"
	"strings"

	"loopgate/gate/digest/scan"
)

// readResult reads a test's result in one of the usual shapes: "ok - x", "PASS: x",
// "[ FAILED ] x", "✓ x" and "x ... ok". The name comes without the time and the message that may follow it.
func readResult(text string) (status scan.Status, name string) {
	status, name = readToolResult(text)
	if status != scan.NoStatus {
		return status, name
	}
	status, name = cutLeadingStatus(text)
	if status == scan.NoStatus {
		status, name = cutTrailingStatus(text)
	}
	if status == scan.NoStatus {
		return scan.NoStatus, ""
	}
	if title, found := scan.CutNumber(name, ") "); found {
		name = title
	}
	name = scan.TrimDuration(strings.TrimSpace(name))
	if !isTestName(name) {
		return scan.NoStatus, ""
	}
	// In the message of a test that did not pass, a final duration may be a value.
	mayEndInValue := status != scan.Passed && strings.Contains(name, ": ")
	if untimed, timed := scan.CutDuration(name); timed && !mayEndInValue {
		name = strings.TrimSuffix(untimed, " in")
	}
	if status != scan.Passed {
		name = withoutMessage(name, scan.StartsWith(text, "FAIL ", "FAILED ", "SKIP "))
	}
	return status, strings.TrimSuffix(scan.Before(name, " # "), ":")
}

// isTestName tells a name from what follows a status in a summary, as in "✓ 34 modules transformed".
func isTestName(text string) bool {
	n := scan.Digits(text)
	switch {
	case n == len(text), scan.StartsWith(text, "(", "|"):
		return false
	case n > 0:
		return !scan.StartsWith(text[n:], " test", " of ", "/", " check", " passed", " failed", " module", " file", " problem", " error", " warning")
	}
	return !scan.EndsWith(text, ")") || !isProgressDots(text)
}

// withoutMessage cuts a failed test's name where its message starts: at the first part that gives
// values, an error or a place. With colonEndsName, as in "FAIL x: …", the last colon will do otherwise.
func withoutMessage(text string, colonEndsName bool) string {
	end := len(text)
	for i := 1; i < len(text); i++ {
		if text[i] != ' ' && text[i] != ':' {
			continue
		}
		rest, found := scan.CutPrefix(text[i:], ": ", " - ", " — ", " (")
		if !found {
			continue
		}
		part := scan.Before(scan.Before(rest, ": "), " - ")
		if scan.HasPlace(part) || scan.SignalsOf(part).HasValues() || strings.HasSuffix(part, "Error") {
			return text[:i]
		}
		if colonEndsName && text[i] == ':' {
			end = i
		}
	}
	return text[:end]
}

var (
	mesonResult      = scan.Lazy(`^\d+/\d+ (.+?) +(OK|FAIL|SKIP|ERROR|TIMEOUT) +[\d.]+s`)
	minitestStatuses = map[byte]scan.Status{'.': scan.Passed, 'S': scan.Skipped, 'F': scan.Failed, 'E': scan.Failed}
)

// readToolResult reads the lines of CTest, "1/2 Test #1: x ... Passed", Meson, "1/2 x OK 0.01s",
// and Minitest, "x = 0.00 s = .".
func readToolResult(text string) (scan.Status, string) {
	if scan.IsNumbered(text, "/") {
		if status, name := readCTestResult(text); status != scan.NoStatus {
			return status, name
		}
		if scan.Contains(text, " OK ", " FAIL ", " SKIP ", " ERROR ", " TIMEOUT ") {
			if groups := mesonResult.Groups(text); groups != nil {
				return cmp.Or(scan.StatusOf(groups[2]), scan.Failed), groups[1]
			}
		}
	}
	if last := len(text) - 1; strings.HasSuffix(text[:last], " s = ") {
		return minitestStatuses[text[last]], scan.Before(text, " = ")
	}
	return scan.NoStatus, ""
}

func readCTestResult(text string) (scan.Status, string) {
	_, rest, _ := strings.Cut(text, ": ")
	name, outcome, found := strings.Cut(rest, " ..")
	switch {
	case !found, !strings.HasSuffix(text, " sec"):
		return scan.NoStatus, ""
	case strings.Contains(outcome, "Passed"):
		return scan.Passed, name
	case scan.Contains(outcome, "Skipped", "Disabled"):
		return scan.Skipped, name
	}
	return scan.Failed, name
}

// cutLeadingStatus reads a result whose status comes before the name.
func cutLeadingStatus(text string) (scan.Status, string) {
	if rest, found := strings.CutPrefix(text, "not ok "); found {
		return scan.Failed, withoutTestNumber(rest)
	}
	if name, found := scan.CutPrefix(text, "- [skip] ", "- [todo] "); found {
		return scan.Skipped, name
	}
	if scan.StartsWith(text, "[", "(") {
		end := strings.IndexAny(text[:min(len(text), 14)], "])")
		if end < 0 {
			return scan.NoStatus, ""
		}
		return scan.StatusOf(strings.TrimSpace(text[1:end])), text[end+1:]
	}
	end := strings.IndexByte(text[:min(len(text), 10)], ' ')
	if end < 1 {
		return scan.NoStatus, ""
	}
	word, hasColon := strings.CutSuffix(text[:end], ":")
	status := scan.StatusOf(word)
	if status == scan.NoStatus {
		return scan.NoStatus, ""
	}
	if !hasColon && opensSentence(word, text[end:]) {
		return scan.NoStatus, ""
	}
	if status == scan.Passed && scan.Contains(text, "# SKIP", "# skip") {
		status = scan.Skipped
	}
	rest := strings.TrimSpace(text[end:])
	if word == "ok" {
		return status, withoutTestNumber(rest)
	}
	return status, withoutLabel(rest)
}

// opensSentence reports whether a status word is only the start of prose, as in "failed to connect".
func opensSentence(word, rest string) bool {
	isLower := func(c byte) bool { return 'a' <= c && c <= 'z' }
	switch {
	case word == "ok", !isLower(word[1]): // TAP's word, capitals or a sign
		return false
	case scan.StartsWith(rest, "  ", " - "):
		return false
	}
	// dotnet test prints "Passed Adds [3 ms]".
	return isLower(word[0]) || !strings.HasSuffix(rest, "s]")
}

// withoutLabel drops what some runners put between the status and the name: a time in brackets, a tag or a dash.
func withoutLabel(text string) string {
	if timing, name, found := strings.Cut(text, "] "); found && scan.IsDuration(strings.TrimLeft(timing, "[ ")) {
		return name
	}
	name, _ := scan.CutPrefix(text, "[fail]: ", "- ")
	return name
}

func withoutTestNumber(text string) string {
	text, _ = scan.CutNumber(text, " ")
	return strings.TrimPrefix(text, "- ")
}

// cutTrailingStatus reads a result whose status comes after the name. The status must be in capitals, or follow dots or a colon.
func cutTrailingStatus(text string) (scan.Status, string) {
	text = scan.TrimDuration(text)
	tail := max(0, len(text)-10)
	start := tail + strings.LastIndexAny(text[tail:], " .") + 1
	word := strings.Trim(text[start:], "[]")
	status := scan.StatusOf(word)
	if status == scan.NoStatus {
		return scan.NoStatus, ""
	}
	before := strings.TrimRight(text[:start], " ")
	inCapitals := word == strings.ToUpper(word) && word != "OK"
	if !inCapitals && !scan.EndsWith(before, "..", ":") {
		return scan.NoStatus, ""
	}
	name := strings.TrimRight(before, ".: ")
	if name == "Result" || name == "BUILD" { // these sum up the run
		return scan.NoStatus, ""
	}
	return status, name
}
