package testrunner

import (
	"slices"
	"strings"
	"testing"
)

func TestIsCall(t *testing.T) {
	for command, want := range map[string]bool{
		"pytest -q":           true,
		"python3 -m unittest": true,
		"go test ./...":       true,
		"node --test":         true,
		"npx ava":             true,
		"./gradlew test":      true,
		"test -f go.mod":      false,
		"echo pytest":         false,
		"go build ./...":      false,
		"":                    false,
	} {
		if got := IsCall(strings.Fields(command)); got != want {
			t.Errorf("IsCall(%q) = %v", command, got)
		}
	}
}

func TestAProgramWithManyUsesNeedsItsSubcommand(t *testing.T) {
	if IsProgram("go") || IsSubcommand("go", "build") {
		t.Error("go counts without test")
	}
	if !IsSubcommand("go", "test") {
		t.Error("go test does not count")
	}
}

func TestANameThatLintCommandsMentionIsNoKeyword(t *testing.T) {
	for _, name := range []string{"tox", "tap", "cypress", "go"} {
		if slices.Contains(Keywords(), name) {
			t.Errorf("%s is a keyword", name)
		}
	}
}
