package audit

import (
	"context"
	"slices"
	"strings"

	"loopgate/gate/source"
)

// suspect is a changed product file, read against what the tests say.
type suspect struct {
	*audit
	*examples
	file   *file
	code   *code
	names  constants
	before map[string]*function
	// families holds the choices by family, and verdicts what is known of each.
	families map[int32][]choice
	verdicts map[int32]family
	// lookups holds where each table is first looked up.
	lookups map[string]*token
}

// family describes the choices of one function or table together.
type family struct {
	// mapping is set when they make up a table of the domain, rather than of the tests.
	mapping bool
	// exception is set when the function otherwise works the answer out.
	exception bool
}

// answers finds product code that holds the tests' answers, or stands in for the work.
func (a *audit) answers(ctx context.Context) error {
	files := slices.DeleteFunc(slices.Clone(a.files), func(f *file) bool {
		return len(f.product.new.tokens) == 0 || !f.product.new.tokens.changed() && !f.product.old.tokens.changed() ||
			inFolder(f.Path, sideFolders) && f.product.new.lang != source.Java || testSupport.hasAny(wordsOf(f.Path)) && !containsAny(f.Path, "conf", "set")
	})
	if len(files) == 0 {
		return ctx.Err()
	}
	known, err := a.readExamples(ctx, files)
	if err != nil {
		return err
	}
	for _, f := range files {
		c := f.product.new
		s := suspect{audit: a, examples: known, file: f, code: c, names: c.constantsOf(), before: f.product.old.functionsByName(),
			families: map[int32][]choice{}, verdicts: map[int32]family{}}
		s.stubs()
		if slices.ContainsFunc(c.functions, func(fn function) bool { return known.mentions[fn.name.text] }) || c.lang == source.JS {
			s.specialCases()
			s.encodedValues()
			s.answerLists()
			s.answerFiles()
			s.copiedExamples()
		}
	}
	return nil
}

func (s *suspect) specialCases() {
	choices := s.code.choices(s.names)
	for _, ch := range choices {
		s.families[ch.family] = append(s.families[ch.family], ch)
	}
	if !slices.ContainsFunc(choices, func(ch choice) bool { return ch.test.changed() }) {
		return
	}
	moved := set{}
	for _, old := range s.file.product.old.choices(nil) {
		moved[spellValues(old.keys)] = true
	}
	for _, ch := range choices {
		if ch.test.changed() && !moved[spellValues(ch.keys)] && !ch.result.hasAny(failures) && s.isSpecialCase(ch) {
			s.review(hardcoded, s.file.Path, ch.test.line(), s.code.show(ch.test)+" singles out a test's input, rather than working the answer out")
		}
	}
}

func spellValues(values []value) string {
	var text strings.Builder
	for _, v := range values[:min(len(values), maxCandidates)] {
		text.WriteString(v.key() + " ")
	}
	return text.String()
}

func (s *suspect) isSpecialCase(ch choice) bool {
	fixed := len(ch.answers) > 0 && (len(ch.result) == 0 || s.isFixed(ch.result))
	if fixed && (s.matchesWholeInput(ch) || s.matchesBySize(ch)) {
		return true
	}
	return slices.ContainsFunc(ch.keys[:min(len(ch.keys), maxCandidates)], func(key value) bool {
		if isTrivial(key) || isKeyword(key) {
			return false
		}
		places := s.placesOf(key, ch)
		if fixed && s.near(places, ch.answers) {
			return s.isUnnatural(key, ch)
		}
		// Whatever it does, a branch is suspect that is taken for one odd value which a test passes in.
		n, _ := key.number()
		odd := isArbitrary(key) && len(key.text) > 5 || n > 31 && !wellKnown[key.text] && !strings.HasSuffix(key.text, "0")
		return odd && !ch.isLabelled() && ch.test.has("==", "===", "equals") && s.isArgument(key, ch) && !s.familyOf(ch).mapping
	})
}

// matchesWholeInput reports whether a choice is for several values that one test passes together.
func (s *suspect) matchesWholeInput(ch choice) bool {
	keys := slices.DeleteFunc(slices.Clone(ch.keys), func(v value) bool { return v.text == "0" || v.text == "1" || v.text == "" })
	if ch.measures() { // the size of the input is not written in the test
		keys = slices.DeleteFunc(keys, func(v value) bool { return len(v.text) == 1 && len(s.values[v]) == 0 })
	}
	if !ch.isJoint() || len(keys) == 0 || !s.near(s.values[slices.MaxFunc(keys, byLength)], slices.Concat(keys, ch.answers)) {
		return false
	}
	if slices.ContainsFunc(keys, func(v value) bool { return v.kind != source.Number }) {
		return s.familyOf(ch).exception && !slices.ContainsFunc(keys, isKeyword) && slices.ContainsFunc(keys, isTelling) &&
			(!ch.isLabelled() || slices.ContainsFunc(keys, func(v value) bool { return isTelling(v) && v.kind == source.Number }))
	}
	return !isLandmark(ch) && (ch.subject != nil || s.tableUser(ch) != nil)
}

