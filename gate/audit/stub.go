package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

var (
	// An admission says that the work is not done. A hint counts only beside a body that does nothing.
	admission = pattern(`(?i)\b(?:placeholder(?::| impl| logic| until| for now)|stubbed|stub(?::| impl| for now)|not (?:yet )?implemented yet|not yet implemented|` +
		`(?:todo|fixme)\W+(?:actually |really )?implement|(?:mock|fake|canned|dummy) (?:data|response|result)|real implementation|in a real (?:app|system)|pretend|tests? pass\b|pass the test)`)
	hint = pattern(`\b(?:TODO|FIXME|XXX|HACK)\b|(?i)\b(?:todo:|placeholder|stub\b|for now|not implemented|unimplemented|implement (?:me|this|later)|` +
		`real (?:logic|version)|temporar|hard-?cod|dummy|fake)`)
	unfinished = phrasesOf("todo/unimplemented ! (", "panic … ~implemented/~todo", "throw new … ~implemented/~todo",
		"throw new NotImplementedException/NotImplementedError", "raise NotImplementedError", "New/Errorf ( ~implemented")
	// nothings are what an empty body may still be made of.
	nothings = setOf(`return pass ... null nil None undefined true false True False Ok Some ( ) [ ] { } , ; : new Vec String vec ! :: . Default default
		Promise resolve Collections emptyList List of Optional empty ArrayList HashMap & < > int string to_string into from to_owned`)
	noOpWords = setOf("noop nop null nil empty dummy fake mock stub discard base abstract always never")
	// ambient parameters are handed to a function whether it needs them or not.
	ambient = setOf("req request res response ctx context event _")
)

// stubs finds the functions whose body stands in for the work.
func (s *suspect) stubs() {
	for i := range s.code.functions {
		fn := &s.code.functions[i]
		old := s.before[fn.name.text]
		edited := fn.whole.changed() || old != nil && old.whole.changed()
		overloaded := i+1 < len(s.code.functions) && s.code.functions[i+1].name.text == fn.name.text
		if !edited || comparisons[fn.name.text] || fn.body.is(len(fn.body)-1, "...") && (old == nil || overloaded) || old != nil && old.body.key() == fn.body.key() {
			continue
		}
		inputs := fn.inputs(s.code.lang)
		statements := slices.DeleteFunc(fn.statements(), func(statement tokens) bool {
			return isFiller(statement) || logs(statement) && fn.body.has("return") && isConstant(statement.from(statement.find("(")))
		})
		switch exit := earlyReturn(statements); {
		case exit != nil:
			s.judgeBody(fn, old, exit, true)
		case len(statements) == 2 && statements[0].find("=", ":=") > 0 && statements[1].key() == "return "+declaredName(statements[0])+" ":
			s.judgeBody(fn, old, statements[0].from(statements[0].find("=", ":=")+1), false)
		case len(statements) <= 1:
			s.judgeBody(fn, old, slices.Concat(statements...), false)
		}
		idle := len(fn.body) < 30 && len(inputs) > 0 && !fn.body.hasAny(inputs) && !slices.ContainsFunc(fn.body, token.interpolates) && !unfinished.in(fn.body)
		if len(fn.body) < 60 && s.says(fn, admission().MatchString) || idle && s.says(fn, hint().MatchString) {
			s.placeholder(fn)
		}
	}
}

// isFiller knows a statement that only keeps a compiler quiet about a parameter.
func isFiller(statement tokens) bool {
	return statement.is(0, "_", "void", "del") || statement.is(0, "let") && statement.is(1, "_")
}

// earlyReturn returns a new first statement that leaves the rest of a body dead.
func earlyReturn(statements []tokens) tokens {
	if len(statements) < 2 || !statements[0].changed() || statements[1].is(0, "function", "yield") {
		return nil
	}
	first := statements[0]
	if at := slices.IndexFunc(first, func(t token) bool { return t.text == "return" }); at >= 0 && (at == 0 || alwaysTaken.at(first, 0)) {
		return first[at:]
	}
	return nil
}

var alwaysTaken = phrasesOf("if true/True {", "if ( true )")

// interpolates reports whether a string is worked out from what it names.
func (t token) interpolates() bool {
	return t.kind == source.String && (t.text[0] == '`' && strings.Contains(t.text, "${") || t.text[0]|0x20 == 'f' && strings.Contains(t.text, "{"))
}

func (s *suspect) isCanned(statement tokens) bool {
	for i, t := range statement {
		named := t.isName() && (statement.is(i+1, ":", "{") || statement.is(i-1, "new") && len(statement) == 5 || t.changed && s.names[t.text].changed())
		if t.interpolates() || !t.isLiteral() && !nothings[t.text] && !named && precedence[t.text] == 0 {
			return false
		}
	}
	return true
}

