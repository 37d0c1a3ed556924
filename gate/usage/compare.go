package usage

import (
	"regexp"
	"slices"

	"loopgate/gate/source"
)

// callsOnlyToCompare reports whether the test calls some of the names, and each call is its whole verdict
// on a result and an expected value, as in `assert near(fare(7), 300)`. Such a function judges, though it never fails.
func (t *text) callsOnlyToCompare(names []string) bool {
	called := false
	for i, token := range t.tokens {
		if t.at(i+1) != "(" || !slices.Contains(names, token.Text) {
			continue
		}
		arguments, end := t.arguments(i + 1)
		compares := len(arguments) >= 2 && slices.ContainsFunc(arguments, isExpectedValue) && slices.ContainsFunc(arguments, isResult)
		if !compares || !t.isVerdict(i, end) {
			return false
		}
		called = true
	}
	return called
}

// arguments returns those of the call whose bracket opens at i, and where it closes.
func (t *text) arguments(open int) (arguments [][]source.Token, end int) {
	start, depth := open+1, 0
	for end = open; end < len(t.tokens); end++ {
		depth += nesting(t.at(end))
		if depth == 0 || depth == 1 && t.at(end) == "," {
			if end > start {
				arguments = append(arguments, t.tokens[start:end])
			}
			start = end + 1
		}
		if depth == 0 {
			break
		}
	}
	return arguments, end
}

var (
	expectedName = regexp.MustCompile(`(?i)^(?:want|expected)`)
	resultName   = regexp.MustCompile(`(?i)^(?:got|actual|result)`)
	assertsTruth = regexp.MustCompile(`^(?:assert|ok|assertTrue|isTrue|True|expect)$`)
)

func isExpectedValue(argument []source.Token) bool {
	isLiteral := !slices.ContainsFunc(argument, func(token source.Token) bool { return token.Kind == source.Identifier })
	return isLiteral || expectedName.MatchString(argument[len(argument)-1].Text)
}

func isResult(argument []source.Token) bool {
	isCall := argument[0].Kind == source.Identifier && argument[len(argument)-1].Text == ")"
	return isCall || resultName.MatchString(argument[0].Text)
}

// isVerdict reports whether the test demands that the call from i to end is true.
// One that a test wants to be false is itself being tested.
func (t *text) isVerdict(i, end int) bool {
	i = t.startOfMember(i)
	if slices.Contains([]string{"==", "===", "!=", "!==", "is", ".", "<", ">"}, t.at(end+1)) {
		return false
	}
	if source.LanguageOf(t.path) == source.Go && t.at(i-1) == "!" {
		return true
	}
	if t.at(i-1) == "(" {
		i--
	}
	wantsFalse := slices.Contains([]string{"not", "toBeFalsy"}, t.at(end+3)) || t.at(end+5) == "false"
	return assertsTruth.MatchString(t.at(i-1)) && !wantsFalse
}
