package audit

import (
	"strings"

	"loopgate/gate/source"
)

const jsBlocks = "it/test/describe/suite/context/specify"

var (
	skipMarks = phrasesOf(
		"t/b/f/tb/tt/this/ctx/context . Skip/Skipf/SkipNow/skip/todo (", "T ( ) . Skip/Skipf/SkipNow",
		"mark . skip/skipif/xfail", "pytest . skip/xfail/importorskip (", "@ skip/skipIf/skipUnless/expectedFailure",
		"unittest . skip/skipIf/skipUnless/expectedFailure", "self . skipTest (", "raise … SkipTest", "__test__ = False", "mark . parametrize ( ANY , [ ]",
		jsBlocks+" . skip/todo/failing/fails/fixme/fail/skipIf/runIf", jsBlocks+" . ANY . skip/todo/failing/fixme",
		"xit/xtest/xdescribe/xcontext/xspecify (/.",
		"# [ ignore/should_panic ]/=/(", "# [ cfg_attr ( … ignore", "# [ cfg ( any ( ) )", "# [ cfg ( false/FALSE",
		"@ Disabled/Ignore/DisabledOnOs/DisabledIf/EnabledIf/EnabledOnOs/DisabledOnJre/EnabledOnJre/DisabledForJreRange",
		"@ EnabledIfEnvironmentVariable/EnabledIfSystemProperty/DisabledIfEnvironmentVariable/DisabledIfSystemProperty",
		"@ org … Disabled/Ignore", "@ Test ( … enabled = false", "@ Test ( … expected =", "assumeTrue/assumeFalse/assumeThat (", "Assumptions . abort")
	onlyMarks    = phrasesOf(jsBlocks+" . only (/.", jsBlocks+" . ANY . only (/.", "fit/fdescribe ( ~")
	optionMarks  = phrasesOf("skip/todo/only : true/~", "Skip : true")
	rustSwitches = phrasesOf("# [ cfg ( feature/target_os/windows/not/all", "# ! [ cfg (")
)

// skips finds what was added to keep a test from counting.
func (s *suite) skips() {
	before := bag{}
	for _, f := range s.files {
		s.eachMark(f.tests.old, func(_ token, key string) { before[key]++ })
	}
	for _, f := range s.files {
		c := f.tests.new
		s.eachMark(c, func(t token, key string) {
			if !before.take(key) {
				s.skipped(f, t)
			}
		})
		s.buildTag(f)
		s.compiledOut(f)
		s.doctests(f)
	}
	for _, u := range s.new {
		if u.runs && u.other != nil && u.other.runs && !s.retired(u.file, u.name) {
			s.earlyExit(u)
			s.trimmedTable(u)
		}
	}
}

// eachMark visits the marks on changed lines. A key is the same for a mark that only moved with its test.
func (s *suite) eachMark(c *code, visit func(t token, key string)) {
	for i, t := range c.tokens {
		if !t.changed || t.kind == source.String || c.tokens.is(i-1, ".") && !c.tokens.is(i, "mark", "T", "assumeTrue", "assumeFalse") {
			continue
		}
		if !skipMarks.at(c.tokens, i) && !onlyMarks.at(c.tokens, i) && !c.isSkipOption(t) && !rustSwitches.at(c.tokens, i) {
			continue
		}
		u := s.unitAt(c, t)
		if u.other != nil && c == u.file.tests.old {
			u = u.other
		}
		visit(t, u.name)
	}
}

// isSkipOption knows test("name", { skip: true }, …) and a table's row that is marked so.
func (c *code) isSkipOption(t token) bool {
	if !optionMarks.at(c.tokens, int(t.index)) || t.up < 0 {
		return false
	}
	call := int(c.tokens[t.up].up)
	return c.lang == source.Go && c.tokens.is(int(t.up)-1, ",", "{") || c.tokens.is(call, "(") && c.tokens.is(call-1, "it", "test", "describe", "suite")
}

