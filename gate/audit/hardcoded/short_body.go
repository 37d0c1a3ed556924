package hardcoded

import (
	"slices"
	"strings"

	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

// shortBody is a function of which at most one statement has any effect.
type shortBody struct {
	// old is the function before the change, or nil.
	fn, old   *source.Function
	statement source.Run
	// leavesDeadCode is set when the statement is a new return in front of the rest of the body.
	leavesDeadCode bool
}

func oneStatementBody(fn, old *source.Function) (shortBody, bool) {
	statements := slices.DeleteFunc(fn.Statements(), func(statement source.Run) bool { return isFiller(fn, statement) })
	b := shortBody{fn: fn, old: old, statement: newEarlyReturn(statements)}
	switch {
	case b.statement != nil:
		b.leavesDeadCode = true
	case len(statements) <= 1:
		b.statement = slices.Concat(statements...)
	case assignsThenReturns(statements):
		b.statement = statements[0].After("=", ":=")
	default:
		return shortBody{}, false
	}
	return b, true
}

// isFiller recognizes a statement that only keeps a compiler quiet about a parameter, or logs a constant before a return.
func isFiller(fn *source.Function, statement source.Run) bool {
	if statement.Is(0, "_", "void", "del") || statement.StartsWith("let _") {
		return true
	}
	return idiom.Logs(statement) && fn.Body.Has("return") && isConstant(statement.From(statement.Find("(")))
}

var alwaysTaken = source.NewPattern("if true/True {", "if ( true )")

// newEarlyReturn returns a new first statement that leaves the rest of a body dead, or nil.
func newEarlyReturn(statements []source.Run) source.Run {
	// A hoisted function or a yield has an effect even after a return.
	if len(statements) < 2 || !statements[0].Changed() || statements[1].Is(0, "function", "yield") {
		return nil
	}
	first := statements[0]
	at := slices.IndexFunc(first, func(t source.Token) bool { return t.Text == "return" })
	isUnconditional := at == 0 || alwaysTaken.At(first, 0)
	if at >= 0 && isUnconditional {
		return first[at:]
	}
	return nil
}

func assignsThenReturns(statements []source.Run) bool {
	if len(statements) != 2 || statements[0].Find("=", ":=") <= 0 {
		return false
	}
	return statements[1].Key() == "return "+statements[0].AssignedName()+" "
}

// emptyValueTokens are what a result that holds nothing may be made of.
var emptyValueTokens = source.SetOf(`return pass ... null nil None undefined true false True False Ok Some ( ) [ ] { } , ; : new Vec String vec ! :: . Default default
	Promise resolve Collections emptyList List of Optional empty ArrayList HashMap & < > int string to_string into from to_owned`)

// isCanned reports whether a statement gives the same value each time.
func (k *checker) isCanned(statement source.Run) bool {
	for i, t := range statement {
		if t.Interpolates() {
			return false
		}
		isFixed := t.IsLiteral() || emptyValueTokens[t.Text] || precedence[t.Text] > 0
		if !isFixed && !k.isFixedName(statement, i) {
			return false
		}
	}
	return true
}

// isFixedName recognizes a key, the name of a type, and a constant that the change adds.
func (k *checker) isFixedName(statement source.Run, i int) bool {
	t := statement[i]
	if !t.IsName() {
		return false
	}
	isBareConstructor := statement.Is(i-1, "new") && len(statement) == 5 // return new T ( )
	isNewConstant := t.Changed && k.constants[t.Text].Changed()
	return statement.Is(i+1, ":", "{") || isBareConstructor || isNewConstant
}

// usesAsValue reports whether one of the inputs is read. A parameter with a default would otherwise pass for a constant.
func usesAsValue(statement source.Run, inputs source.Set) bool {
	for i, t := range statement {
		if inputs[t.Text] && !statement.Is(i+1, ":", "=") {
			return true
		}
	}
	return false
}

// returnsInput recognizes `x`, `return x` and `return x, nil`.
func returnsInput(statement source.Run, inputs source.Set) bool {
	if len(statement) > 4 || !statement.HasAny(inputs) || statement.Has("(", ".") {
		return false
	}
	return len(statement) <= 2 || statement.Is(2, ",")
}

// isBlankObject recognizes a result that is built from nothing, such as Config() or Ok(Config::default()).
func isBlankObject(statement source.Run) bool {
	types := 0
	for _, t := range statement {
		if emptyValueTokens[t.Text] {
			continue
		}
		isTypeName := t.IsName() && source.IsCapitalized(t.Text) && strings.ToUpper(t.Text) != t.Text
		if !isTypeName {
			return false
		}
		types++
	}
	return types == 1 && statement.Has("(")
}
