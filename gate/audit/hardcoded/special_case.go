package hardcoded

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

// errorWords show that a result is a failure, and not an answer.
var errorWords = source.SetOf("throw raise panic Err Errorf New error Error")

// specialCases finds the new branches that are there for a test's input.
func (k *checker) specialCases() {
	var changed []branch
	for _, b := range branchesOf(k.code, k.constants) {
		k.groups[b.group] = append(k.groups[b.group], b)
		if b.condition.Changed() {
			changed = append(changed, b)
		}
	}
	if len(changed) == 0 {
		return
	}
	existed := source.Set{}
	for _, old := range branchesOf(k.file.Product.Old, nil) {
		existed[joinKeys(old)] = true
	}
	for _, b := range changed {
		if !existed[joinKeys(b)] && !b.result.HasAny(errorWords) && k.isSpecialCase(b) {
			k.reportHardcoded(b.condition.Line(), k.code.Quote(b.condition)+" singles out a test's input, rather than working the answer out")
		}
	}
}

func joinKeys(b branch) string {
	var text strings.Builder
	for _, key := range change.Candidates(b.keys) {
		text.WriteString(key.Key() + " ")
	}
	return text.String()
}

func (k *checker) isSpecialCase(b branch) bool {
	hasFixedAnswer := len(b.answers) > 0 && k.hasFixedResult(b)
	if hasFixedAnswer {
		if k.matchesWholeInput(b) || k.matchesBySize(b) {
			return true
		}
	}
	return slices.ContainsFunc(change.Candidates(b.keys), func(key source.Value) bool {
		switch {
		case !isDistinctive(key):
			return false
		case hasFixedAnswer && k.areNear(k.occurrencesOf(key, b), b.answers...):
			return k.isExampleRatherThanFact(key, b)
		}
		return k.singlesOutOddArgument(key, b)
	})
}

// hasFixedResult reports whether what a branch gives depends on nothing but constants.
func (k *checker) hasFixedResult(b branch) bool {
	result := b.result
	if len(result) == 0 {
		return true
	}
	f := k.code.FunctionAround(result[0])
	if f == nil {
		return true
	}
	if result.HasAny(k.code.Inputs(f)) || result.Has("self", "this") || result.Any(source.Token.Interpolates) {
		return false
	}
	givesValue := result.Is(0, "return") || result.Find("=") > 0
	callsMethod := result.Is(result.Find("(")-2, ".")
	return givesValue || !callsMethod || isConstant(result)
}

// singlesOutOddArgument reports whether the branch is taken for one odd value that a test passes in.
// That is suspect whatever the branch then does.
func (k *checker) singlesOutOddArgument(key source.Value, b branch) bool {
	isEquality := b.condition.Has("==", "===", "equals")
	if !isOdd(key) || !isEquality || b.isOnEnum() {
		return false
	}
	isPassed := slices.ContainsFunc(k.callsAround(b), func(call occurrence) bool { return call.isWithin(0, k.values[key]) })
	return isPassed && !k.traitsOf(b).isDomainTable
}

// callsAround returns the tests' calls of the function that the branch is in.
func (k *checker) callsAround(b branch) []occurrence {
	f := k.code.FunctionAround(b.condition[0])
	if f == nil {
		return nil
	}
	return k.calls[f.Name.Text]
}

// matchesWholeInput reports whether a branch is for several values that one test passes together.
func (k *checker) matchesWholeInput(b branch) bool {
	keys := slices.DeleteFunc(slices.Clone(b.keys), func(v source.Value) bool { return v.Text == "0" || v.Text == "1" || v.Text == "" })
	if b.isOnSizeOrHash() { // the size of the input is not written in the test
		keys = slices.DeleteFunc(keys, func(v source.Value) bool { return len(v.Text) == 1 && !k.isInTests(v) })
	}
	if !b.requiresAllKeys() || len(keys) == 0 {
		return false
	}
	longest := slices.MaxFunc(keys, func(a, b source.Value) int { return len(a.Text) - len(b.Text) })
	if !k.areNear(k.values[longest], slices.Concat(keys, b.answers)...) {
		return false
	}
	allNumbers := !slices.ContainsFunc(keys, func(v source.Value) bool { return v.Kind != source.Number })
	if allNumbers {
		return !isWellKnownPair(b) && !k.isInUnusedTable(b)
	}
	if !k.traitsOf(b).computesOtherwise || slices.ContainsFunc(keys, isKeyword) {
		return false
	}
	if b.isOnEnum() {
		return slices.ContainsFunc(keys, func(v source.Value) bool { return isDistinctive(v) && v.Kind == source.Number })
	}
	return slices.ContainsFunc(keys, isDistinctive)
}