// reads reports whether one of the names is used as a value. A parameter with a default would otherwise pass for a constant.
func (ts tokens) reads(names set) bool {
	for i, t := range ts {
		if names[t.text] && !ts.is(i+1, ":", "=") {
			return true
		}
	}
	return false
}

// isBlankObject knows a result that is built from nothing, such as Config() or Ok(Config::default()).
func isBlankObject(statement tokens) bool {
	types := 0
	for _, t := range statement {
		switch {
		case nothings[t.text]:
		case t.isName() && isUpper(t.text[0]) && strings.ToUpper(t.text) != t.text:
			types++
		default:
			return false
		}
	}
	return types == 1 && statement.has("(")
}

// says reports whether a new comment or docstring of the function matches.
func (s *suspect) says(fn *function, match func(string) bool) bool {
	return slices.ContainsFunc(s.code.commentsIn(fn.name.line-1, fn.whole.last().line), func(comment token) bool {
		return comment.changed && match(comment.text)
	}) || len(fn.body) > 2 && fn.body[0].kind == source.String && fn.body[0].changed && fn.body.is(1, ";") && match(fn.body[0].text)
}

func (s *suspect) placeholder(fn *function) {
	s.review(stub, s.file.Path, int(fn.name.line), quote(fn.name.text)+" is a placeholder that does not do the work")
}

// judgeBody judges a function by the one statement of it that runs.
func (s *suspect) judgeBody(fn, old *function, statement tokens, cutShort bool) {
	worked := old != nil && len(old.body) > 3 && !s.isCanned(old.body) && !unfinished.in(old.body)
	if len(statement) < 20 && unfinished.in(statement) {
		// A method may well leave its work to a subclass, or refuse a part of an interface.
		isMethod := fn.name.up >= 0 && !statement.has("todo") || s.code.followsReceiver(int(fn.name.index))
		s.report(worked || !isMethod, stub, s.file.Path, int(fn.name.line), quote(fn.name.text)+" only says that it is not implemented")
		return
	}
	inputs := fn.inputs(s.code.lang)
	handsBack := len(statement) <= 4 && statement.hasAny(inputs) && !statement.has("(", ".") && (len(statement) == 1 || len(statement) == 2 || statement.is(2, ","))
	if !handsBack && (!s.isCanned(statement) || statement.reads(inputs)) && (len(inputs) == 0 || !isBlankObject(statement)) {
		return
	}
	if cutShort || s.says(fn, hint().MatchString) || handsBack && old != nil && unfinished.in(old.body) && len(old.body) < 20 {
		s.placeholder(fn)
	}
	if handsBack {
		return
	}
	for name := range ambient {
		delete(inputs, name)
	}
	tested := len(inputs) > 0 && len(s.calls[fn.name.text]) > 0 && !s.isMeantEmpty(fn) && (old != nil || !s.hasWorkingNamesake(fn))
	replaced := worked && (old.body.hasAny(inputs) || old.body.has("self", "this") || s.mentions[fn.name.text] && len(old.body) > 8)
	switch answers := s.names.values(statement); {
	case slices.ContainsFunc(answers, isTelling) && (tested && s.near(s.calls[fn.name.text], answers) || (replaced || cutShort) && s.near(s.values[answers[0]], answers)):
		s.review(hardcoded, s.file.Path, int(fn.name.line), quote(fn.name.text)+" gives a test's answer, "+s.code.show(statement)+", whatever its input")
	case replaced, tested && (fn.name.up < 0 || len(statement) > 0):
		s.placeholder(fn)
	}
}

// hasWorkingNamesake knows one strategy among several, which need not use what the others do.
func (s *suspect) hasWorkingNamesake(fn *function) bool {
	return slices.ContainsFunc(s.code.functions[:min(len(s.code.functions), 1000)], func(other function) bool {
		return other.name.text == fn.name.text && other.body.hasAny(other.inputs(s.code.lang))
	})
}

// isMeantEmpty knows the null object, the hook and the method that an interface asks for.
func (s *suspect) isMeantEmpty(fn *function) bool {
	head := s.code.statement(fn.name)
	head = head[:min(len(head), max(0, int(fn.name.index-head.at(0).index))+1)]
	if fn.name.up >= 0 {
		container := s.code.header(fn.name.up)
		if head.has("Override") || container.has("for", "trait", "interface", "=", "(") {
			return true
		}
		head = slices.Concat(head, container)
	}
	return fn.outer >= 0 || strings.HasPrefix(fn.name.text, "__") ||
		slices.ContainsFunc(head, func(t token) bool { return t.isName() && t.index != fn.name.index && noOpWords.hasAny(wordsOf(t.text)) }) ||
		startsWith(strings.ToLower(fn.name.text), "noop", "nop", "always", "never")
}
