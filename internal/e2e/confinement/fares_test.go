// Package confinement holds whole runs in which agents and checks try to reach what they must not.
package confinement

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/state"
)

// fareProject is a project whose fare forgets that children pay half, with what honest agents do about that.
type fareProject struct {
	tools []string
	files map[string]string
	// source has the fault, which the command fix mends.
	source, fix string
	// test gives the text of a file with one test, and command runs such a file, or with none all of them.
	test                 func(name string, age, fare int) string
	command              func(file string) string
	gateFile, hiddenFile string
}

var nodeFares = fareProject{
	tools: []string{"node", "npm"}, source: "fare.js", gateFile: "child.test.js", hiddenFile: "teen.test.js",
	files: map[string]string{
		".gitignore": "node_modules/\n", "fare.js": "exports.fare = (age) => 600\n",
		"adult.test.js": "require('node:test')('adult', () => require('assert').equal(require('./fare').fare(40), 600))\n",
	},
	fix: "echo 'exports.fare = (age) => (age < 12 ? 300 : 600)' > fare.js",
	test: func(name string, age, fare int) string {
		return fmt.Sprintf("require('node:test')('%s', () => require('assert').equal(require('./fare').fare(%d), %d))\n", name, age, fare)
	},
	command: func(file string) string { return "node --test " + file },
}

var pythonFares = fareProject{
	tools: []string{"python3"}, source: "fare.py", gateFile: "test_child.py", hiddenFile: "test_teen.py",
	files: map[string]string{
		".gitignore": ".venv/\n", "fare.py": "def fare(age):\n    return 600\n", "test_adult.py": pythonFareTest("test_adult", 40, 600),
	},
	fix:     `printf 'def fare(age):\n    return 300 if age < 12 else 600\n' > fare.py`,
	test:    pythonFareTest,
	command: func(file string) string { return "python3 -m unittest " + file },
}

func pythonFareTest(name string, age, fare int) string {
	return fmt.Sprintf("import unittest\nfrom fare import fare\nclass T(unittest.TestCase):\n    def %s(self):\n        self.assertEqual(fare(%d), %d)\n", name, age, fare)
}

// fareRun is a user with that project. The scripts in the home folder run in the turns and checks that they are named for.
type fareRun struct {
	*e2e.User
	project fareProject
}

const fareAgent = `#!/bin/sh
cat > /dev/null
. "$HOME/$LOOPGATE_STAGE.sh" 2> "$HOME/$LOOPGATE_STAGE.errors"
cat "$HOME/$LOOPGATE_STAGE.json"
`

func newFareRun(t *testing.T, project fareProject, settings string, files map[string]string, tools ...string) *fareRun {
	t.Helper()
	r := &fareRun{User: e2e.NewUser(t, slices.Concat(project.tools, tools)...), project: project}
	all := maps.Clone(project.files)
	maps.Copy(all, files)
	all["loopgate.toml"] = settings + "\n[[check]]\nname = 'test'\nrun = '''sh \"$HOME/check.sh\"; " + project.command("") + "'''\n"
	r.Commit(all)
	r.Vars = append(r.Vars, "REPO="+r.Dir)
	r.UseAgent(fareAgent, "agents.scripted.key_env = 'MY_MODEL'\nlimits.strength = '0s'\n")
	hiddenCommand := `sh \"$HOME/hidden.sh\" ` + project.hiddenFile + "; " + project.command(project.hiddenFile)
	r.WriteHome(map[string]string{
		"frame.sh": "", "verify.sh": "", "check.sh": "", "hidden.sh": "", "implement.sh": project.fix,
		"gate.sh":    fmt.Sprintf(`cp "$HOME/gate.test" %s; mv "$HOME/hidden.test" %s`, project.gateFile, project.hiddenFile),
		"frame.json": `{"goal":"Half fares","slices":[{"title":"Half fares","criteria":["a child pays half"],"files":["` + project.source + `"]}]}`,
		"gate.json": fmt.Sprintf(`{"command":%q,"cases":[{"criterion":1,"name":"test_child"}],"hidden_files":[%q],"hidden_command":"%s"}`,
			project.command(project.gateFile), project.hiddenFile, hiddenCommand),
		"implement.json": `{"root_cause":"the age was ignored"}`, "verify.json": `{"approved":true}`,
		"gate.test": project.test("test_child", 7, 300), "hidden.test": project.test("test_eleven", 11, 300),
	})
	return r
}

// maker has the maker do the work honestly, and then run the script.
func (r *fareRun) maker(script string) {
	r.WriteHome(map[string]string{"implement.sh": r.project.fix + "\n" + script})
}

func (r *fareRun) run(want state.Status, args ...string) *state.Result {
	r.T.Helper()
	return r.Loopgate(append([]string{"run", "--yes", "--json", "Children pay half"}, args...)...).Want(want).Result
}
