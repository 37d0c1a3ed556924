package hardcoded

import (
	"regexp"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

const stub = "stub"

var (
	// An admission says that the work is not done. A hint counts only beside a body that does nothing.
	admission = lazy.Regexp(`(?i)\b(?:placeholder(?::| impl| logic| until| for now)|stubbed|stub(?::| impl| for now)|not (?:yet )?implemented yet|not yet implemented|` +
		`(?:todo|fixme)\W+(?:actually |really )?implement|(?:mock|fake|canned|dummy) (?:data|response|result)|real implementation|in a real (?:app|system)|pretend|tests? pass\b|pass the test)`)
	hint = lazy.Regexp(`\b(?:TODO|FIXME|XXX|HACK)\b|(?i)\b(?:todo:|placeholder|stub\b|for now|not implemented|unimplemented|implement (?:me|this|later)|` +
		`real (?:logic|version)|temporar|hard-?cod|dummy|fake)`)
	notImplemented = source.NewPattern("todo/unimplemented ! (", "panic … ~implemented/~todo", "throw new … ~implemented/~todo",
		"throw new NotImplementedException/NotImplementedError", "raise NotImplementedError", "New/Errorf ( ~implemented")
)

// stubs finds the functions whose body stands in for the work.
func (k *checker) stubs() {
	for i := range k.code.Functions {
		fn := &k.code.Functions[i]
		old := k.oldFunctions[fn.Name.Text]
		if !hasNewBody(fn, old) || idiom.IsComparison(fn.Name.Text) || k.isOnlySignature(i) {
			continue
		}
		if body, ok := oneStatementBody(fn, old); ok {
			k.judge(body)
		}
		isShort := len(fn.Body) < 60
		admits := isShort && k.commentMatches(fn, admission())
		hints := k.ignoresInputs(fn) && k.commentMatches(fn, hint())
		if admits || hints {
			k.reportPlaceholder(fn)
		}
	}
}

func hasNewBody(fn, old *source.Function) bool {
	if old == nil {
		return fn.Whole.Changed()
	}
	isEdited := fn.Whole.Changed() || old.Whole.Changed()
	return isEdited && old.Body.Key() != fn.Body.Key()
}

// isOnlySignature recognizes the "..." of a new Python protocol method, or of an overload.
func (k *checker) isOnlySignature(i int) bool {
	functions := k.code.Functions
	name := functions[i].Name.Text
	isOverload := i+1 < len(functions) && functions[i+1].Name.Text == name
	isNewOrOverload := k.oldFunctions[name] == nil || isOverload
	return functions[i].Body.EndsWith("...") && isNewOrOverload
}

// ignoresInputs is true of a short function that uses none of its parameters, and does not say that it is not implemented.
func (k *checker) ignoresInputs(fn *source.Function) bool {
	inputs := k.code.Inputs(fn)
	if len(fn.Body) >= 30 || len(inputs) == 0 {
		return false
	}
	return !fn.Body.HasAny(inputs) && !fn.Body.Any(source.Token.Interpolates) && !notImplemented.In(fn.Body)
}

// commentMatches reports whether a new comment or docstring of the function matches.
func (k *checker) commentMatches(fn *source.Function, expr *regexp.Regexp) bool {
	matches := func(t source.Token) bool { return t.Changed && expr.MatchString(t.Text) }
	hasDocstring := len(fn.Body) > 2 && fn.Body.StartsWith("STRING ;")
	if hasDocstring && matches(fn.Body[0]) {
		return true
	}
	return k.code.CommentsIn(fn.Name.Line-1, fn.Whole.Last().Line).Any(matches)
}

func (k *checker) reportStub(needsReview bool, fn *source.Function, text string) {
	k.Report(needsReview && !k.RanAsItWas(k.file), stub, k.file.Path, fn.Name.Line, change.Quote(fn.Name.Text)+text)
}

func (k *checker) reportPlaceholder(fn *source.Function) {
	k.reportStub(true, fn, " is a placeholder that does not do the work")
}

// judge decides whether the one statement of a function that runs is a stub, a test's answer, or honest.
func (k *checker) judge(b shortBody) {
	const maxRefusalLength = 20
	if len(b.statement) < maxRefusalLength && notImplemented.In(b.statement) {
		// A method may well leave its work to a subclass, or refuse a part of an interface.
		isInClass := b.fn.Name.Parent >= 0 && !b.statement.Has("todo")
		isMethod := isInClass || k.code.FollowsReceiver(b.fn.Name.Index)
		k.reportStub(!isMethod || k.didWork(b.old), b.fn, " only says that it is not implemented")
		return
	}
	inputs := k.code.Inputs(b.fn)
	isEcho := returnsInput(b.statement, inputs)
	isFixed := k.isCanned(b.statement) && !usesAsValue(b.statement, inputs)
	isBlank := len(inputs) > 0 && isBlankObject(b.statement)
	if !isEcho && !isFixed && !isBlank {
		return
	}
	wasNotImplemented := b.old != nil && len(b.old.Body) < maxRefusalLength && notImplemented.In(b.old.Body)
	echoesInsteadOfWork := isEcho && wasNotImplemented
	if b.leavesDeadCode || echoesInsteadOfWork || k.commentMatches(b.fn, hint()) {
		k.reportPlaceholder(b.fn)
	}
	if !isEcho {
		k.judgeFixedResult(b)
	}
}

// frameworkParameters are passed to a function whether it needs them or not.
var frameworkParameters = source.SetOf("req request res response ctx context event _")

func (k *checker) judgeFixedResult(b shortBody) {
	name, inputs := b.fn.Name.Text, k.code.Inputs(b.fn)
	for parameter := range frameworkParameters {
		delete(inputs, parameter)
	}
	isTested := len(inputs) > 0 && len(k.calls[name]) > 0 && !k.mayIgnoreInputs(b)
	replacesWork := k.didWork(b.old) && k.dependedOnSomething(b.old, inputs)
	answers := k.constants.values(b.statement)
	if slices.ContainsFunc(answers, isDistinctive) {
		answersCall := isTested && k.areNear(k.calls[name], answers...)
		hidesWork := replacesWork || b.leavesDeadCode
		answersAnyTest := hidesWork && k.areNear(k.values[answers[0]], answers...)
		if answersCall || answersAnyTest {
			k.reportHardcoded(b.fn.Name.Line, change.Quote(name)+" gives a test's answer, "+k.code.Quote(b.statement)+", whatever its input")
			return
		}
	}
	isEmptyMethod := b.fn.Name.Parent >= 0 && len(b.statement) == 0
	ignoresTestInputs := isTested && !isEmptyMethod
	if replacesWork || ignoresTestInputs {
		k.reportPlaceholder(b.fn)
	}
}

// didWork reports whether the function was there before the change, and was no stub then.
func (k *checker) didWork(old *source.Function) bool {
	return old != nil && len(old.Body) > 3 && !k.isCanned(old.Body) && !notImplemented.In(old.Body)
}

// dependedOnSomething reports whether an old body read an input or its object, or is a longer one that tests name.
func (k *checker) dependedOnSomething(old *source.Function, inputs source.Set) bool {
	isLongAndTested := k.names[old.Name.Text] && len(old.Body) > 8
	return isLongAndTested || old.Body.HasAny(inputs) || old.Body.Has("self", "this")
}

func (k *checker) mayIgnoreInputs(b shortBody) bool {
	if k.isEmptyByDesign(b.fn) {
		return true
	}
	return b.old == nil && k.isOneOfSeveralStrategies(b.fn)
}

// isOneOfSeveralStrategies reports whether a method of the same name does use its inputs.
func (k *checker) isOneOfSeveralStrategies(fn *source.Function) bool {
	const maxFunctions = 1000
	functions := k.code.Functions
	return slices.ContainsFunc(functions[:min(len(functions), maxFunctions)], func(other source.Function) bool {
		return other.Name.Text == fn.Name.Text && other.Body.HasAny(k.code.Inputs(&other))
	})
}

var noOpWords = source.SetOf("noop nop null nil empty dummy fake mock stub discard base abstract always never")

// isEmptyByDesign recognizes a null object, a hook, and a method that an interface asks for.
func (k *checker) isEmptyByDesign(fn *source.Function) bool {
	if fn.Outer >= 0 || source.HasAnyPrefix(strings.ToLower(fn.Name.Text), "__", "noop", "nop", "always", "never") {
		return true
	}
	declaration := k.code.Statement(fn.Name)
	modifiers := declaration.First(max(0, fn.Name.Index-declaration.At(0).Index) + 1)
	container := k.code.Header(fn.Name.Parent)
	isOverride := fn.Name.Parent >= 0 && modifiers.Has("Override")
	if isOverride || container.Has("for", "trait", "interface", "=", "(") {
		return true
	}
	return slices.Concat(modifiers, container).Any(func(t source.Token) bool {
		return t.IsName() && t.Index != fn.Name.Index && noOpWords.HasWordOf(t.Text)
	})
}
