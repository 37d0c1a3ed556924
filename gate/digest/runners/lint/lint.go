// Package lint reads the findings of compilers, type checkers and linters. It goes by layout, which many tools share.
package lint

import (
	"encoding/json"
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// RustcStyle is rustc, Clippy and Ruff, which print a message and then " --> file:line".
var RustcStyle = runners.Runner{
	NewParser: func(stream runners.Stream) runners.Parser { return &rustcParser{history: stream.History} },
	Printed:   []runners.PrintedReport{{Prefix: "[{", Opens: `    "cell": `, Closes: "]", Decode: decodeRuff}},
}

// OneLine is the tools that print a finding on one line: go vet, tsc, mypy, flake8, gcc, javac and their like.
// It also reads ESLint's table and ShellCheck.
var OneLine = runners.Runner{
	NewParser: func(stream runners.Stream) runners.Parser { return &oneLineParser{history: stream.History} },
	Printed:   []runners.PrintedReport{{Opens: `[{"filePath":`, Closes: `[{"filePath":`, Decode: decodeESLint}},
}

// hasPythonRule reports whether a message starts with a rule such as F401.
func hasPythonRule(message string) bool {
	number := strings.TrimLeft(message, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	hasCode := len(number) < len(message) && scan.Digits(number) >= 3
	return hasCode || scan.StartsWith(message, "invalid-syntax", "SyntaxError")
}

func isPythonSyntaxError(message string) bool {
	return scan.StartsWith(message, "E999", "invalid-syntax", "SyntaxError")
}

func decodeESLint(text, root string, found *result.Tally) error {
	const errorSeverity = 2
	var files []struct {
		FilePath string
		Messages []struct {
			RuleID, Message string
			Severity, Line  int
			Fatal           bool
		}
	}
	if err := json.Unmarshal([]byte(text), &files); err != nil {
		return err
	}
	for _, file := range files {
		for _, m := range file.Messages {
			if m.Severity == errorSeverity {
				at := scan.Place{File: runners.RelativePath(file.FilePath, root), Line: m.Line}
				found.AddFinding(at, m.Message+" "+m.RuleID).Broken = m.Fatal
			}
		}
	}
	return nil
}

func decodeRuff(text, root string, found *result.Tally) error {
	var findings []struct {
		Filename, Code, Message string
		Location                struct{ Row int }
	}
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&findings); err != nil {
		return err
	}
	for _, f := range findings {
		at := scan.Place{File: runners.RelativePath(f.Filename, root), Line: f.Location.Row}
		message := strings.TrimSpace(f.Code + " " + f.Message)
		found.AddFinding(at, message).Broken = isPythonSyntaxError(message)
	}
	return nil
}
