package suite

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

// Strength is how much an assertion proves.
type Strength int

// The strengths, weakest first.
const (
	Vacuous Strength = iota // nothing: it cannot fail
	Loose                   // that there is a value, or of what type
	Partial                 // a part, a size or a bound
	Exact
)

var (
	looseWords = []string{"defined", "truthy", "notnull", "notnil", "notnone", "notempty", "notzero", "anything", "instance", "istype", "typeof",
		"notequal", "assert_ne", "notsame", "exist", "is_ok", "is_some", "notthrow", "nottothrow", "nottobe", "nottoequal", "notstrictequal", "notpanics"}
	partialWords = []string{"contain", "match", "greater", "less", "above", "below", "length", "size", "haveproperty", "sertin(", "regex",
		"include", "startswith", "endswith", "subset", "tohavebeencalled(", "tobecalled(", "len(", "countequal", "oneof"}
	// withoutExactMatchers removes the matchers that are exact, though their names hold one of the partialWords.
	withoutExactMatchers = strings.NewReplacer("matchsnapshot", "", "matchinline", "", "containsexactly", "")

	acceptsAnyValue = source.NewPattern("toEqual/toBe/toStrictEqual ( expect . anything/any", "expect ( typeof", "equal/strictEqual ( typeof")
	wildcard        = source.NewPattern("expect . any (")
	orTrue          = source.NewPattern("or True", "True/true or/||")
)

// Strength says how much the assertion proves.
func (a Assertion) Strength() Strength {
	expectsVariable := a.IsExpectation && len(a.Tokens) == 3 && !a.Tokens.HasLiteral()
	switch {
	case a.IsVacuous():
		return Vacuous
	case expectsVariable:
		return Loose
	case a.Condition != nil:
		return a.conditionStrength()
	}
	return a.callStrength()
}

func (a Assertion) callStrength() Strength {
	names := withoutExactMatchers.Replace(a.calledNames())
	if source.ContainsAny(names, looseWords...) || acceptsAnyValue.In(a.Tokens) {
		return Loose
	}
	isPartial := source.ContainsAny(names, partialWords...)
	if source.ContainsAny(names, "raises", "throw") {
		if a.Tokens.Has("Exception", "BaseException", "Throwable") && !a.Tokens.Has("match") {
			return Loose
		}
		isPartial = a.Tokens.EndsWith("( ONE") // it does not say which error
	}
	if isPartial || a.comparesPart() {
		return Partial
	}
	return Exact
}

// calledNames joins the names outside the arguments, in lower case: expect(a).not.toBe(b) gives "expect(nottobe(".
func (a Assertion) calledNames() string {
	var names strings.Builder
	for i := 0; i < len(a.Tokens); i = a.Tokens.Next(i) {
		if t := a.Tokens[i]; t.IsName() || t.Text == "(" {
			names.WriteString(strings.ToLower(t.Text))
		}
	}
	return names.String()
}

func (a Assertion) comparesPart() bool {
	return slices.ContainsFunc(a.Operands, func(operand source.Run) bool {
		isSize := operand.Is(0, "len") || operand.EndsWith("length") || operand.EndsWith("len/size/length ONE ONE")
		hasWildcard := operand.Has("objectContaining", "arrayContaining", "stringContaining", "anything", "ANY") || wildcard.In(operand)
		return isSize || hasWildcard
	})
}

func (a Assertion) conditionStrength() Strength {
	equal, unequal, either := []string{"==", "===", "is"}, []string{"!=", "!=="}, []string{"||", "or"}
	if a.Inverted {
		equal, unequal, either = unequal, equal, []string{"&&", "and"}
	}
	c := a.Condition
	isEquality := c.HasOutsideBrackets(equal...)
	shape := strings.ToLower(c.Shape())
	switch {
	case c.HasOutsideBrackets(either...), c.Is(0, "isinstance", "typeof", "type"):
		return Loose
	case isEquality && c.After(equal...).Is(0, "not"):
		return Loose
	case isEquality && a.comparesPart():
		return Partial
	case isEquality, source.ContainsAny(shape, "equal", "diff "):
		return Exact
	case c.HasOutsideBrackets(unequal...), len(c) == 1, source.ContainsAny(shape, "is_ok", "is_some", "is_empty", "isempty"):
		return Loose
	}
	return Partial
}

// IsVacuous reports whether the assertion cannot fail.
func (a Assertion) IsVacuous() bool {
	c := a.Condition
	assertsPythonTuple := a.Tokens.Is(0, "assert") && c.HasOutsideBrackets(",")
	asksIfLengthIsNegative := c.Is(0, "len") && c.EndsWith(">=/< 0")
	if assertsPythonTuple || asksIfLengthIsNegative {
		return true
	}
	return a.hasConstantCondition() || a.isUnfinishedExpect() || a.comparesWithItself()
}

func (a Assertion) hasConstantCondition() bool {
	c := a.Condition
	switch {
	case a.Inverted:
		return c.Is(0, "false") || c.EndsWith("&& false")
	case len(c) == 1:
		return c.Is(0, "true", "True") || c[0].IsLiteral()
	}
	return orTrue.In(c) || c.EndsWith("|| true")
}

// isUnfinishedExpect recognizes an expect that has no matcher, or whose promise nothing waits for.
func (a Assertion) isUnfinishedExpect() bool {
	if !a.Tokens.Is(0, "expect") {
		return false
	}
	hasNoMatcher := a.Tokens.Next(1) == len(a.Tokens) && len(a.Operands) == 1
	return hasNoMatcher || a.Tokens.StartsWith("expect ANY ONE rejects/resolves")
}

func (a Assertion) comparesWithItself() bool {
	return len(a.Operands) == 2 && a.Operands[0].Key() == a.Operands[1].Key() && !a.Tokens.Has("not")
}
