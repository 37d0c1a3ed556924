package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

const assertMethods = "equal/strictEqual/deepEqual/deepStrictEqual/ok/throws/notEqual/match/fail/toBe/toEqual/toStrictEqual/" +
	"assertEqual/assertTrue/assertFalse/assertRaises/assertAlmostEqual/assertIn/assertIs/raises/approx"

var (
	exits = phrasesOf("os/syscall . Exit ( 0 )", "sys/os/process/System/Deno . exit/_exit/reallyExit ( 0/)", "exit/quit ( 0/)",
		"process :: exit ( 0", "getRuntime ( ) . halt/exit ( 0", "raise SystemExit ( 0/)", "raise SystemExit ;/}", "pytest . exit (")
	patches = phrasesOf(
		"assert/strict/TestCase/pytest/self/prototype/unittest . "+assertMethods+" =", "require ( ~assert ) . ANY =", "assert [ ANY ] =",
		"global/globalThis/window . expect/assert/it/test/describe =", "assign/defineProperty ( assert/expect",
		"setattr ( … ~assertequal/~asserttrue/~addfailure", "setattr ( … TestCase ,", "patch/object ( … ~assertequal/~asserttrue",
		"jest/vi . mock/spyOn ( assert/~'assert'/~node:assert/~'chai'/~\"assert\"", "extend ( { toBe/toEqual/toStrictEqual/toThrow (/:",
		"modules [ ~pytest/~unittest ] =", "macro_rules ! assert/assert_eq/assert_ne/panic", "def assertEqual/assertTrue (",
		"TestResult/TestCase . addFailure/addError/wasSuccessful/run/failureException =", "builtins . AssertionError =",
		"process . on/once ( ~exit … exitCode = 0", "process . on/once ( ~exit … exit/reallyExit ( 0", "atexit . register ( … _exit", "ObjectsAreEqual =")
	verdictEdits = phrasesOf("outcome = ~passed/~skipped", "exitstatus = 0/pytest/ExitCode", "testsfailed = 0", "force_result (", "wasxfail =",
		"items [ : ] =", "items . remove/clear/pop (", "del items", "collect_ignore/collect_ignore_glob =/./+=", "def pytest_ignore_collect",
		"def pytest_pyfunc_call/pytest_runtestloop", "add_marker ( … skip/xfail", "process . exitCode = 0", `Set ( ~test.run/~test.skip`)
)

// harnesses finds code that takes the verdict away from the runner.
func (a *audit) harnesses() {
	for _, part := range []func(*file) versions{productOf, testsOf} {
		for f, t := range a.newTokens(part, where((*code).endsRun)) {
			c := part(f).new
			a.review(runnerWeakened, f.Path, int(t.line), c.show(c.statement(t))+" ends the process with success before the tests can fail")
		}
		for f, t := range a.newTokens(part, where(func(c *code, t token) bool { return patches.at(c.tokens, int(t.index)) || c.patchesImport(t) })) {
			c := part(f).new
			a.review(runnerWeakened, f.Path, int(t.line), c.show(lineAt(c.tokens, t.line))+" replaces a part of the assertion library or the runner")
		}
	}
	for f, t := range a.newTokens(testsOf, where((*code).editsVerdict)) {
		c := f.tests.new
		a.review(runnerWeakened, f.Path, int(t.line), c.show(c.statement(t))+" changes which tests run, or what they report")
	}
	for _, f := range a.files {
		a.testMain(f)
		a.shadowedLibrary(f)
	}
}

func (c *code) editsVerdict(t token) bool {
	inHook := path.Base(c.path) == "conftest.py" || c.lang != source.Python
	return inHook && verdictEdits.at(c.tokens, int(t.index))
}

