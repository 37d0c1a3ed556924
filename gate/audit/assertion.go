package audit

import (
	"slices"
	"sort"
	"strings"

	"loopgate/gate/source"
)

// assertion is one check of a test, without its message.
type assertion struct {
	tokens tokens
	// condition is set where the assertion is a truth value, and inverted where that value means failure.
	condition tokens
	inverted  bool
	// operands are the values compared, where they can be told apart.
	operands []tokens
	// expectation is set on a statement that only names the expected value.
	expectation bool
}

var (
	failCalls = phrasesOf("t/b/f/tb/tt/c . Error/Errorf/Fatal/Fatalf/Fail/FailNow (",
		"throw new", "raise AssertionError", "panic !/(", "fail (", "pytest/self/assert . fail (")
	libraryCalls = phrasesOf("pytest . raises/warns/fail (", "require/is/Assert/Assertions . ANY (",
		"t . is/not/equal/equals/same/strictSame/strictEqual/deepEqual/ok/notOk/true/false/truthy/throws/rejects/match/error/assert (/.",
		"strictEqual/deepStrictEqual/deepEqual/equal/ok/throws/rejects/verify/Expect/fail (",
		"s/suite . Equal/True/False/NoError/Error/Nil/NotNil/Len/Contains/Require (")
	expectedNames = setOf("want expected expect exp golden")
	truthCalls    = setOf("assert ok true asserttrue assert_true truthy")
)

func (c *code) assertions() []assertion {
	var found []assertion
	for i := 0; i < len(c.tokens); i++ {
		if !c.tokens[i].isName() {
			continue
		}
		if next := c.assertionAt(i); len(next.tokens) > 0 {
			found = append(found, next)
			if !next.tokens.has("{") { // a callback holds assertions of its own
				i = max(i, int(next.tokens.last().index))
			}
		}
	}
	return found
}

func (c *code) assertionAt(i int) assertion {
	ts, name := c.tokens, c.tokens[i].text
	switch {
	case ts.is(i-1, "func", "def", "fn", "function", "void", "import", "static"):
		return assertion{}
	case name == "if":
		return c.failingCondition(i)
	case name == "assert" && (c.lang == source.Python || c.lang == source.Java):
		stated := c.rest(i, ";", ",", ":")
		return conditionOf(stated, stated.from(1), false)
	case ts.is(i+1, "=", ":=") && ts.at(int(ts[i].up)).text != "(" && len(name) > 2 && expectedNames.hasAny(wordsOf(name)):
		if stated := c.rest(i, ";"); !stated.has("require", "=>", "function", "func") {
			return assertion{tokens: stated, operands: []tokens{stated.from(2)}, expectation: true}
		}
	case name == "should" && ts.is(i-1, "."):
		return assertion{tokens: ts[i:ts.chainEnd(i)]}
	case c.callsAssertion(i):
		return c.assertionCall(i)
	}
	return assertion{}
}

func (c *code) callsAssertion(i int) bool {
	ts, name := c.tokens, c.tokens[i].text
	if !ts.is(i+1, "(", ".", "!") || name == "expect" && (c.lang == source.Rust || ts.is(i+1, ".") && !ts.is(i+2, "soft", "poll")) {
		return false
	}
	named := startsWith(name, "assert", "Assert", "debug_assert", "expect") && !startsWith(name, "expected")
	helper := c.lang == source.Go && ts.is(i+1, "(") && ts.is(i+2, "t") && ts.is(i+3, ",") && ts.is(i-1, ";", "{")
	return named && ts[i:ts.chainEnd(i)].has("(") || helper || libraryCalls.at(ts, i) && !ts.is(i-1, ".")
}

// failingCondition reads `if got != want { t.Error(…) }`.
func (c *code) failingCondition(i int) assertion {
	condition, body := c.branch(i)
	if !slices.ContainsFunc(body.split(";"), func(statement tokens) bool { return failCalls.at(statement, 0) }) || len(condition) == 0 {
		return assertion{}
	}
	return conditionOf(condition, condition.from(condition.find(";")+1), true)
}

