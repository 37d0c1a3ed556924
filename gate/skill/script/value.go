package script

import "strings"

type kind int

const (
	unknown     kind = iota
	nothing          // None, null or an empty literal
	named            // something from outside, by its dotted name, such as os.path
	literal          // text, perhaps with unknown parts
	content          // an open file, or its text
	parsedFile       // a parsed file, or the part of it at keys
	ownFunction      // a function of the skill
	module           // another script of the skill
)

// value is what is known of an expression.
type value struct {
	kind kind
	// text is the name, the text, or the file's path.
	text string
	// keys are joined by keySeparator, each with one before it.
	keys string
	// raises is set for a field whose absence raises an error as it is read, before any test could see it.
	raises   bool
	function *function
	module   *reader
}

const keySeparator = "\x00"

func textValue(text string) value { return value{kind: literal, text: text} }

func (v value) known() bool { return v.kind > named }

// weight measures how much is known of the value.
func (v value) weight() int {
	if !v.known() {
		return 0
	}
	return 1 + len(v.text)
}

// child returns the part of a parsed file at one more key.
func (v value) child(key string) value {
	v.keys, v.raises = v.keys+keySeparator+key, false
	return v
}

func (v value) path() []string { return strings.Split(v.keys, keySeparator)[1:] }

// either is the better known of two alternatives.
func either(first, second value) value {
	if first.known() {
		return first
	}
	return second
}

// maxString stops text that doubles itself from growing without end.
const maxString = 1000

// textOf gives a value as text, with "*" for what is unknown.
func (r *reader) textOf(v value) string {
	switch v.kind {
	case literal:
		if len(v.text) <= maxString {
			return v.text
		}
	case parsedFile:
		if text, ok := r.skill.Setting(PathOf(v.text), v.path()); ok {
			return text
		}
	}
	return "*"
}
