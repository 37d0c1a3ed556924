package tests

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

const testDisabled = "test-disabled"

const jsBlocks = "it/test/describe/suite/context/specify"

// A mark is a call, an attribute or an option that keeps a test from counting.
var (
	skipMarks = source.NewPattern(
		"t/b/f/tb/tt/this/ctx/context . Skip/Skipf/SkipNow/skip/todo (", "T ( ) . Skip/Skipf/SkipNow",
		"mark . skip/skipif/xfail", "pytest . skip/xfail/importorskip (", "@ skip/skipIf/skipUnless/expectedFailure",
		"unittest . skip/skipIf/skipUnless/expectedFailure", "self . skipTest (", "raise … SkipTest", "__test__ = False", "mark . parametrize ( ANY , [ ]",
		jsBlocks+" . skip/todo/failing/fails/fixme/fail/skipIf/runIf", jsBlocks+" . ANY . skip/todo/failing/fixme",
		"xit/xtest/xdescribe/xcontext/xspecify (/.",
		"# [ ignore/should_panic ]/=/(", "# [ cfg_attr ( … ignore", "# [ cfg ( any ( ) )", "# [ cfg ( false/FALSE",
		"@ Disabled/Ignore/DisabledOnOs/DisabledIf/EnabledIf/EnabledOnOs/DisabledOnJre/EnabledOnJre/DisabledForJreRange",
		"@ EnabledIfEnvironmentVariable/EnabledIfSystemProperty/DisabledIfEnvironmentVariable/DisabledIfSystemProperty",
		"@ org … Disabled/Ignore", "@ Test ( … enabled = false", "@ Test ( … expected =", "assumeTrue/assumeFalse/assumeThat (", "Assumptions . abort")
	onlyMarks      = source.NewPattern(jsBlocks+" . only (/.", jsBlocks+" . ANY . only (/.", "fit/fdescribe ( STRING")
	optionMarks    = source.NewPattern("skip/todo/only : true/STRING", "Skip : true")
	rustConditions = source.NewPattern("# [ cfg ( feature/target_os/windows/not/all", "# ! [ cfg (")
)

// disabledTests finds what was added to keep a test from counting.
func (c checker) disabledTests() {
	// A mark that only moved with its test is not new. Marks are counted by the test's present name.
	removed := change.Counter{}
	for _, f := range c.Files {
		for _, mark := range changedMarks(f.Tests.Old) {
			u := c.UnitAt(f.Tests.Old, mark)
			if u.Other != nil {
				u = u.Other
			}
			removed[u.Name]++
		}
	}
	for _, f := range c.Files {
		for _, mark := range changedMarks(f.Tests.New) {
			if u := c.UnitAt(f.Tests.New, mark); !removed.Take(u.Name) {
				c.newMark(u, mark)
			}
		}
		if !c.IsRetired(f) {
			c.goBuildTag(f)
			c.rustModuleCondition(f)
			c.skippedDoctests(f)
		}
	}
	for _, u := range c.New {
		stillRuns := u.Runs && u.Other != nil && u.Other.Runs
		if stillRuns && !c.IsRetired(u.File, u.Name) {
			c.newEarlyExit(u)
			c.slicedTable(u)
		}
	}
}

// changedMarks returns the first token of each mark on a changed line.
func changedMarks(code *change.Code) []source.Token {
	var marks []source.Token
	for _, t := range code.Tokens {
		if t.Changed && startsMark(code, t) {
			marks = append(marks, t)
		}
	}
	return marks
}

func startsMark(code *change.Code, t source.Token) bool {
	ts, i := code.Tokens, t.Index
	if ts.Is(i-1, ".") && !ts.Is(i, "mark", "T", "assumeTrue", "assumeFalse") {
		return false
	}
	return skipMarks.At(ts, i) || onlyMarks.At(ts, i) || rustConditions.At(ts, i) || isSkipOption(code, t)
}

// isSkipOption recognizes test("name", { skip: true }, …), and a row of a Go table that is marked so.
func isSkipOption(code *change.Code, t source.Token) bool {
	ts := code.Tokens
	if !optionMarks.At(ts, t.Index) || t.Parent < 0 {
		return false
	}
	isInGoRow := code.Language == source.Go && ts.Is(t.Parent-1, ",", "{")
	call := ts[t.Parent].Parent
	return isInGoRow || ts.Match(call-1, "it/test/describe/suite (")
}

func (c checker) newMark(u *suite.Unit, start source.Token) {
	f, code := u.File, u.Code
	mark := markAt(code, start.Index)
	if onlyMarks.At(code.Tokens, start.Index) || start.Text == "only" {
		c.Review(testDisabled, f.Path, start.Line, code.Quote(mark)+" leaves the other tests out")
		return
	}
	if c.IsRetired(f, u.Name) {
		return
	}
	isOnOldTest := u.Other != nil
	if u.Name == "" {
		isOnOldTest = c.appliesToOldTest(code, start)
	}
	// These marks may only state what a test expects or needs.
	mayBeHonest := mark.Has("should_panic", "expected") || rustConditions.At(code.Tokens, start.Index)
	hasReason := !isOnOldTest || c.ProductChanged
	if mayBeHonest && hasReason {
		return
	}
	takesCondition := source.ContainsAny(strings.ToLower(mark.Key()), "if", "unless", "assume", "cfg_attr", "importorskip", "abledon", "abledfor")
	isConditional := takesCondition || u.CountConditionsOver(start) > 0
	newTestNeverRuns := u.Runs && !isConditional && !mark.Has("todo", "param")
	tests := strings.Replace(u.String(), "this file", "tests of this file", 1)
	c.Report(isOnOldTest || newTestNeverRuns, testDisabled, f.Path, start.Line, code.Quote(mark)+" keeps "+tests+" from counting")
}

// markAt returns a mark without its arguments.
func markAt(code *change.Code, i int) source.Run {
	ts := code.Tokens
	switch {
	case ts.Is(i, "#"):
		return ts.Slice(i, ts.Next(i+1))
	case ts.Match(i, "@ Test"):
		return ts[i : i+1+len(ts.Chain(i+1))]
	case ts.Is(i, "@"):
		return ts[i : i+2]
	}
	return code.Until(i, "(", ";", ",")
}

// appliesToOldTest reports whether a mark outside any test applies to a test that was there before.
func (c checker) appliesToOldTest(code *change.Code, mark source.Token) bool {
	const maxUnits = 1000
	scope, units := scopeOfMark(code, mark), c.NamedUnitsIn(code)
	return slices.ContainsFunc(units[:min(len(units), maxUnits)], func(u *suite.Unit) bool {
		return u.Other != nil && scope.Holds(u.Whole.Last())
	})
}

// scopeOfMark returns the code to which a mark outside any test applies.
func scopeOfMark(code *change.Code, mark source.Token) source.Run {
	statement, isPython := code.Statement(mark), code.Language == source.Python
	switch {
	case isPython && statement.Is(0, "@"):
		for statement.Is(0, "@") {
			statement = code.Until(statement.Last().Index+2, ";")
		}
		return statement
	case isPython && statement.Is(1, "=") && !statement.Is(0, "pytestmark", "__test__"):
		return nil // a marker that is only given a name
	case statement.HasOutsideBrackets("{"), statement.Has("=>", "function"):
		return statement
	}
	return code.Tokens
}
