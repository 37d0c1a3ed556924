package scan

// Status is what a line says of one test.
type Status int

// The statuses.
const (
	NoStatus Status = iota
	Passed
	Failed
	Skipped
)

// StatusOf reads a word or a sign that runners put before or after a test's name.
func StatusOf(word string) Status {
	switch word {
	case "ok", "OK", "PASS", "PASSED", "Passed", "pass", "passed", "good", "SUCCESS", "✓", "✔", "√", "✅", "✔︎":
		return Passed
	case "FAIL", "FAILED", "Failed", "fail", "failed", "FAILURE", "BAD", "NOK", "✗", "✘", "✖", "✕", "×", "❌":
		return Failed
	case "SKIP", "SKIPPED", "Skipped", "skip", "skipped", "ignored", "PENDING":
		return Skipped
	}
	return NoStatus
}
