package detect

import (
	"slices"
	"strings"
	"unicode"

	"loopgate/adapters/shell"
	"loopgate/gate/testrunner"
	"loopgate/state"
)

var cheapestFirst = []state.CheckKind{state.KindLint, state.KindTypes, state.KindTest, state.KindBuild, state.KindHook}

// kindWords are tried in order. Tests come first, so that a command that lints and tests still has its tests compared by name.
var kindWords = []struct {
	kind  state.CheckKind
	words string
}{
	{state.KindTest, "test tests spec specs unit e2e integration " + strings.Join(testrunner.Keywords(), " ")},
	{state.KindHook, "hook hooks precommit"},
	{state.KindTypes, "types typecheck typechecks typing tsc mypy pyright"},
	{state.KindLint, "lint linter vet fmt format style gofmt eslint prettier biome ruff flake8 pylint black clippy staticcheck shellcheck stylelint rubocop"},
	{state.KindBuild, "build compile bundle"},
}

// Arrange fills in each check's kind, and orders the checks cheapest first, each behind those that it needs.
func Arrange(checks []state.Check) []state.Check {
	sorted := slices.Clone(checks)
	for i, check := range sorted {
		if check.Kind == "" {
			sorted[i].Kind = kindOf(check)
		}
	}
	slices.SortStableFunc(sorted, func(a, b state.Check) int {
		return slices.Index(cheapestFirst, a.Kind) - slices.Index(cheapestFirst, b.Kind)
	})
	return needsFirst(sorted, func(check, other state.Check) bool { return slices.Contains(check.After, other.Name) })
}

// needsFirst keeps the order of items, but pulls what each needs in front of it. Items in a cycle are all kept.
func needsFirst[T any](items []T, needs func(item, other T) bool) []T {
	ordered := items[:0:0]
	seen := make([]bool, len(items))
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		for j, other := range items {
			if needs(items[i], other) {
				visit(j)
			}
		}
		ordered = append(ordered, items[i])
	}
	for i := range items {
		visit(i)
	}
	return ordered
}

// kindOf guesses a check's kind from its name, or else from its command.
func kindOf(check state.Check) state.CheckKind {
	// Flags and paths say what a command reads, not what it does: `eslint test/`.
	programs := slices.DeleteFunc(shell.RoughWords(check.Run), func(word string) bool { return word[0] == '-' || strings.HasSuffix(word, "/") })
	for _, text := range []string{check.Name, strings.Join(programs, " ")} {
		text = strings.NewReplacer("type-check", "typecheck", "pre-commit", "precommit").Replace(strings.ToLower(text))
		nameParts := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		for _, entry := range kindWords {
			if mentions(entry.words, nameParts...) {
				return entry.kind
			}
		}
	}
	return state.KindTest
}