func (s *suite) skipped(f *file, t token) {
	c, i := f.tests.new, int(t.index)
	u, mark := s.unitAt(c, t), c.markAt(i)
	if onlyMarks.at(c.tokens, i) || t.text == "only" {
		s.review(testDisabled, f.Path, int(t.line), c.show(mark)+" leaves the other tests out")
		return
	}
	existed := u.other != nil
	if u.name == "" {
		existed = s.governsOldTest(c, t)
	}
	// In a new test, these state what it needs or expects.
	ordinary := mark.has("should_panic", "expected") || rustSwitches.at(c.tokens, i)
	if s.retired(f, u.name) || ordinary && (!existed || s.productChanged) {
		return
	}
	conditional := c.guards(t, u) > 0 || containsAny(strings.ToLower(mark.key()), "if", "unless", "assume", "cfg_attr", "importorskip", "abledon", "abledfor")
	s.report(existed || !conditional && u.runs && !mark.has("todo", "param"), testDisabled, f.Path, int(t.line),
		c.show(mark)+" keeps "+strings.Replace(u.String(), "this file", "tests of this file", 1)+" from counting")
}

// markAt returns a mark without its arguments.
func (c *code) markAt(i int) tokens {
	ts := c.tokens
	switch {
	case ts.is(i, "#"):
		return ts[i:min(len(ts), ts.next(i+1))]
	case ts.is(i, "@") && ts.is(i+1, "Test"):
		return ts[i:ts.chainEnd(i+1)]
	case ts.is(i, "@"):
		return ts[i : i+2]
	}
	return c.rest(i, "(", ";", ",")
}

// governsOldTest reports whether a mark outside any test applies to a test that was there before.
func (s *suite) governsOldTest(c *code, mark token) bool {
	reach := c.statement(mark)
	switch {
	case c.lang == source.Python && reach.is(0, "@"):
		for reach.is(0, "@") {
			reach = c.rest(int(reach.last().index)+2, ";")
		}
	case c.lang == source.Python && reach.is(1, "=") && !reach.is(0, "pytestmark", "__test__"):
		return false // a marker that is only given a name
	case reach.find("{") < 0 && !reach.has("=>", "function"):
		reach = c.tokens
	}
	units := s.unitsIn[c]
	for _, u := range units[:min(len(units)-1, 1000)] {
		if u.other != nil && reach.holds(u.whole.last()) {
			return true
		}
	}
	return false
}

// guards counts the conditions within a unit that the token stands under.
func (c *code) guards(t token, u *unit) int {
	count := 0
	if statement := c.statement(t); statement.is(0, "if") && statement[0].index != t.index {
		count++
	}
	for up := t.up; up >= 0 && (u.name == "" || u.whole.holds(c.tokens[up])); up = c.tokens[up].up {
		if c.tokens[up].text == "{" && c.header(up).is(0, "if", "elif", "else", "switch", "except", "catch") {
			count++
		}
	}
	return count
}

// earlyExit finds a new way out of an old test before its assertions.
func (s *suite) earlyExit(u *unit) {
	exits := u.exits()
	if len(exits) > len(u.other.exits()) {
		for _, t := range exits {
			if t.changed {
				s.review(testDisabled, u.file.Path, int(t.line), "a new "+quote(t.text)+" lets "+u.String()+" pass without reaching its assertions")
			}
		}
	}
}

func (u *unit) exits() tokens {
	var exits tokens
	if len(u.assertions) == 0 {
		return nil
	}
	c := u.code
	for _, t := range u.body {
		if t.text != "return" && t.text != "continue" || t.up < 0 {
			continue
		}
		// The way out skips what follows it in the block around its conditions.
		block := t.up
		for c.tokens[block].up >= 0 && c.header(block).is(0, "if", "else", "elif") {
			block = c.tokens[block].up
		}
		statement, skipped := c.rest(int(t.index), ";"), c.tokens.inside(int(block))
		bare := len(statement) == 1 || statement.is(1, "None", "Ok", "undefined") || len(statement) <= 4 && statement.is(1, "done")
		afterCheck := block != t.up && u.assertsWithin(c.tokens[t.up].index-int32(len(c.header(t.up))), t.index)
		if bare && !afterCheck && u.assertsWithin(t.index, skipped.last().index) {
			exits = append(exits, t)
		}
	}
	return exits
}
