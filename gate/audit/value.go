package audit

import (
	"math"
	"strconv"
	"strings"

	"loopgate/gate/source"
)

// value is what a literal means, however it is spelt: 0x10 and 16.0 are one value.
type value struct {
	text string
	// kind is Number, String, or Identifier for true and false.
	kind source.Kind
}

func (v value) key() string {
	if v.kind == source.String {
		return `"` + v.text + `"`
	}
	return v.text
}

func (v value) number() (float64, bool) {
	if v.kind != source.Number {
		return 0, false
	}
	n, err := strconv.ParseFloat(v.text, 64)
	return n, err == nil
}

func numberValue(n float64) value {
	return value{strconv.FormatFloat(n, 'g', 15, 64), source.Number}
}

func isTruth(text string) bool {
	return text == "true" || text == "false" || text == "True" || text == "False"
}

func literalOf(t token) value {
	switch t.kind {
	case source.Number:
		return numberOf(t.text)
	case source.String:
		return value{unquote(t.text), source.String}
	}
	return value{strings.ToLower(t.text), source.Identifier}
}

func numberOf(text string) value {
	if len(text) < 16 && strings.Trim(text, "0123456789") == "" {
		return value{text, source.Number}
	}
	digits := strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return numberValue(float64(n))
	}
	if suffix := strings.IndexAny(digits, "iufFdDlLn"); suffix > 0 {
		digits = digits[:suffix]
	}
	if n, err := strconv.ParseFloat(digits, 64); err == nil {
		return numberValue(n)
	}
	return value{text, source.Number}
}

func unquote(text string) string {
	start := strings.IndexAny(text, "\"'`/")
	if start < 0 {
		return text
	}
	mark, inner := text[start:start+1], strings.TrimRight(text[start:], "#gimsuy")
	if triple := mark + mark + mark; len(inner) >= 6 && strings.HasPrefix(inner, triple) {
		mark = triple
	}
	inner = strings.TrimSuffix(strings.TrimPrefix(inner, mark), mark)
	if !strings.Contains(inner, `\`) || strings.Contains(text[:start], "r") {
		return inner
	}
	var plain strings.Builder
	for inner != "" {
		r, _, tail, err := strconv.UnquoteChar(inner, 0)
		if err != nil {
			r, tail = -1, inner[1:]
		}
		if inner = tail; r >= 0 {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// literals lists the strings and numbers of the run.
func (ts tokens) literals() []value {
	var values []value
	for _, t := range ts {
		if t.isLiteral() {
			values = append(values, literalOf(t))
		}
	}
	return values
}

// constants holds what a file's named constants stand for.
type constants map[string]tokens

// values lists the run's constants with each calculation worked out: "ab" + "c" is "abc", 6 * 7 is 42.
func (names constants) values(ts tokens) []value { return names.valuesAt(ts, 0) }

const maxFolding = 4

func (names constants) valuesAt(ts tokens, depth int) []value {
	var values []value
	for i := 0; i < len(ts); {
		if v, next := names.fold(ts, i, 1, depth); next > i {
			values, i = append(values, v), next
			continue
		}
		if definition := names[ts[i].text]; definition != nil && depth == 0 && !ts.is(i-1, ".") {
			values = append(values, names.valuesAt(definition, depth+1)...)
		} else if isTruth(ts[i].text) {
			values = append(values, literalOf(ts[i]))
		}
		i++
	}
	return values
}

var precedence = map[string]int{"|": 1, "^": 2, "<<": 3, ">>": 3, "+": 4, "-": 4, "*": 5, "/": 5, "//": 5, "%": 5, "**": 6}

// fold works out the constant expression at i. It returns i itself where there is none.
func (names constants) fold(ts tokens, i, least, depth int) (value, int) {
	left, next := names.operand(ts, i, depth)
	for next > i {
		if ts.at(next).kind == source.String && left.kind == source.String {
			left.text, next = left.text+unquote(ts[next].text), next+1
			continue
		}
		level := precedence[ts.text(next)]
		if level < least {
			break
		}
		right, after := names.fold(ts, next+1, level+1, depth)
		result, ok := apply(ts[next].text, left, right)
		if after == next+1 || !ok {
			break
		}
		left, next = result, after
	}
	return left, next
}

func (names constants) operand(ts tokens, i, depth int) (value, int) {
	t, inner := ts.at(i), ts.inside(i)
	switch {
	case t.isLiteral():
		return literalOf(t), i + 1
	case t.isName() && !ts.is(i-1, "."):
		inner = names[t.text]
	case t.text != "(":
		return value{}, i
	}
	if len(inner) > 0 && depth < maxFolding {
		if v, next := names.fold(inner, 0, 1, depth+1); next == len(inner) {
			return v, ts.next(i)
		}
	}
	return value{}, i
}

func apply(operator string, left, right value) (value, bool) {
	if left.kind == source.String && right.kind == source.String && len(left.text) < 1000 {
		return value{left.text + right.text, source.String}, operator == "+"
	}
	x, okX := left.number()
	y, okY := right.number()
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
	return numberValue(x), okX && okY
}