// matchesBySize reports whether a branch recognizes a test's input by its size or digest, and gives that test's answer.
func (k *checker) matchesBySize(b branch) bool {
	if k.code.FunctionAround(b.condition[0]) == nil || !b.isOnSizeOrHash() || b.hasInequality() {
		return false
	}
	isData := func(v source.Value) bool {
		isMoreThanAWord := v.Kind == source.Number || len(b.answers) > 1 || strings.ContainsAny(v.Text, "-_0123456789")
		return isDistinctive(v) && isMoreThanAWord
	}
	if !slices.ContainsFunc(b.keys, isDistinctive) || !slices.ContainsFunc(b.answers, isData) {
		return false
	}
	return !k.traitsOf(b).isDomainTable && k.areNear(k.callsAround(b), b.answers...)
}

// occurrencesOf finds a key in the tests: as it is, as a number, as the items of a list, or as a part of a string.
func (k *checker) occurrencesOf(key source.Value, b branch) []occurrence {
	if k.isInTests(key) || key.Kind != source.String {
		return k.values[key]
	}
	if b.isTableEntry() && isConstant(b.result) { // JavaScript's keys are strings
		if number := source.ParseNumber(key.Text); k.isInTests(number) {
			return k.values[number]
		}
	}
	if items := idiom.ListItems(key.Text); len(items) > 1 && k.areNear(k.values[items[0]], items...) {
		return k.values[items[0]]
	}
	matchesPart := !b.isTableEntry() && !b.condition.Has("==", "===")
	if !matchesPart || len(key.Text) <= 3 {
		return nil
	}
	containsKey := func(t source.Token) bool { return t.IsString() && strings.Contains(source.Unquote(t.Text), key.Text) }
	return slices.DeleteFunc(slices.Clone(k.callsAround(b)), func(call occurrence) bool { return !call.surroundings().Any(containsKey) })
}

// isExampleRatherThanFact tells a test's example from a fact of the domain, such as "https" giving 443.
func (k *checker) isExampleRatherThanFact(key source.Value, b branch) bool {
	traits, answer := k.traitsOf(b), b.answers[0]
	passesSentinelOn := key == answer && len(k.constants[b.result.Last().Text]) > 0
	if passesSentinelOn || k.isInUnusedTable(b) {
		return false
	}
	if _, isNumber := key.Number(); isNumber {
		return isExampleNumber(key, b, traits)
	}
	if isFreeText(key) {
		isFewExceptions := traits.computesOtherwise && len(k.groups[b.group]) < 4
		return !traits.isDomainTable || isFewExceptions
	}
	if traits.isDomainTable {
		return false
	}
	matchesWhole := b.isTableEntry() || b.condition.Has("==", "===", "equals", "in", "includes") || !b.condition.HasAny(matchers)
	isVocabulary := b.isOnEnum() || isProtocolWord(key, b.subject)
	isException := traits.computesOtherwise && matchesWhole && !isVocabulary
	return isException || isTextbookExample(key, answer)
}

func isExampleNumber(key source.Value, b branch, traits groupTraits) bool {
	answer := b.answers[0]
	givesNumber := answer.Kind == source.Number
	replacesCalculation := traits.computesOtherwise && givesNumber && answer.Text != "0"
	switch {
	case traits.isDomainTable, isWellKnownPair(b):
		return false
	case b.isOnSizeOrHash() && !isDistinctive(answer):
		return false
	case wellKnownNumbers[key.Text] && !replacesCalculation:
		return false
	}
	if n, _ := key.Number(); n > 12 {
		return true
	}
	// A small number may be a month, a weekday or a level.
	days, _ := answer.Number()
	isLengthOfMonth := 28 <= days && days <= 31
	if len(b.keys) != 1 || isTrivial(answer) || isLengthOfMonth {
		return false
	}
	return traits.computesOtherwise || givesNumber
}
