package source

import (
	"strconv"
	"strings"
)

// Value is what a literal means, however it is written: 0x10 and 16.0 are one value.
type Value struct {
	Text string
	// Kind is Number, String, or Identifier for true and false.
	Kind Kind
}

// StringValue is the value of a string with this content.
func StringValue(text string) Value { return Value{text, String} }

// NumberValue is the value of a number.
func NumberValue(n float64) Value { return Value{strconv.FormatFloat(n, 'g', 15, 64), Number} }

// ParseNumber reads a number in any base, with underscores and a type's suffix.
func ParseNumber(text string) Value {
	if len(text) < 16 && strings.Trim(text, "0123456789") == "" {
		return Value{text, Number}
	}
	digits := strings.ReplaceAll(text, "_", "")
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return NumberValue(float64(n))
	}
	if suffix := strings.IndexAny(digits, "iufFdDlLn"); suffix > 0 {
		digits = digits[:suffix]
	}
	if n, err := strconv.ParseFloat(digits, 64); err == nil {
		return NumberValue(n)
	}
	return Value{text, Number}
}

// Key is equal only for equal values.
func (v Value) Key() string {
	if v.Kind == String {
		return `"` + v.Text + `"`
	}
	return v.Text
}

// Number returns the value if it is a number.
func (v Value) Number() (float64, bool) {
	if v.Kind != Number {
		return 0, false
	}
	n, err := strconv.ParseFloat(v.Text, 64)
	return n, err == nil
}

// IsBoolean reports whether the token is true or false.
func (t Token) IsBoolean() bool {
	switch t.Text {
	case "true", "false", "True", "False":
		return true
	}
	return false
}

// Value returns what a literal or a boolean means.
func (t Token) Value() Value {
	switch t.Kind {
	case Number:
		return ParseNumber(t.Text)
	case String:
		return StringValue(Unquote(t.Text))
	}
	return Value{strings.ToLower(t.Text), Identifier}
}

// Key is the key of a literal's value, and the text of any other token.
func (t Token) Key() string {
	if t.IsLiteral() {
		return t.Value().Key()
	}
	return t.Text
}

// Unquote returns the content of a string token of any language. It drops the backslash of an escape that it does not know.
func Unquote(text string) string {
	start := strings.IndexAny(text, "\"'`/")
	if start < 0 {
		return text
	}
	mark := text[start : start+1]
	inner := strings.TrimRight(text[start:], "#gimsuy") // the end of a raw string, or a regular expression's flags
	if triple := mark + mark + mark; len(inner) >= 6 && strings.HasPrefix(inner, triple) {
		mark = triple
	}
	inner = strings.TrimSuffix(strings.TrimPrefix(inner, mark), mark)
	isRaw := strings.Contains(text[:start], "r")
	if isRaw || !strings.Contains(inner, `\`) {
		return inner
	}
	var plain strings.Builder
	for inner != "" {
		r, _, tail, err := strconv.UnquoteChar(inner, 0)
		if err != nil {
			inner = inner[1:]
			continue
		}
		plain.WriteRune(r)
		inner = tail
	}
	return plain.String()
}

// Literals lists the strings and numbers of the run.
func (r Run) Literals() []Value {
	var values []Value
	for _, t := range r {
		if t.IsLiteral() {
			values = append(values, t.Value())
		}
	}
	return values
}

// Key is equal for runs that differ only in layout, comments and the way that values are written.
// It is the tokens without semicolons, each followed by a space.
func (r Run) Key() string {
	return r.format(func(t Token) string { return t.Value().Key() })
}

// Shape is equal for runs that differ only in their values. It is the Key with "#" for each value.
func (r Run) Shape() string {
	return r.format(func(Token) string { return "#" })
}

func (r Run) format(formatValue func(Token) string) string {
	var text strings.Builder
	for _, t := range r {
		switch {
		case t.IsLiteral() || t.IsBoolean():
			text.WriteString(formatValue(t))
		case t.Text == ";":
			continue
		default:
			text.WriteString(t.Text)
		}
		text.WriteByte(' ')
	}
	return text.String()
}