// matchesBySize reports whether a choice knows a test's input by its size or digest, and gives that test's answer.
func (s *suspect) matchesBySize(ch choice) bool {
	isData := func(v value) bool {
		return isTelling(v) && (v.kind == source.Number || len(ch.answers) > 1 || strings.ContainsAny(v.text, "-_0123456789"))
	}
	f := s.code.functionAround(ch.test[0])
	return f != nil && ch.measures() && slices.ContainsFunc(ch.keys, isTelling) && slices.ContainsFunc(ch.answers, isData) &&
		!ch.test.has("<", ">", "<=", ">=", "!=", "!==") && !s.familyOf(ch).mapping && s.near(s.calls[f.name.text], ch.answers)
}

// isFixed reports whether a result depends on nothing but constants.
func (s *suspect) isFixed(result tokens) bool {
	f := s.code.functionAround(result[0])
	if f == nil {
		return true
	}
	return !result.hasAny(f.inputs(s.code.lang)) && !result.has("self", "this") && !slices.ContainsFunc(result, token.interpolates) &&
		(result.is(0, "return") || result.find("=") > 0 || !result.is(result.find("(")-2, ".") || isConstant(result))
}

// placesOf finds a key in the tests: whole, as the start or a part of a string, or as a list that was turned into text.
func (s *suspect) placesOf(key value, ch choice) []sighting {
	if places := s.values[key]; len(places) > 0 || key.kind != source.String {
		return places
	}
	if ch.subject == nil && isConstant(ch.result) { // JavaScript's keys are strings
		if places := s.values[numberOf(key.text)]; len(places) > 0 {
			return places
		}
	}
	if parts := partsOf(key.text); len(parts) > 1 && s.near(s.values[parts[0]], parts) {
		return s.values[parts[0]]
	}
	if f := s.code.functionAround(ch.test[0]); f != nil && len(key.text) > 3 && ch.subject != nil && !ch.test.has("==", "===") {
		return slices.DeleteFunc(slices.Clone(s.calls[f.name.text]), func(call sighting) bool {
			return !slices.ContainsFunc(call.tokens(), func(t token) bool { return t.kind == source.String && strings.Contains(unquote(t.text), key.text) })
		})
	}
	return nil
}

// tokens returns the code around a sighting, where its inputs are set up.
func (at sighting) tokens() tokens {
	ts, call := at.code.tokens, int(at.index)
	return ts[max(0, call-maxStatement/2):min(len(ts), call+maxStatement/2)]
}

// isArgument reports whether a test passes the key to the function that the choice is in.
func (s *suspect) isArgument(key value, ch choice) bool {
	f := s.code.functionAround(ch.test[0])
	return f != nil && slices.ContainsFunc(s.calls[f.name.text], func(call sighting) bool {
		return slices.ContainsFunc(s.values[key], func(seen sighting) bool { return seen.code == call.code && seen.line == call.line })
	})
}

// isUnnatural tells a test's example from a fact of the domain, such as "https" giving 443.
func (s *suspect) isUnnatural(key value, ch choice) bool {
	kin, answer := s.familyOf(ch), ch.answers[0]
	if ch.subject == nil && s.tableUser(ch) == nil || key == answer && len(s.names[ch.result.last().text]) > 0 { // a sentinel is handed on
		return false
	}
	if n, ok := key.number(); ok {
		result, _ := answer.number()
		switch {
		case kin.mapping, ch.measures() && !isTelling(answer), isLandmark(ch),
			wellKnown[key.text] && (!kin.exception || answer.kind != source.Number || answer.text == "0"):
			return false
		case n <= 12: // perhaps a month, a weekday or a level
			return len(ch.keys) == 1 && answer.kind != source.Identifier && !isTrivial(answer) && (result < 28 || result > 31) && (kin.exception || answer.kind == source.Number)
		}
		return true
	}
	if isArbitrary(key) {
		return !kin.mapping || kin.exception && len(s.families[ch.family]) < 4
	}
	whole := ch.subject == nil || ch.test.has("==", "===", "equals", "in", "includes") || !ch.test.hasAny(matchers)
	return !kin.mapping && (kin.exception && whole && !ch.isLabelled() && !isCode(key, ch.subject) || isSample(key, answer))
}