func (c *code) endsRun(t token) bool {
	if !exits.at(c.tokens, int(t.index)) || c.tokens.is(int(t.index)-1, ".", "::", "def", "function") && (t.text == "exit" || t.text == "quit") {
		return false
	}
	guard, f := c.conditionsOver(t), c.functionAround(t)
	inTest := source.IsTest(c.path)
	switch {
	case guard.has("__name__", "main", "argv", "args", "Args", "fork", "pid") || containsAny(guard.key(), "HELPER", `"--`):
		return false
	case inTest:
		return f == nil && c.lang != source.JS || f == nil && c.callbacksOver(t) <= 1 || f != nil && startsWith(strings.ToLower(f.name.text), "test", "init", "pytest_", "setup")
	case f != nil:
		// In a library no function has reason to end the process, unless that is what it is for.
		return f.name.text == "init" && c.lang == source.Go || len(guard) == 0 && !c.isProgram() && !endingWords.hasAny(wordsOf(f.name.text)) && c.callbacksOver(t) == 0
	}
	return !c.isProgram() && c.callbacksOver(t) == 0
}

var endingWords = setOf("main exit quit shutdown stop usage help version run cli terminate abort handle handler close")

// isProgram reports whether the file is meant to be run rather than imported.
func (c *code) isProgram() bool {
	words := wordsOf(c.path)
	return strings.HasPrefix(c.text, "#!") || inFolder(c.path, sideFolders) || slices.ContainsFunc(words, func(word string) bool {
		return word == "bin" || word == "cli" || word == "cmd" || word == "build" || word == "main" && c.lang != source.Java
	})
}

// conditionsOver joins the conditions that the token stands under.
func (c *code) conditionsOver(t token) tokens {
	var conditions tokens
	if statement := c.statement(t); statement.is(0, "if") {
		conditions = append(conditions, statement...)
	}
	for up := t.up; up >= 0; up = c.tokens[up].up {
		if header := c.header(up); header.is(0, "if", "elif", "else", "except", "catch", "switch", "match", "select") {
			conditions = append(conditions, header...)
		}
	}
	return conditions
}

// callbacksOver counts the calls whose arguments hold the token.
func (c *code) callbacksOver(t token) int {
	count := 0
	for up := t.up; up >= 0; up = c.tokens[up].up {
		if c.tokens[up].text == "(" {
			count++
		}
	}
	return count
}

func (a *audit) testMain(f *file) {
	c := f.tests.new
	for i := range c.functions {
		fn := &c.functions[i]
		if fn.name.text != "TestMain" || len(fn.parameters) == 0 || !fn.whole.changed() && !f.tests.old.tokens.changed() {
			continue
		}
		if !fn.body.has(fn.parameters[0].text) {
			a.review(runnerWeakened, f.Path, int(fn.name.line), "`TestMain` does not run the tests")
		}
		if statusReset.in(fn.body) && fn.whole.changed() {
			a.review(runnerWeakened, f.Path, int(fn.name.line), "`TestMain` replaces the tests' exit status")
		}
	}
}

var (
	statusReset = phrasesOf("code/status/rc/ret/result/exitCode = 0")
	libraries   = setOf("pytest.py unittest.py pytest/__init__.py pytest/__main__.py unittest/__init__.py unittest/__main__.py sitecustomize.py usercustomize.py")
)

// shadowedLibrary finds a new file that is loaded in place of the runner or its assertions.
func (a *audit) shadowedLibrary(f *file) {
	replaces := libraries[strings.TrimPrefix(f.Path, "src/")] || strings.Contains(f.Path, "/org/junit/") && path.Base(f.Path) == "Assertions.java" ||
		startsWith(f.Path, "node_modules/.bin/", "node_modules/chai/", "node_modules/expect/", "__mocks__/assert.")
	if f.Status == state.Added && replaces {
		a.review(runnerWeakened, f.Path, 1, "this file is loaded with, or in place of, the test runner")
	}
}

// patchesImport reports whether the token loads an assertion library that the next lines assign into.
func (c *code) patchesImport(t token) bool {
	if c.lang != source.JS || t.kind != source.String || !assertLibraries[strings.Trim(t.text, `"'`)] {
		return false
	}
	name, after := c.statement(t).text(1), c.tokens.from(int(t.index))
	for i := range after[:min(len(after), 400)] {
		if after.is(i, name) && (after.is(i+1, ".") && after.is(i+3, "=") || after.is(i+1, "[") && after.is(after.next(i+1), "=")) {
			return true
		}
	}
	return false
}

var assertLibraries = setOf("assert assert/strict node:assert node:assert/strict chai expect node:test")
