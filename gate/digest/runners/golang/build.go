package golang

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// buildErrors reads the errors of the Go compiler, which follow a "# package" line.
type buildErrors struct {
	errors        result.Tally
	unknown       result.Tally // what followed a heading and was not understood, such as a linker's error
	belowHeading  bool
	current       *result.Failure
	failedPackage string // the last one that go test could not build
}

func (b *buildErrors) read(l scan.Line) runners.Use {
	if pkg, found := strings.CutPrefix(l.Full, "# "); found {
		b.current = nil
		b.belowHeading = !strings.Contains(pkg, " ") || strings.HasSuffix(pkg, "]")
		return runners.Unread
	}
	if !b.belowHeading && !strings.Contains(l.Full, ": no non-test Go files in ") {
		return runners.Unread
	}
	if b.current != nil && l.Indent > 0 {
		b.current.AddLine(l.Text)
		return runners.Held
	}
	text, fromVet := strings.CutPrefix(l.Full, "vet: ")
	at, message, found := scan.CutFinding(withoutCoverPrefix(text))
	switch {
	case found && message == "too many errors":
	case found && strings.HasSuffix(at.File, ".go"):
		b.current = b.errors.AddFinding(at, message)
		b.current.Broken = fromVet || IsCompileError(message)
	case isLoadError(l.Full):
		b.current = b.errors.AddFinding(scan.Place{}, l.Full)
		b.current.Broken = true
	default:
		if b.current == nil && !scan.StartsWith(l.Full, "FAIL", "ok ") {
			b.unknown.AddFinding(scan.Place{}, l.Full)
		}
		b.belowHeading, b.current = false, nil
		return runners.Unread
	}
	return runners.Held
}

// withoutCoverPrefix removes the time and the file that the cover tool puts before a syntax error.
// It parses a file before the compiler does.
func withoutCoverPrefix(text string) string {
	if _, rest, found := strings.Cut(text, " cover: "); found && scan.StartsWithDigit(text) {
		_, text, _ = strings.Cut(rest, ": ")
	}
	return text
}

// isLoadError reports whether go says that it could not find or load a package.
func isLoadError(text string) bool {
	return scan.StartsWith(text, "package ", "pattern ", "stat ", "no Go files", "found packages ", "no required module") ||
		strings.Contains(text, "no non-test Go files")
}

// addTo adds the errors to go test's tally. If no test ran, they were the compiler's or go vet's.
func (b *buildErrors) addTo(tests *result.Tally) {
	if b.failedPackage != "" {
		b.errors.Merge(&b.unknown, "")
		if !b.errors.HasFailures() {
			tests.Add(&result.Failure{Name: b.failedPackage + " could not be built", Broken: true, Vague: true})
		}
		for _, f := range b.errors.Failures {
			f.Broken = true
		}
	}
	if tests.Runner == "" && b.errors.HasFailures() {
		tests.Runner, tests.Static = "go", true
	}
	b.errors.DropDuplicates()
	tests.Merge(&b.errors, "")
}

var compileError = scan.Lazy(`^(?:undefined: |syntax error|expected |cannot |invalid |missing |too many |not enough |unknown field |` +
	`assignment mismatch|declared and not used|could not import|package .* is not in|no required module|import cycle|non-boolean|` +
	`illegal |string (?:literal )?not terminated|newline in string|use of |duplicate |multiple-value|no new variables|non-name)|` +
	` undefined \(type | redeclared| already declared|imported (?:as \S+ )?and not used|\) (?:is not|used as value)|\(typecheck\)$`)

var linterSuffix = scan.Lazy(` \(\w+\)$`)

// IsCompileError tells code that does not compile from a finding of go vet or a linter.
func IsCompileError(message string) bool {
	namesLinter := strings.HasSuffix(message, ")") && linterSuffix.Match(message)
	if namesLinter && !strings.HasSuffix(message, "(typecheck)") {
		return false
	}
	return compileError.Match(message)
}
