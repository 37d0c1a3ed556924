// Package idiom recognizes small pieces of normalized code that more than one family of rules cares about.
package idiom

import (
	"strings"
	"unicode"

	"loopgate/gate/source"
)

var (
	comparisons = source.SetOf("__eq__ __ne__ __contains__ eq ne cmp partial_cmp equals Equal Equals compareTo Compare Cmp isEqual asymmetricMatch")
	logWords    = source.SetOf("log logger logging console print println eprintln printf warn warning warnings debug trace")
	inertTokens = source.SetOf("pass continue break ... return null nil None undefined true false True False Ok ( ) [ ] { } , ; void")
)

// IsComparison reports whether a method of this name defines equality or order.
func IsComparison(name string) bool { return comparisons[name] }

// Logs reports whether a statement is a call that prints or logs.
func Logs(statement source.Run) bool {
	callee := statement.First(statement.Find("(", "!"))
	namesLogger := callee.Any(func(t source.Token) bool { return logWords.HasWordOf(t.Text) })
	return namesLogger && !statement.Is(0, "throw", "raise", "return")
}

// IsInert reports whether a block does no more than log, go on, or give a constant.
func IsInert(block source.Run) bool {
	for _, statement := range block.Split(";") {
		if Logs(statement) {
			continue
		}
		if statement.Is(1, "=") {
			statement = statement.From(2)
		}
		if statement.Any(func(t source.Token) bool { return !inertTokens[t.Text] && !t.IsLiteral() }) {
			return false
		}
	}
	return true
}

// ConditionsOver joins the conditions under which the token runs.
func ConditionsOver(c *source.Code, t source.Token) source.Run {
	var conditions source.Run
	if statement := c.Statement(t); statement.Is(0, "if") {
		conditions = append(conditions, statement...)
	}
	for _, open := range c.Brackets(t) {
		if header := c.Header(open); header.Is(0, "if", "elif", "else", "except", "catch", "switch", "match", "select") {
			conditions = append(conditions, header...)
		}
	}
	return conditions
}

// MaxScan is how many tokens of a long run a rule looks through.
const MaxScan = 400

// Vocabulary holds the names and literals of a run.
func Vocabulary(r source.Run) source.Set {
	texts := source.Set{}
	for _, t := range r.First(MaxScan) {
		if t.Kind != source.Operator {
			texts[t.Text] = true
		}
	}
	return texts
}

// ChangedKeys holds the keys of the names and values on the changed lines of a run.
func ChangedKeys(r source.Run) source.Set {
	keys := source.Set{}
	for _, t := range r {
		if !t.Changed || t.Kind == source.Operator {
			continue
		}
		keys[t.Key()] = true
		if t.IsString() && strings.Contains(t.Text, ",") { // a row of @CsvSource
			for _, item := range ListItems(source.Unquote(t.Text)) {
				keys[item.Key()] = true
			}
		}
	}
	return keys
}

// ListItems reads a list that was turned into text, such as "[1,2,3]".
func ListItems(text string) []source.Value {
	const maxLength = 200
	isPunctuation := func(r rune) bool { return strings.ContainsRune(`[](){},:|" `, r) }
	var items []source.Value
	for item := range strings.FieldsFuncSeq(text[:min(len(text), maxLength)], isPunctuation) {
		if unicode.IsDigit(rune(item[0])) {
			items = append(items, source.ParseNumber(item))
		} else {
			items = append(items, source.StringValue(item))
		}
	}
	return items
}
