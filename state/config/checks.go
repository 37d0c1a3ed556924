package config

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"loopgate/state"
)

var checkKinds = []state.CheckKind{state.KindLint, state.KindTypes, state.KindTest, state.KindBuild, state.KindHook}

// nameChecks gives each unnamed check a name of its own, taken from its command.
func nameChecks(checks []state.Check) {
	for i, check := range checks {
		if strings.TrimSpace(check.Name) != "" {
			continue
		}
		stem := commandName(check.Run)
		name := stem
		for n := 2; indexOf(checks, name) >= 0; n++ {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		checks[i].Name = name
	}
}

// launchers are the words of a command that only lead to the program that matters.
var launchers = strings.Fields("go npm pnpm yarn bun npx cargo make just uv poetry run exec env sh bash python python3 mvn mvnw gradle gradlew")

// commandName is the first word that says what a command does: "lint" in `npm run lint`.
func commandName(command string) string {
	name := "check"
	for word := range strings.FieldsSeq(command) {
		word = strings.Trim(word, `"'();`)
		if word == "" || word[0] == '-' || strings.Contains(word, "=") {
			continue
		}
		base := path.Base(word)
		name = cmp.Or(strings.TrimSuffix(base, path.Ext(base)), name)
		if !slices.Contains(launchers, name) {
			break
		}
	}
	return name
}

func indexOf(checks []state.Check, name string) int {
	return slices.IndexFunc(checks, func(check state.Check) bool { return check.Name == name })
}

func validChecks(checks []state.Check) *fault {
	for i := range checks {
		if found := validCheck(top("check").index(i), checks, i); found != nil {
			return found
		}
	}
	for i, check := range checks {
		if cycle := findCycle(checks, []string{check.Name}, map[string]bool{}); cycle != nil {
			return top("check").index(i).key("after").fault("remove one of them from `after`",
				"checks wait for each other: %s", strings.Join(cycle, " after "))
		}
	}
	return nil
}

func validCheck(at address, checks []state.Check, i int) *fault {
	check := checks[i]
	if strings.TrimSpace(check.Run) == "" {
		return at.key("run").fault(`add its command, such as run = "npm test"`, "check %q has no run", check.Name)
	}
	if indexOf(checks, check.Name) < i {
		return at.key("name").fault("give each check a name of its own", "two checks are named %q", check.Name)
	}
	names := make([]string, len(checks))
	for i, check := range checks {
		names[i] = check.Name
	}
	return cmp.Or(
		validChoices(at.key("kind"), []state.CheckKind{cmp.Or(check.Kind, state.KindTest)}, checkKinds),
		validChoices(at.key("after"), check.After, names),
		validPath(at.key("dir"), check.Dir),
		validPath(at.key("coverage"), check.Coverage),
		validGlobs(at.key("paths"), check.Paths),
	)
}

// findCycle extends a chain of `after` until it returns to its first check, or returns nil.
func findCycle(checks []state.Check, chain []string, seen map[string]bool) []string {
	for _, next := range checks[indexOf(checks, chain[len(chain)-1])].After {
		longer := append(slices.Clip(chain), next)
		if next == chain[0] {
			return longer
		}
		if !seen[next] {
			seen[next] = true
			if cycle := findCycle(checks, longer, seen); cycle != nil {
				return cycle
			}
		}
	}
	return nil
}
