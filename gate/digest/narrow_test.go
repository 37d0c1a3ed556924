package digest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"loopgate/gate/digest/runners"
	"loopgate/internal/testenv"
	"loopgate/state"
)

func TestNarrowEditsOnlyWhatItIsSureOf(t *testing.T) {
	files := map[string]string{
		"cart/a_test.go":  "package cart\n\nfunc TestMain(m *testing.M) {}\nfunc TestTax(t *testing.T) {}\nfunc ExampleTax() {}\n",
		"live/a_test.go":  "package live\n\nfunc TestTax(t *testing.T) {}\n",
		"t/a b.test.js":   "test('adds tax', () => {});\n",
		"t/live.test.js":  "test('adds tax', () => {});\ntest('calls the bank', () => {});\n",
		"t/helper.js":     "exports.same = () => {};\n",
		"t/test_a.py":     "",
		"t/test_live.py":  "",
		"t/testdata/a.go": "",
	}
	change := runners.Change{Files: slices.Sorted(maps.Keys(files)), Read: func(file string) string { return files[file] }}
	for _, c := range []struct{ command, manifest, want string }{
		{"go test -race -tags slow ./... -timeout 1m", "", "go test -race -tags slow -timeout 1m -run '^(TestTax|ExampleTax)$' ./cart"},
		{"go test -run=Unit ./...", "", ""},
		{"go test -mine value ./...", "", ""},
		{"go test $PACKAGES", "", ""},
		{"go vet ./... && go test ./...", "", ""},
		{"cd api && go test ./...", "", ""},
		{"make test", "", ""},
		{"uv run --with pytest python -m pytest -k t t 2>&1", "", "uv run --with pytest python -m pytest -k t t/test_a.py 2>&1"},
		{"pytest --cov", "", ""},
		{"docker run image pytest", "", ""},
		{"npx vitest run src", "", "npx vitest run 't/a b.test.js'"},
		{"node --test --import tsx 't/**'", "", "node --test --import tsx 't/a b.test.js'"},
		{"node run.js --test", "", ""},
		{"npm test", `"scripts": {"pretest": "tsc", "test": "jest --ci"}`, "npm test -- --runTestsByPath 't/a b.test.js'"},
		{"pnpm test", `"scripts": {"test": "mocha"}`, "pnpm test 't/a b.test.js'"},
		{"npm test", `"scripts": {"test": "mocha -r setup t"}`, `PATH="$PWD/node_modules/.bin:$PATH" mocha -r setup 't/a b.test.js'`},
		{"npm test", `"scripts": {"pretest": "tsc", "test": "mocha t"}`, ""},
		{"npm test", `"scripts": {"test": "jest && eslint ."}`, ""},
		{"npm test --workspace api", `"scripts": {"test": "jest"}`, ""},
		{"mocha", `"mocha": {"spec": "t"}`, ""},
	} {
		change.Ran = []string{"shop/cart > TestTax", "shop/cart > ExampleTax", "t/a b.test.js > adds tax"}
		if strings.Contains(c.command, "pytest") {
			change.Ran = []string{"t/test_a.py > test_tax"}
		}
		files["package.json"] = "{" + c.manifest + "}"
		if got, found := Narrow(c.command, change); got.Command != c.want || found != (c.want != "") {
			t.Errorf("%s with %s is narrowed to %q, want %q", c.command, c.manifest, got.Command, c.want)
		}
	}
}

func TestANarrowedCommandRunsOnlyTheChangedTestsWithRealTools(t *testing.T) {
	const (
		global  = "it('NAME', () => {});\n"
		builtIn = "const { it } = require('node:test');\n" + global
	)
	for _, c := range []struct{ tool, command, script, file, source string }{
		{"go", "go test ./...", "", "NAME_test.go", "package shop\n\nimport \"testing\"\n\nfunc Test_NAME(*testing.T) {}\n"},
		{"pytest", "pytest -q test", "", "test/test_NAME.py", "def test_NAME():\n    pass\n"},
		{"jest", "npm test", "jest", "test/NAME.test.js", global},
		{"vitest", "npm test", "vitest run --globals", "test/NAME.test.js", global},
		{"mocha", "npm test", "mocha --recursive test", "test/NAME.test.js", global},
		{"node", "npm test", "node --test", "test/NAME.test.js", builtIn},
		{"pnpm", "pnpm test", "node --test", "test/NAME.test.js", builtIn},
		{"npm", "npm test", "node --test test/*.js", "test/NAME.test.js", builtIn},
	} {
		t.Run(c.tool, func(t *testing.T) {
			t.Parallel()
			dir := project(t, "bare", c.tool)
			changed := strings.ReplaceAll(c.file, "NAME", "fresh")
			files := map[string]string{
				"package.json": `{"scripts": {"test": "` + c.script + `"}}`,
				changed:        strings.ReplaceAll(c.source, "NAME", "fresh"), strings.ReplaceAll(c.file, "NAME", "old"): strings.ReplaceAll(c.source, "NAME", "old"),
			}
			testenv.Write(t, dir, files)
			whole := runOnce(t, dir, c.command)
			narrowed, found := Narrow(c.command, runners.Change{Files: []string{changed}, Ran: whole.Passed, Read: func(file string) string { return files[file] }})
			if !found || len(whole.Passed) != 2 {
				t.Fatalf("not narrowed after %+v", whole)
			}
			got := runOnce(t, dir, narrowed.Command)
			ranOneOfThem := got.Outcome == state.Passed && len(got.Passed) == 1 && slices.Contains(whole.Passed, got.Passed[0])
			if !ranOneOfThem || !strings.HasSuffix(got.Passed[0], "fresh") {
				t.Errorf("%s gives %+v", narrowed.Command, got)
			}
		})
	}
}