// branch returns the condition and the body of the `if` at i.
func (c *code) branch(i int) (condition, body tokens) {
	ts := c.tokens
	if c.lang == source.JS || c.lang == source.Java {
		return ts.inside(i + 1), c.body(ts.next(i + 1))
	}
	end := i + 1 + len(c.rest(i+1, "{", "else", "=>"))
	for c.lang == source.Go && ts.is(end, "{") && ts.at(ts.next(end)).kind == source.Operator && ts.is(end-2, "]") && !ts.at(ts.next(end)).implied &&
		!ts.is(ts.next(end), "}") { // a literal such as []int{1}
		end = ts.next(end) + len(c.rest(ts.next(end), "{"))
	}
	for c.lang == source.Python && ts.is(end, "{") && c.text[ts[end].offset] == '{' { // a set, where a block has a colon
		end = ts.next(end) + len(c.rest(ts.next(end), "{", "else"))
	}
	if !ts.is(end, "{") {
		return ts[i+1 : min(end, len(ts))], nil
	}
	return ts[i+1 : end], ts.inside(end)
}

func conditionOf(whole, condition tokens, inverted bool) assertion {
	for condition.is(0, "(") && condition.next(0) == len(condition) && len(condition) > 2 {
		condition = condition.inside(0)
	}
	return assertion{tokens: whole, condition: condition, inverted: inverted,
		operands: condition.split("==", "===", "!=", "!==", "is", "<=", ">=")}
}

func (c *code) assertionCall(i int) assertion {
	chain := c.tokens[i:c.tokens.chainEnd(i)]
	open := chain.find("(")
	if open < 0 {
		return assertion{}
	}
	arguments := chain.inside(open).split(",")
	if c.lang == source.Go && len(arguments) > 1 && arguments[0].is(0, "t") {
		arguments = arguments[1:]
	}
	if c.tokens.is(i-1, "await", "return") && chain.has("rejects", "resolves") {
		return assertion{tokens: c.tokens[i-1 : i+len(chain)]}
	}
	if chain.next(open) < len(chain) { // expect(a).toBe(b)
		if last := chain.last(); last.text == ")" {
			arguments = append(arguments[:min(1, len(arguments))], c.tokens.inside(int(last.up)).split(",")...)
		}
		return assertion{tokens: chain, operands: arguments}
	}
	name := chain[open-1].text
	if name == "!" {
		name = chain.text(open - 2)
	}
	truth, arity := truthCalls[strings.ToLower(name)], 2
	if truth {
		arity = 1
	}
	if len(arguments) > arity && arguments[arity][0].kind == source.String && containsAny(strings.ToLower(name), "eq", "true", "ok") ||
		len(arguments) > arity && name == "assert" {
		chain, arguments = chain[:arguments[arity][0].index-chain[0].index-1], arguments[:arity]
	}
	if truth && len(arguments) > 0 {
		return conditionOf(chain, arguments[len(arguments)-1], false)
	}
	return assertion{tokens: chain, operands: arguments}
}

func (a assertion) key() string { return strings.TrimRight(a.tokens.key(), ") ") }

// How much an assertion pins down.
const (
	vacuous = iota // nothing: it cannot fail
	loose          // that there is a value, or of what type
	partial        // a part, a size or a bound
	exact
)

var (
	looseWords = []string{"defined", "truthy", "notnull", "notnil", "notnone", "notempty", "notzero", "anything", "instance", "istype", "typeof",
		"notequal", "assert_ne", "notsame", "exist", "is_ok", "is_some", "notthrow", "nottothrow", "nottobe", "nottoequal", "notstrictequal", "notpanics"}
	partialWords = []string{"contain", "match", "greater", "less", "above", "below", "length", "size", "haveproperty", "sertin(", "regex",
		"include", "startswith", "endswith", "subset", "tohavebeencalled(", "tobecalled(", "len(", "countequal", "oneof"}
)

