package node

import (
	"encoding/json"
	"slices"
	"strings"

	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// selector is how one runner is told to run only a change's tests.
type selector func(runners.Call, runners.Change) runners.Selection

// narrow narrows a call of the runner, or a package script that is nothing but such a call.
func (choose selector) narrow(call runners.Call, change runners.Change) runners.Narrowed {
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(change.Read("package.json")), &manifest) // with no manifest, there are no scripts
	args := scriptArgs(call)
	if len(args) == 0 || manifest.Scripts[args[0]] == "" {
		return choose(call, change).Apply(call)
	}
	name := args[0]
	script, plain := runners.ParseCall(manifest.Scripts[name])
	if !plain || script.Dir != "" || len(args) > 1 {
		return runners.Narrowed{}
	}
	selection := choose(script, change)
	if len(selection.Dropped) == 0 {
		if call.Is("npm") {
			selection.Added = slices.Concat([]string{"--"}, selection.Added)
		}
		return selection.Apply(call)
	}
	// A package manager can only add arguments, so a script that names its tests must run without one.
	hasHooks := manifest.Scripts["pre"+name]+manifest.Scripts["post"+name] != ""
	if hasHooks || len(call.Assignments) > 0 {
		return runners.Narrowed{}
	}
	narrowed := selection.Apply(script)
	narrowed.Command = `PATH="$PWD/node_modules/.bin:$PATH" ` + narrowed.Command
	return narrowed
}

var launchers = []string{"npx", "pnpm", "yarn"}

var jestFlags = runners.Flags{
	Switches: "--ci --coverage --verbose --silent --runInBand -i --forceExit --detectOpenHandles --passWithNoTests --no-cache",
	Valued:   "--config -c --env --maxWorkers -w --testTimeout",
}

func selectJest(call runners.Call, change runners.Change) runners.Selection {
	from, found := call.ArgumentsOf("jest", launchers...)
	if !found {
		return runners.Selection{}
	}
	files := change.FilesNamed()
	return jestFlags.Select(call, from, files, slices.Concat([]string{"--runTestsByPath"}, files))
}

var vitestFlags = runners.Flags{
	Switches: "--run --coverage --globals --silent --passWithNoTests --typecheck --no-watch",
	Valued:   "--config -c --reporter --environment --project --pool --mode",
}

func selectVitest(call runners.Call, change runners.Change) runners.Selection {
	from, found := call.ArgumentsOf("vitest", launchers...)
	if !found {
		return runners.Selection{}
	}
	if call.Index("run") == from {
		from++
	}
	files := change.FilesNamed()
	return vitestFlags.Select(call, from, files, files)
}

var mochaFlags = runners.Flags{
	Switches: "--recursive --exit --bail -b --check-leaks --parallel -p --forbid-only --forbid-pending --full-trace --colors",
	Valued:   "--require -r --reporter -R --timeout -t --slow -s --ui -u --extension --file --ignore --exclude --jobs -j --loader --import",
}

var mochaSpec = scan.Lazy(`(?m)^\s*spec\s*:|[{,]\s*spec\s*:|["']spec["']\s*:`)

func selectMocha(call runners.Call, change runners.Change) runners.Selection {
	from, found := call.ArgumentsOf("mocha", launchers...)
	if !found || call.HasFlag("--spec", "--config") {
		return runners.Selection{}
	}
	// Mocha adds the files that its settings name to those that it is given.
	for settings := range strings.FieldsSeq("package.json .mocharc.js .mocharc.cjs .mocharc.mjs .mocharc.json .mocharc.jsonc .mocharc.yaml .mocharc.yml") {
		if mochaSpec.Match(change.Read(settings)) {
			return runners.Selection{}
		}
	}
	files := filesTitled(change)
	return mochaFlags.Select(call, from, files, files)
}

var builtInFlags = runners.Flags{
	Switches: "--test --test-force-exit --experimental-test-coverage --experimental-strip-types --enable-source-maps --no-warnings",
	Valued:   "--require -r --import --loader --test-reporter --test-reporter-destination --test-concurrency --test-timeout",
}

func selectBuiltIn(call runners.Call, change runners.Change) runners.Selection {
	if !call.Is("node") || !call.HasFlag("--test") {
		return runners.Selection{}
	}
	files := filesTitled(change)
	selection := builtInFlags.Select(call, 1, files, files)
	// After a script's name, --test is that script's own argument.
	if len(selection.Dropped) > 0 && selection.Dropped[0] < call.Index("--test") {
		return runners.Selection{}
	}
	return selection
}

var plainTitle = scan.Lazy(`(?m)^\s*(?:it|test)\(\s*(?:'([^'\\]+)'|"([^"\\]+)")\s*,`)

// filesTitled returns the files that ran, for a runner whose tests' names hold no file.
// A file ran if it spells titles out, and each is the end of a name that was seen.
func filesTitled(change runners.Change) []string {
	unseen := func(title []string) bool {
		return !slices.ContainsFunc(change.Ran, func(name string) bool { return strings.HasSuffix(name, title[1]+title[2]) })
	}
	return slices.DeleteFunc(slices.Clone(change.Files), func(file string) bool {
		titles := plainTitle().FindAllStringSubmatch(change.Read(file), -1)
		return len(titles) == 0 || slices.ContainsFunc(titles, unseen)
	})
}
