package audit

import (
	"path"
	"strings"

	"loopgate/state"
)

// checkTools gives the kind of check that a program runs, or a program with its subcommand.
var checkTools = map[state.CheckKind]set{
	state.KindTest: setOf(`pytest py.test unittest tox nox jest vitest mocha ava tap tape borp uvu jasmine karma bats rspec phpunit ctest
		gotestsum nextest node+--test tsx+--test go+test cargo+test playwright+test cypress+run deno+test bun+test dotnet+test
		manage.py+test react-scripts+test ng+test cargo+llvm-cov cargo+tarpaulin`),
	state.KindLint: setOf(`eslint ruff flake8 pylint golangci-lint staticcheck go+vet cargo+clippy biome oxlint standard xo shellcheck
		pre-commit+run lint-staged`),
	state.KindTypes: setOf("mypy pyright tsc vue-tsc tsd ty+check cargo+check"),
}

var (
	taskRunners = setOf("npm pnpm yarn bun make just task mvn mvnw gradle gradlew hatch poetry turbo nx $(MAKE)")
	notRunning  = setOf("echo printf install add uninstall which command rm mkdir cp cat name: uses: description: import")
)

// checkKind returns the kind of check that a shell command runs, or "".
func checkKind(command string) state.CheckKind {
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(command))
	for i, word := range words {
		program, pair := path.Base(strings.TrimLeft(word, "@-+(")), ""
		if notRunning[program] || strings.HasPrefix(word, "#") {
			break
		}
		if program == "$(GO)" {
			program = "go"
		}
		for _, later := range words[i+1 : min(len(words), i+4)] {
			if pair = program + "+" + later; later == "--test" || later[0] != '-' && later[0] != '+' {
				break
			}
		}
		for _, kind := range []state.CheckKind{state.KindTest, state.KindLint, state.KindTypes} {
			if checkTools[kind][program] && word[0] != '-' || checkTools[kind][pair] || checkTools[kind][program] && i == 0 {
				return kind
			}
		}
		if taskRunners[program] {
			for _, task := range words[i+1 : min(len(words), i+5)] {
				if kind := taskKind(task); kind != "" {
					return kind
				}
			}
		}
	}
	return ""
}

var taskNames = map[string]state.CheckKind{
	"test": state.KindTest, "tests": state.KindTest, "check": state.KindTest, "verify": state.KindTest, "unit": state.KindTest,
	"coverage": state.KindTest, "cover": state.KindTest, "lint": state.KindLint, "vet": state.KindLint,
	"typecheck": state.KindTypes, "types": state.KindTypes,
}

// taskKind returns the kind of check that a script's or a target's name promises, or "".
func taskKind(name string) state.CheckKind {
	first, _, _ := strings.Cut(strings.NewReplacer("-", ":", "_", ":").Replace(name), ":")
	return taskNames[first]
}
