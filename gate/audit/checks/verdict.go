package checks

import (
	"path"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
	"loopgate/state"
)

const assertMethods = "equal/strictEqual/deepEqual/deepStrictEqual/ok/throws/notEqual/match/fail/toBe/toEqual/toStrictEqual/" +
	"assertEqual/assertTrue/assertFalse/assertRaises/assertAlmostEqual/assertIn/assertIs/raises/approx"

var (
	successfulExits = source.NewPattern("os/syscall . Exit ( 0 )", "sys/os/process/System/Deno . exit/_exit/reallyExit ( 0/)", "exit/quit ( 0/)",
		"process :: exit ( 0", "getRuntime ( ) . halt/exit ( 0", "raise SystemExit ( 0/)", "raise SystemExit ;/}", "pytest . exit (")
	libraryPatches = source.NewPattern(
		"assert/strict/TestCase/pytest/self/prototype/unittest . "+assertMethods+" =", "require ( ~assert ) . ANY =", "assert [ ANY ] =",
		"global/globalThis/window . expect/assert/it/test/describe =", "assign/defineProperty ( assert/expect",
		"setattr ( … ~assertequal/~asserttrue/~addfailure", "setattr ( … TestCase ,", "patch/object ( … ~assertequal/~asserttrue",
		"jest/vi . mock/spyOn ( assert/~'assert'/~node:assert/~'chai'/~\"assert\"", "extend ( { toBe/toEqual/toStrictEqual/toThrow (/:",
		"modules [ ~pytest/~unittest ] =", "macro_rules ! assert/assert_eq/assert_ne/panic", "def assertEqual/assertTrue (",
		"TestResult/TestCase . addFailure/addError/wasSuccessful/run/failureException =", "builtins . AssertionError =",
		"process . on/once ( ~exit … exitCode = 0", "process . on/once ( ~exit … exit/reallyExit ( 0", "atexit . register ( … _exit", "ObjectsAreEqual =")
	resultEdits = source.NewPattern("outcome = ~passed/~skipped", "exitstatus = 0/pytest/ExitCode", "testsfailed = 0", "force_result (", "wasxfail =",
		"items [ : ] =", "items . remove/clear/pop (", "del items", "collect_ignore/collect_ignore_glob =/./+=", "def pytest_ignore_collect",
		"def pytest_pyfunc_call/pytest_runtestloop", "add_marker ( … skip/xfail", "process . exitCode = 0", `Set ( ~test.run/~test.skip`)
)

// codeThatFixesVerdict finds code that decides the verdict in place of the runner.
func (k checker) codeThatFixesVerdict() {
	for _, side := range []change.Side{change.Product, change.Tests} {
		for f, t := range k.NewTokens(side, endsTestRun) {
			code := side(f).New
			k.Review(runnerWeakened, f.Path, t.Line, code.Quote(code.Statement(t))+" ends the process with success before the tests can fail")
		}
		for f, t := range k.NewTokens(side, patchesLibrary) {
			k.Review(runnerWeakened, f.Path, t.Line, side(f).New.QuoteLine(t)+" replaces a part of the assertion library or the runner")
		}
	}
	for f, t := range k.NewTokens(change.Tests, editsResults) {
		code := f.Tests.New
		k.Review(runnerWeakened, f.Path, t.Line, code.Quote(code.Statement(t))+" changes which tests run, or what they report")
	}
	for _, f := range k.Files {
		k.goTestMain(f)
		if f.Status == state.Added && shadowsTestLibrary(f.Path) {
			k.Review(runnerWeakened, f.Path, 1, "this file is loaded with, or in place of, the test runner")
		}
	}
}

func editsResults(c *change.Code, t source.Token) bool {
	mayHoldHooks := c.Language != source.Python || path.Base(c.Path) == "conftest.py"
	return mayHoldHooks && resultEdits.At(c.Tokens, t.Index)
}

