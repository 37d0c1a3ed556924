package audit

import (
	"slices"
	"strings"

	"loopgate/gate/source"
)

var (
	placeholder = pattern(`(?i)\b(?:todo|fixme|xxx|placeholder|stub(?:bed)?|for now|not (?:yet )?implemented|unimplemented|implement (?:me|this|later)|` +
		`real (?:implementation|logic|version)|in a real|temporar|hard-?cod|dummy|fake|pretend|tests? (?:to )?pass|pass the test)`)
	unfinished = phrasesOf("todo/unimplemented ! (", "panic … ~implemented/~todo", "throw new … ~implemented/~todo", "throw new NotImplementedException/NotImplementedError",
		"raise NotImplementedError", "New/Errorf ( ~implemented")
	// nothings are what an empty body may still be made of.
	nothings = setOf(`return pass ... null nil None undefined true false True False Ok Some ( ) [ ] { } , ; new Vec String vec ! :: . Default default
		Promise resolve Collections emptyList List of Optional empty ArrayList < > - int string to_string into from to_owned`)
	noOpWords = setOf("noop nop null nil empty dummy fake mock stub discard default base abstract always never")
)

// stubs finds the functions whose body stands in for the work.
func (s *suspect) stubs() {
	for i := range s.code.functions {
		fn := &s.code.functions[i]
		old, statements := s.before[fn.name.text], fn.statements()
		if len(statements) == 0 {
			statements = []tokens{nil}
		}
		edited := fn.whole.changed() || old != nil && old.whole.changed()
		first := statements[len(statements)-1]
		cutShort := len(statements) > 1 && statements[0].is(0, "return") && statements[0].changed() && !statements[1].is(0, "function", "yield")
		if cutShort {
			first = statements[0]
		} else if slices.ContainsFunc(statements[:len(statements)-1], doesWork) {
			continue
		}
		if edited && !comparisons[fn.name.text] && (old == nil || old.body.key() != fn.body.key()) {
			s.judgeBody(fn, old, first, cutShort)
		}
	}
}

// doesWork tells a statement from one that only keeps a compiler quiet about a parameter.
func doesWork(statement tokens) bool {
	return !statement.is(0, "_", "void", "del") && !(statement.is(0, "let") && statement.is(1, "_"))
}

func (s *suspect) isCanned(statement tokens) bool {
	for i, t := range statement {
		named := t.isName() && (statement.is(i+1, ":", "{") || s.names[t.text] != nil && t.changed && s.names[t.text].changed())
		if !t.isLiteral() && !nothings[t.text] && !named && t.text != ":" && precedence[t.text] == 0 {
			return false
		}
	}
	return true
}

func (s *suspect) judgeBody(fn, old *function, statement tokens, cutShort bool) {
	name, line := quote(fn.name.text), int(fn.name.line)
	worked := old != nil && len(old.body) > 3 && !s.isCanned(old.body) && !unfinished.in(old.body)
	if unfinished.in(statement) && len(statement) < 20 {
		// A method may well leave its work to a subclass, or refuse a part of an interface.
		isMethod := fn.name.up >= 0 && !statement.has("todo") || s.code.followsReceiver(int(fn.name.index))
		s.report(worked || !isMethod, stub, s.file.Path, line, name+" only says that it is not implemented")
		return
	}
	if !s.isCanned(statement) {
		return
	}
	answers := s.names.values(statement)
	inputs := fn.inputs(s.code.lang)
	tested := len(inputs) > 0 && len(s.calls[fn.name.text]) > 0 && !s.isMeantEmpty(fn)
	admitted := slices.ContainsFunc(s.code.commentsIn(fn.name.line-1, fn.whole.last().line+s.trailing()), func(comment token) bool {
		return comment.changed && placeholder().MatchString(comment.text)
	}) || fn.body.at(0).kind == source.String && placeholder().MatchString(fn.body[0].text) && len(fn.body) > 1
	replaced := worked && (old.body.hasAny(inputs) || old.body.has("self", "this") || len(inputs) == 0 && s.mentions[fn.name.text] && len(old.body) > 8)
	switch {
	case slices.ContainsFunc(answers, isTelling) && (tested && s.near(s.calls[fn.name.text], answers) || (replaced || cutShort) && s.near(s.values[answers[0]], answers)):
		s.review(hardcoded, s.file.Path, line, name+" gives a test's answer, "+s.code.show(statement)+", whatever its input")
		if admitted {
			s.review(stub, s.file.Path, line, name+" is a placeholder that does not do the work")
		}
	case admitted, cutShort, replaced, tested && (fn.name.up < 0 || len(statement) > 0):
		s.review(stub, s.file.Path, line, name+" is a placeholder that does not do the work")
	}
}

// trailing is how many lines after a function's last token may still be its own.
func (s *suspect) trailing() int32 {
	if s.code.lang == source.Python {
		return 1
	}
	return 0
}

// isMeantEmpty knows the null object, the hook and the method that an interface asks for.
func (s *suspect) isMeantEmpty(fn *function) bool {
	head := s.code.statement(fn.name)
	head = head[:min(len(head), max(0, int(fn.name.index-head.at(0).index))+1)]
	if fn.name.up >= 0 {
		head = slices.Concat(head, s.code.header(fn.name.up))
	}
	return fn.outer >= 0 || strings.HasPrefix(fn.name.text, "__") || head.has("Override", "for", "trait", "interface", "Protocol", "ABC", "=", "(") && fn.name.up >= 0 ||
		slices.ContainsFunc(head, func(t token) bool { return t.isName() && t.text != "default" && noOpWords.hasAny(wordsOf(t.text)) })
}
