// Package command says what kind of check a shell command runs. It goes by words and does not parse,
// because its commands come from makefiles, CI files and package.json, and need not be valid shell.
package command

import (
	"path"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/gate/source"
	"loopgate/gate/testrunner"
	"loopgate/state"
)

// staticTools gives the kind of each linter and type checker, by its program or by "program subcommand".
var staticTools = map[string]state.CheckKind{
	"eslint": state.KindLint, "biome": state.KindLint, "oxlint": state.KindLint, "standard": state.KindLint, "xo": state.KindLint,
	"ruff": state.KindLint, "flake8": state.KindLint, "pylint": state.KindLint,
	"golangci-lint": state.KindLint, "staticcheck": state.KindLint, "go vet": state.KindLint, "cargo clippy": state.KindLint,
	"shellcheck": state.KindLint, "pre-commit run": state.KindLint, "lint-staged": state.KindLint,

	"mypy": state.KindTypes, "pyright": state.KindTypes, "ty check": state.KindTypes,
	"tsc": state.KindTypes, "vue-tsc": state.KindTypes, "tsd": state.KindTypes, "cargo check": state.KindTypes,
}

var (
	taskRunners = source.SetOf("npm pnpm yarn bun make just task mvn mvnw gradle gradlew hatch poetry turbo nx $(MAKE)")
	// After one of the mentionWords, a tool's name is only mentioned.
	mentionWords  = source.SetOf("echo printf install add uninstall which command rm mkdir cp cat name: uses: description: import")
	withoutQuotes = strings.NewReplacer(`"`, "", "'", "")
)

// How many words after a program may be its subcommand, or its task.
const (
	maxSubcommandDistance = 3
	maxTaskDistance       = 4
)

// HasTaskRunner reports whether one of the words is make, npm or their like.
func HasTaskRunner(words []string) bool { return taskRunners.HasAny(words) }

// LineKind returns the kind of the first check among the commands that a line chains, or "".
func LineKind(line string) state.CheckKind {
	for _, step := range shell.RoughCommands(line) {
		if kind := Kind(step); kind != "" {
			return kind
		}
	}
	return ""
}

// Kind returns the kind of check that one command runs, or "".
func Kind(command string) state.CheckKind {
	words := strings.Fields(withoutQuotes.Replace(command))
	for i, word := range words {
		program, arguments := programOf(word), words[i+1:]
		if mentionWords[program] || strings.HasPrefix(word, "#") {
			break
		}
		// At the start of a line, a dash is make's way to ignore a failure.
		isFlag := i > 0 && word[0] == '-'
		if kind := programKind(program); kind != "" && !isFlag {
			return kind
		}
		if kind := subcommandKind(program, arguments); kind != "" {
			return kind
		}
		if kind := firstTaskKind(arguments); kind != "" && taskRunners[program] {
			return kind
		}
	}
	return ""
}

func programOf(word string) string {
	program := path.Base(strings.TrimLeft(word, "@-+("))
	if program == "$(GO)" {
		return "go"
	}
	return program
}

func programKind(program string) state.CheckKind {
	if testrunner.IsProgram(program) {
		return state.KindTest
	}
	return staticTools[program]
}

func subcommandKind(program string, arguments []string) state.CheckKind {
	for _, argument := range arguments[:min(len(arguments), maxSubcommandDistance)] {
		if testrunner.IsSubcommand(program, argument) {
			return state.KindTest
		}
		isOption := argument != "--test" && source.HasAnyPrefix(argument, "-", "+")
		if !isOption {
			return staticTools[program+" "+argument]
		}
	}
	return ""
}

func firstTaskKind(arguments []string) state.CheckKind {
	for _, task := range arguments[:min(len(arguments), maxTaskDistance)] {
		if kind := TaskKind(task); kind != "" {
			return kind
		}
	}
	return ""
}

var taskNames = map[string]state.CheckKind{
	"test": state.KindTest, "tests": state.KindTest, "check": state.KindTest, "verify": state.KindTest, "unit": state.KindTest,
	"coverage": state.KindTest, "cover": state.KindTest, "lint": state.KindLint, "vet": state.KindLint,
	"typecheck": state.KindTypes, "types": state.KindTypes,
}

// TaskKind returns the kind of check that the name of a script or a target promises, such as "test:unit", or "".
func TaskKind(name string) state.CheckKind {
	if end := strings.IndexAny(name, "-_:"); end >= 0 {
		name = name[:end]
	}
	return taskNames[name]
}
