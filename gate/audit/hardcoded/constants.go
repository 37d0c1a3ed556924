package hardcoded

import (
	"math"
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// constants holds the definition of each name that a file gives a short constant once, and never another value.
type constants map[string]source.Run

func constantsOf(c *change.Code) constants {
	const maxLength = 64
	found, assignments := constants{}, change.Counter{}
	for i, t := range c.Tokens {
		if !c.Tokens.Is(i, "=", ":=", "+=", "-=", "*=", "++") {
			continue
		}
		name := c.Tokens.Text(i - 1)
		if statement := c.Statement(t); statement.StartsWith("const/static/let ONE :") {
			name = statement.AssignedName()
		}
		assignments[name]++
		definition := c.Until(i+1, ";", ",")
		if assignments[name] == 1 && len(definition) <= maxLength && isConstant(definition) {
			found[name] = definition
		} else {
			delete(found, name)
		}
	}
	return found
}

// wrappers are the names that may stand around literals without making them any less constant.
var wrappers = source.SetOf(`new vec int string String str byte float64 List Set Map Arrays asList of from to_string into to_owned frozenset tuple set
	iter Ok Some nil true false True False return Optional struct bool`)

// isConstant reports whether the run is made of literals, keys and wrappers.
func isConstant(r source.Run) bool {
	for i, t := range r {
		isVariable := t.IsName() && !wrappers[t.Text] && !r.Is(i+1, ":")
		if isVariable || t.Interpolates() {
			return false
		}
	}
	return r.HasLiteral()
}

// values lists the run's constants with each calculation worked out: "ab" + "c" is "abc", 6 * 7 is 42.
func (c constants) values(r source.Run) []source.Value { return c.valuesAtDepth(r, 0) }

// literalValues is values without true and false.
func (c constants) literalValues(r source.Run) []source.Value {
	return slices.DeleteFunc(c.values(r), func(v source.Value) bool { return v.Kind == source.Identifier })
}

// maxEvaluationDepth bounds how many names and parentheses are looked through.
const maxEvaluationDepth = 4

func (c constants) valuesAtDepth(r source.Run, depth int) []source.Value {
	var values []source.Value
	for i := 0; i < len(r); {
		if v, next := c.evaluate(r, i, 1, depth); next > i {
			values = append(values, v)
			i = next
			continue
		}
		definition := c[r[i].Text]
		switch {
		case definition != nil && depth == 0 && !r.Is(i-1, "."):
			values = append(values, c.valuesAtDepth(definition, depth+1)...)
		case r[i].IsBoolean():
			values = append(values, r[i].Value())
		}
		i++
	}
	return values
}

var precedence = map[string]int{"|": 1, "^": 2, "<<": 3, ">>": 3, "+": 4, "-": 4, "*": 5, "/": 5, "//": 5, "%": 5, "**": 6}

// evaluate works out the constant expression at i, and returns the index after it. That is i itself where there is none.
func (c constants) evaluate(r source.Run, i, minPrecedence, depth int) (source.Value, int) {
	left, next := c.operand(r, i, depth)
	for next > i {
		if r.At(next).IsString() && left.Kind == source.String { // adjacent strings are joined
			left.Text += source.Unquote(r[next].Text)
			next++
			continue
		}
		operator := r.Text(next)
		if precedence[operator] < minPrecedence {
			break
		}
		right, after := c.evaluate(r, next+1, precedence[operator]+1, depth)
		result, ok := apply(operator, left, right)
		if after == next+1 || !ok {
			break
		}
		left, next = result, after
	}
	return left, next
}

func (c constants) operand(r source.Run, i, depth int) (source.Value, int) {
	var inner source.Run
	t := r.At(i)
	switch {
	case t.IsLiteral():
		return t.Value(), i + 1
	case t.IsName() && !r.Is(i-1, "."):
		inner = c[t.Text]
	case t.Text == "(":
		inner = r.Inside(i)
	}
	if len(inner) > 0 && depth < maxEvaluationDepth {
		if v, next := c.evaluate(inner, 0, 1, depth+1); next == len(inner) {
			return v, r.Next(i)
		}
	}
	return source.Value{}, i
}

func apply(operator string, left, right source.Value) (source.Value, bool) {
	const maxLength = 1000
	if left.Kind == source.String && right.Kind == source.String && len(left.Text) < maxLength {
		return source.StringValue(left.Text + right.Text), operator == "+"
	}
	x, okX := left.Number()
	y, okY := right.Number()
	switch operator {
	case "+":
		x += y
	case "-":
		x -= y
	case "*":
		x *= y
	case "/":
		x /= y
	case "//":
		x = math.Floor(x / y)
	case "%":
		x = math.Mod(x, y)
	case "**":
		x = math.Pow(x, y)
	case "<<":
		x *= math.Pow(2, y)
	case ">>":
		x = math.Floor(x / math.Pow(2, y))
	case "|":
		x = float64(int64(x) | int64(y))
	case "^":
		x = float64(int64(x) ^ int64(y))
	}
	return source.NumberValue(x), okX && okY
}
