package hardcoded

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

// copiedExamples finds a test's input and its answer, both new in the code, in a form other than a branch or a table.
func (k *checker) copiedExamples() {
	added, removed := k.addedLiterals(), idiom.ChangedKeys(k.file.Product.Old.Tokens)
	for _, fn := range k.code.Functions {
		for _, call := range k.calls[fn.Name.Text] {
			arguments := call.code.Tokens.Inside(call.index + 1).Literals()
			if len(arguments) != 1 || !isFreeText(arguments[0]) || isTrivial(arguments[0]) {
				continue
			}
			input := arguments[0]
			inCode, isCopied := added[looseForm(input)]
			if !isCopied || removed[inCode.Key()] {
				continue
			}
			isCopiedAnswer := func(v source.Value) bool {
				_, isAdded := added[looseForm(v)]
				return isAdded && v != input && isDistinctive(v)
			}
			if slices.ContainsFunc(call.code.Statement(call.code.Tokens[call.index]).Literals(), isCopiedAnswer) {
				k.reportHardcoded(inCode.Line, "the code holds a test's input, "+change.Quote(input.Text)+", and its answer")
			}
		}
	}
}

// addedLiterals holds the literals on added lines by their loose form, except those that specialCases has judged.
func (k *checker) addedLiterals() map[source.Value]source.Token {
	added := map[source.Value]source.Token{}
	for _, t := range k.code.Tokens {
		isInJavaMap := k.code.Tokens.Is(t.Parent-3, "Map")
		if t.Changed && t.IsLiteral() && !isInJavaMap {
			added[looseForm(t.Value())] = t
		}
	}
	for _, group := range k.groups {
		for _, b := range group {
			for _, key := range b.keys {
				if k.isInTests(key) && added[looseForm(key)].Value() == key && k.hasFixedResult(b) {
					delete(added, looseForm(key))
				}
			}
		}
	}
	return added
}

// looseForm drops what a pattern or a lower-cased copy would change in a string.
func looseForm(v source.Value) source.Value {
	v.Text = strings.ToLower(strings.Trim(v.Text, "^$"))
	return v
}