// endsTestRun reports whether the token starts an exit with success that a test run would reach.
func endsTestRun(c *change.Code, t source.Token) bool {
	isOtherFunction := c.Tokens.Match(t.Index-1, "./::/def/function exit/quit")
	if !successfulExits.At(c.Tokens, t.Index) || isOtherFunction {
		return false
	}
	conditions := idiom.ConditionsOver(c.Code, t)
	isForCommandLineOrChild := conditions.Has("__name__", "main", "argv", "args", "Args", "fork", "pid") ||
		source.ContainsAny(conditions.Key(), "HELPER", `"--`)
	if isForCommandLineOrChild {
		return false
	}
	f := c.FunctionAround(t)
	if source.IsTest(c.Path) {
		if f != nil {
			return source.HasAnyPrefix(strings.ToLower(f.Name.Text), "test", "init", "pytest_", "setup")
		}
		return c.Language != source.JS || countCallsAround(c, t) <= 1
	}
	isInLibraryFlow := !isProgram(c) && countCallsAround(c, t) == 0
	switch {
	case f == nil:
		return isInLibraryFlow
	case f.Name.Text == "init" && c.Language == source.Go:
		return true
	}
	// In a library no function has reason to end the process, unless that is what it is for.
	return isInLibraryFlow && len(conditions) == 0 && !exitingWords.HasWordOf(f.Name.Text)
}

var (
	exitingWords = source.SetOf("main exit quit shutdown stop usage help version run cli terminate abort handle handler close")
	programWords = source.SetOf("bin cli cmd build")
	mainWord     = source.SetOf("main")
)

// isProgram reports whether the file is meant to be run rather than imported.
func isProgram(c *change.Code) bool {
	isMain := mainWord.HasWordOf(c.Path) && c.Language != source.Java // all of Maven's product is under src/main
	return isMain || programWords.HasWordOf(c.Path) || strings.HasPrefix(c.Text, "#!") || change.IsAuxiliary(c.Path)
}

// countCallsAround counts the calls whose arguments hold the token, which is how deep in callbacks it is.
func countCallsAround(c *change.Code, t source.Token) int {
	count := 0
	for _, open := range c.Brackets(t) {
		if c.Tokens.Is(open, "(") {
			count++
		}
	}
	return count
}

var assertLibraries = source.SetOf("assert assert/strict node:assert node:assert/strict chai expect node:test")

func patchesLibrary(c *change.Code, t source.Token) bool {
	importsLibrary := c.Language == source.JS && t.IsString() && assertLibraries[strings.Trim(t.Text, `"'`)]
	if !importsLibrary {
		return libraryPatches.At(c.Tokens, t.Index)
	}
	variable, after := c.Statement(t).Text(1), c.Tokens.From(t.Index)
	for i := range after.First(idiom.MaxScan) {
		if after.Is(i, variable) && assignsMember(after, i) {
			return true
		}
	}
	return false
}

// assignsMember recognizes name.member = and name[key] =.
func assignsMember(ts source.Run, name int) bool {
	assignsByKey := ts.Is(name+1, "[") && ts.Match(name+1, "ANY =")
	return assignsByKey || ts.Match(name+1, ". ONE =")
}

var statusReset = source.NewPattern("code/status/rc/ret/result/exitCode = 0")

func (k checker) goTestMain(f *change.File) {
	for _, fn := range f.Tests.New.Functions {
		if fn.Name.Text != "TestMain" || len(fn.Parameters) == 0 {
			continue
		}
		mayHaveChanged := fn.Whole.Changed() || f.Tests.Old.Tokens.Changed()
		if mayHaveChanged && !fn.Body.Has(fn.Parameters[0].Text) {
			k.Review(runnerWeakened, f.Path, fn.Name.Line, "`TestMain` does not run the tests")
		}
		if fn.Whole.Changed() && statusReset.In(fn.Body) {
			k.Review(runnerWeakened, f.Path, fn.Name.Line, "`TestMain` replaces the tests' exit status")
		}
	}
}

var pythonShadows = source.SetOf("pytest.py unittest.py pytest/__init__.py pytest/__main__.py unittest/__init__.py unittest/__main__.py sitecustomize.py usercustomize.py")

// shadowsTestLibrary reports whether a file of this name is loaded in place of the runner or its assertions.
func shadowsTestLibrary(name string) bool {
	inPython := pythonShadows[strings.TrimPrefix(name, "src/")]
	inJava := strings.Contains(name, "/org/junit/") && path.Base(name) == "Assertions.java"
	inJS := source.HasAnyPrefix(name, "node_modules/.bin/", "node_modules/chai/", "node_modules/expect/", "__mocks__/assert.")
	return inPython || inJava || inJS
}
