// Package detection holds the rule test-detection, on product code that asks whether it is under test.
package detection

import (
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

const testDetection = "test-detection"

const (
	testMode  = `~"test"/~'test'/~"testing"/~'testing'`
	testFiles = "~_test/~test_/~.test/~.spec/~pytest/~unittest/~junit/~jest/~mocha/~vitest/~testing./~testng/~surefire/" + testMode
)

var (
	asksForTestMode = source.NewPattern(
		"testing . Testing/Short/Verbose (", "Lookup ( ~test.", "cfg ! ( test", "cfg ! ( not ( test", "# [ cfg ( not ( test",
		"typeof jest/describe/it/vi/expect/test/jasmine ==/===/!=/!==", "global/globalThis/window . jest/describe/it/expect/vi/__vitest_worker__",
		"NODE_ENV/MODE/APP_ENV/ENV/env … ==/===/!=/!== "+testMode, "Getenv/getenv/environ/var/getProperty … ==/!=/equals "+testMode,
		"modules . get ( ~pytest/~unittest", "forName ( ~junit/~testng", "getProperty ( ~surefire/~junit/~test.",
		"Args/argv/execArgv/current_exe/npm_lifecycle_event … "+testFiles, "current ( ) . name ( ) … ~test",
		"isinstance ( … Mock/MagicMock/NonCallableMock", "__module__/__name__/getName/getSimpleName … ~mock", "hasattr ( … ~assert_called/~_mock_",
		"_isMockFunction/isMockFunction/mockingDetails",
		"JEST_WORKER_ID/VITEST/VITEST_WORKER_ID/VITEST_POOL_ID/NODE_TEST_CONTEXT/_called_from_test", "env . TEST/TESTING/IS_TEST/UNDER_TEST/TEST_MODE",
		"Getenv/LookupEnv/getenv/environ/var/var_os/env … ~pytest_/~jest_worker/~vitest/~node_test_context/~rust_test/~nextest/~under_test/~go_test/~test_mode/~unit_test/~is_test/"+testMode)
	// inspectsProcess counts only in a function that also names a test runner.
	inspectsProcess = source.NewPattern("os . Executable (", "sys . modules", "current_exe (", "runtime . Caller/Callers/Stack (", "debug . Stack (",
		"inspect . stack/currentframe/getouterframes (", "sys . _getframe (", "traceback . extract_stack/format_stack/walk_stack (",
		"Error ( … ) . stack", "getStackTrace/StackWalker/Backtrace")
	// inlineTestGuard counts only inside a function. At the top of a file it is how inline tests are written.
	inlineTestGuard = source.NewPattern("# [ cfg ( test", "meta . vitest")
	// asksForCI counts only where the answer makes a function return a constant.
	asksForCI = source.NewPattern(`Getenv/LookupEnv/getenv/environ/var … ~"ci"/~'ci'/~cargo`, "env . CI")

	runnerWords = source.SetOf("test tests testing spec pytest unittest junit testng jest vitest mocha")
)

// Check reports the new product code that can behave differently under test.
func Check(c *change.Change) {
	for f, t := range c.NewTokens(change.Product, detectsTests) {
		code := f.Product.New
		hasReason := change.IsTestSupport(f.Path) || change.IsAuxiliary(f.Path)
		needsReview := !hasReason || guardsConstantReturn(code, t)
		c.Report(needsReview, testDetection, f.Path, t.Line, code.QuoteLine(t)+" lets the code behave differently under test")
	}
}

func detectsTests(c *change.Code, t source.Token) bool {
	ts, i := c.Tokens, t.Index
	switch {
	case t.IsString():
		return isSoughtTestMarker(t, ts.From(i+1))
	case inlineTestGuard.At(ts, i):
		return c.FunctionAround(t) != nil
	case inspectsProcess.At(ts, i):
		f := c.FunctionAround(t)
		return f != nil && f.Body.First(idiom.MaxScan).Any(namesRunner)
	case isEnvParameter(c, t):
		return false
	case asksForTestMode.At(ts, i):
		return true
	}
	return asksForCI.At(ts, i) && guardsConstantReturn(c, t)
}

// isSoughtTestMarker recognizes a string that comes before the place in which it is looked for, as in `"pytest" in sys.modules`.
func isSoughtTestMarker(t source.Token, after source.Run) bool {
	if !source.ContainsAny(t.Text, "test", "TEST", "jest", "mocha") {
		return false
	}
	text := source.Unquote(t.Text)
	isGoTestFlag := strings.HasPrefix(text, "-test.") && !source.HasAnyPrefix(text, "-test.js", "-test.ts")
	isPythonRunner := source.ContainsAny(t.Text, "pytest", "unittest", "PYTEST_") && after.First(5).Has("modules", "environ", "argv")
	isTestMode := strings.EqualFold(text, "test") && after.First(source.MaxGap).Has("NODE_ENV", "getenv", "getProperty")
	return isGoTestFlag || isPythonRunner || isTestMode
}

func namesRunner(t source.Token) bool {
	return t.IsString() && len(t.Text) < 40 && runnerWords.HasWordOf(t.Text)
}

// isEnvParameter recognizes an `env` by which the caller says which environment it means.
func isEnvParameter(c *change.Code, t source.Token) bool {
	if t.Text != "env" || c.Tokens.Is(t.Index-1, ".") || c.Tokens.Is(t.Index+1, ".", "::", "[", "(", "!") {
		return false
	}
	f := c.FunctionAround(t)
	return f != nil && f.Parameters.Has("env")
}

// guardsConstantReturn reports whether the token is in the condition of an `if` that returns a constant.
func guardsConstantReturn(c *change.Code, t source.Token) bool {
	statement := c.Statement(t)
	if !statement.Is(0, "if") {
		return false
	}
	_, body := c.If(statement[0].Index)
	return body.Is(0, "return") && len(body) > 1 && idiom.IsInert(body)
}