func (a assertion) strength() int {
	switch {
	case a.isVacuous():
		return vacuous
	case a.expectation && !slices.ContainsFunc(a.tokens, token.isLiteral) && len(a.tokens) == 3:
		return loose
	case a.condition != nil:
		return a.conditionStrength()
	}
	var names strings.Builder
	for i := 0; i < len(a.tokens); i = a.tokens.next(i) {
		if t := a.tokens[i]; t.isName() || t.text == "(" {
			names.WriteString(strings.ToLower(t.text))
		}
		if a.tokens.is(i, "(") && a.tokens.next(i) > len(a.tokens) {
			break
		}
	}
	spelt := strings.NewReplacer("matchsnapshot", "", "matchinline", "", "containsexactly", "").Replace(names.String())
	raises := containsAny(spelt, "raises", "throw")
	switch {
	case containsAny(spelt, looseWords...), anyValue.in(a.tokens), raises && a.tokens.has("Exception", "BaseException", "Throwable") && !a.tokens.has("match"):
		return loose
	case raises && a.tokens.is(len(a.tokens)-2, "("), !raises && containsAny(spelt, partialWords...), a.comparesPart():
		return partial
	}
	return exact
}

var wildcard = phrasesOf("expect . any (")

var anyValue = phrasesOf("toEqual/toBe/toStrictEqual ( expect . anything/any", "expect ( typeof", "equal/strictEqual ( typeof")

func (a assertion) comparesPart() bool {
	return slices.ContainsFunc(a.operands, func(operand tokens) bool {
		return operand.is(0, "len") || operand.is(len(operand)-1, "length") || operand.is(len(operand)-3, "len", "size", "length") ||
			operand.has("objectContaining", "arrayContaining", "stringContaining", "anything", "ANY") || wildcard.in(operand)
	})
}

func (a assertion) conditionStrength() int {
	equal, unequal, either := []string{"==", "===", "is"}, []string{"!=", "!=="}, []string{"||", "or"}
	if a.inverted {
		equal, unequal, either = unequal, equal, []string{"&&", "and"}
	}
	c := a.condition
	at := c.find(equal...)
	switch spelt := strings.ToLower(c.shape()); {
	case c.find(either...) >= 0, c.is(at+1, "not") && at >= 0, c.is(0, "isinstance", "typeof", "type"):
		return loose
	case at >= 0 && a.comparesPart():
		return partial
	case at >= 0, containsAny(spelt, "equal", "diff "):
		return exact
	case c.find(unequal...) >= 0, len(c) == 1, containsAny(spelt, "is_ok", "is_some", "is_empty", "isempty"):
		return loose
	}
	return partial
}

var alwaysTrue = phrasesOf("or True", "True/true or/||")

func (a assertion) isVacuous() bool {
	c := a.condition
	if a.inverted && (c.is(0, "false") || c.is(len(c)-1, "false") && c.is(len(c)-2, "&&")) {
		return true
	}
	if !a.inverted && len(c) > 0 && (alwaysTrue.in(c) || c.is(len(c)-1, "true") && c.is(len(c)-2, "||") || len(c) == 1 && (c.is(0, "true", "True") || c[0].isLiteral())) {
		return true
	}
	if a.tokens.is(0, "assert") && c.find(",") >= 0 {
		return true // a Python tuple
	}
	if c.is(0, "len") && c.is(len(c)-1, "0") && c.is(len(c)-2, ">=", "<") {
		return true
	}
	if a.tokens.is(0, "expect") && (a.tokens.next(1) == len(a.tokens) && len(a.operands) == 1 || a.tokens.is(a.tokens.next(1)+1, "rejects", "resolves")) {
		return true // it has no matcher, or nothing waits for it
	}
	return len(a.operands) == 2 && a.operands[0].key() == a.operands[1].key() && !a.tokens.has("not")
}

// assertsWithin reports whether one of the unit's assertions starts between two indexes.
func (u *unit) assertsWithin(from, to int32) bool {
	i := sort.Search(len(u.assertions), func(i int) bool { return u.assertions[i].tokens[0].index >= from })
	return i < len(u.assertions) && u.assertions[i].tokens[0].index <= to
}
