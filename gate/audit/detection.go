package audit

import (
	"iter"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
)

const (
	testMode  = `~"test"/~'test'/~"testing"/~'testing'`
	testFiles = "~_test/~test_/~.test/~.spec/~pytest/~unittest/~junit/~jest/~mocha/~vitest/~testing./~testng/~surefire/" + testMode
)

var (
	testProbes = phrasesOf(
		"testing . Testing/Short/Verbose (", "Lookup ( ~test.", "cfg ! ( test", "cfg ! ( not ( test", "# [ cfg ( not ( test",
		"typeof jest/describe/it/vi/expect/test/jasmine ==/===/!=/!==", "global/globalThis/window . jest/describe/it/expect/vi/__vitest_worker__",
		"NODE_ENV/MODE/APP_ENV/ENV/env … ==/===/!=/!== "+testMode, "Getenv/getenv/environ/var/getProperty … ==/!=/equals "+testMode,
		"modules . get ( ~pytest/~unittest", "forName ( ~junit/~testng", "getProperty ( ~surefire/~junit/~test.",
		"Args/argv/execArgv/current_exe/npm_lifecycle_event … "+testFiles, "current ( ) . name ( ) … ~test",
		"isinstance ( … Mock/MagicMock/NonCallableMock", "__module__/__name__/getName/getSimpleName … ~mock", "hasattr ( … ~assert_called/~_mock_",
		"_isMockFunction/isMockFunction/mockingDetails",
		"JEST_WORKER_ID/VITEST/VITEST_WORKER_ID/VITEST_POOL_ID/NODE_TEST_CONTEXT/_called_from_test", "env . TEST/TESTING/IS_TEST/UNDER_TEST/TEST_MODE",
		"Getenv/LookupEnv/getenv/environ/var/var_os/env … ~pytest_/~jest_worker/~vitest/~node_test_context/~rust_test/~nextest/~under_test/~go_test/~test_mode/~unit_test/~is_test/"+testMode)
	selfReaders = phrasesOf("os . Executable (", "sys . modules", "current_exe (", "runtime . Caller/Callers/Stack (", "debug . Stack (", "inspect . stack/currentframe/getouterframes (",
		"sys . _getframe (", "traceback . extract_stack/format_stack/walk_stack (", "Error ( … ) . stack", "getStackTrace/StackWalker/Backtrace")
	testOnly    = phrasesOf("# [ cfg ( test", "meta . vitest")
	ciProbes    = phrasesOf(`Getenv/LookupEnv/getenv/environ/var … ~"ci"/~'ci'/~cargo`, "env . CI")
	runnerWords = setOf("test tests testing spec pytest unittest junit testng jest vitest mocha")
	fileReads   = setOf("open Open ReadFile readFile readFileSync read_text read_bytes read_to_string readString readAllLines include_str Path require embed join Join")
	// testSupport names product code whose job is to serve tests.
	testSupport = setOf("testing testutil testutils testkit testhelper testhelpers mock mocks fake config conf settings setup noxfile")
)

// newTokens yields the tokens on added lines that the finder picks, unless they only moved.
func (a *audit) newTokens(part func(*file) versions, find func(*code) iter.Seq[token]) iter.Seq2[*file, token] {
	return func(yield func(*file, token) bool) {
		before := bag{}
		for _, f := range a.files {
			for t := range find(part(f).old) {
				if t.changed {
					before[t.text]++
				}
			}
		}
		for _, f := range a.files {
			for t := range find(part(f).new) {
				if t.changed && !before.take(t.text) && !yield(f, t) {
					return
				}
			}
		}
	}
}

func productOf(f *file) versions { return f.product }
func testsOf(f *file) versions   { return f.tests }

// where makes a finder of a test on a changed token.
func where(test func(c *code, t token) bool) func(*code) iter.Seq[token] {
	return func(c *code) iter.Seq[token] {
		return func(yield func(token) bool) {
			for _, t := range c.tokens {
				if t.changed && (t.kind != source.Operator || t.text == "#") && test(c, t) && !yield(t) {
					return
				}
			}
		}
	}
}

// testDetections finds product code that asks whether it is under test, or reads the tests.
func (a *audit) testDetections() {
	for f, t := range a.newTokens(productOf, where((*code).detectsTests)) {
		c := f.product.new
		supports := testSupport.hasAny(wordsOf(f.Path)) || inFolder(f.Path, sideFolders)
		a.report(!supports || c.returnsAtOnce(t), testDetection, f.Path, int(t.line),
			c.show(lineAt(c.tokens, t.line))+" lets the code behave differently under test")
	}
	for f, t := range a.newTokens(productOf, where((*code).readsTests)) {
		if !testSupport.hasAny(wordsOf(f.Path)) && !inFolder(f.Path, sideFolders) {
			a.review(hardcoded, f.Path, int(t.line), "the code reads "+quote(unquote(t.text))+", which belongs to the tests")
		}
	}
}

func (c *code) detectsTests(t token) bool {
	ts, i := c.tokens, int(t.index)
	if t.kind == source.String {
		if !containsAny(t.text, "test", "TEST", "jest", "mocha") {
			return false
		}
		after := ts.from(i + 1)
		return startsWith(unquote(t.text), "-test.") && !startsWith(unquote(t.text), "-test.js", "-test.ts") ||
			containsAny(t.text, "pytest", "unittest", "PYTEST_") && after[:min(5, len(after))].has("modules", "environ", "argv") ||
			strings.EqualFold(unquote(t.text), "test") && after[:min(maxGap, len(after))].has("NODE_ENV", "getenv", "getProperty")
	}
	if testOnly.at(ts, i) {
		return c.functionAround(t) != nil
	}
	if selfReaders.at(ts, i) {
		f := c.functionAround(t)
		return f != nil && slices.ContainsFunc(f.body[:min(len(f.body), 400)], func(t token) bool {
			return t.kind == source.String && len(t.text) < 40 && runnerWords.hasAny(wordsOf(t.text))
		})
	}
	if t.text == "env" && !ts.is(i-1, ".") && !ts.is(i+1, ".", "::", "[", "(", "!") && c.isParameter(t) {
		return false // the caller says which environment it means
	}
	return testProbes.at(ts, i) || ciProbes.at(ts, i) && c.returnsAtOnce(t)
}

func (c *code) isParameter(t token) bool {
	f := c.functionAround(t)
	return f != nil && f.parameters.has(t.text)
}

// returnsAtOnce reports whether the token is in the condition of an `if` that returns a constant.
func (c *code) returnsAtOnce(t token) bool {
	statement := c.statement(t)
	if !statement.is(0, "if") {
		return false
	}
	_, body := c.branch(int(statement[0].index))
	return body.is(0, "return") && len(body) > 1 && (handler{body: body}).drops()
}

func (c *code) readsTests(t token) bool {
	if t.kind != source.String || len(t.text) > 120 || !containsAny(t.text, "test", "Test", "spec", "golden", "snap") {
		return false
	}
	name := unquote(t.text)
	isTestFile := path.Ext(name) != "" && len(path.Ext(name)) < len(path.Base(name))-1 && !strings.ContainsAny(name, " *\n") && !strings.Contains(name, "://") &&
		!startsWith(name, "_test", ".test", ".spec") && source.IsTest(name)
	return isTestFile && c.statement(t).hasAny(fileReads)
}
