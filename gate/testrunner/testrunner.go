// Package testrunner holds the one list of test runners, and says whether a word or a call names one.
// It knows only what they are called. Reading their output is the job of gate/digest.
package testrunner

import (
	"path"
	"slices"
	"strings"
)

// runner is one way to start tests from a shell.
type runner struct {
	program string
	// subcommand is the argument that makes a program with many uses run tests.
	subcommand string
	// keyword is set if the program's name suggests tests wherever it appears. It is not set for a name
	// that lint commands mention too, as in `tox -e lint`, `eslint -f tap` or `eslint cypress`.
	keyword bool
}

var runners = []runner{
	// Python
	{program: "pytest", keyword: true},
	{program: "py.test"},
	{program: "unittest", keyword: true},
	{program: "tox"},
	{program: "nox"},
	{program: "manage.py", subcommand: "test"},

	// JavaScript
	{program: "jest", keyword: true},
	{program: "vitest", keyword: true},
	{program: "mocha", keyword: true},
	{program: "ava"},
	{program: "tap"},
	{program: "tape"},
	{program: "borp"},
	{program: "uvu"},
	{program: "jasmine"},
	{program: "karma"},
	{program: "node", subcommand: "--test"},
	{program: "tsx", subcommand: "--test"},
	{program: "deno", subcommand: "test"},
	{program: "bun", subcommand: "test"},
	{program: "playwright", subcommand: "test", keyword: true},
	{program: "cypress", subcommand: "run"},
	{program: "react-scripts", subcommand: "test"},
	{program: "ng", subcommand: "test"},

	// Go
	{program: "go", subcommand: "test"},
	{program: "gotestsum", keyword: true},

	// Rust
	{program: "cargo", subcommand: "test"},
	{program: "cargo", subcommand: "llvm-cov"},
	{program: "cargo", subcommand: "tarpaulin"},
	{program: "nextest", keyword: true},

	// Others
	{program: "bats"},
	{program: "ctest", keyword: true},
	{program: "dotnet", subcommand: "test"},
	{program: "phpunit"},
	{program: "rspec", keyword: true},
}

// hosts are the programs through which a runner or a task named "test" is started, as in `npx jest` and `make test`.
var hosts = strings.Fields("go cargo node npm npx pnpm yarn bun deno python python3 uv poetry make mvn gradle gradlew dotnet exec")

// IsProgram reports whether the program runs tests whatever its arguments are, as pytest does.
func IsProgram(program string) bool {
	return IsSubcommand(program, "")
}

// IsSubcommand reports whether the program runs tests when given this argument, as in `go test` and `node --test`.
func IsSubcommand(program, subcommand string) bool {
	return slices.ContainsFunc(runners, func(r runner) bool {
		return r.program == program && r.subcommand == subcommand
	})
}

// Keywords lists the runners whose name suggests tests wherever it appears in a command or in a check's name.
func Keywords() []string {
	var names []string
	for _, r := range runners {
		if r.keyword {
			names = append(names, r.program)
		}
	}
	return names
}

// IsCall reports whether the words of one simple command start tests, directly or through a host.
func IsCall(words []string) bool {
	if len(words) == 0 {
		return false
	}
	// The program is checked first because a bare `test` is the shell's own command.
	program := path.Base(words[0])
	if !IsProgram(program) && !slices.Contains(hosts, program) {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return word == "test" || word == "--test" || IsProgram(word)
	})
}
