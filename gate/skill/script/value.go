package script

import (
	"slices"
	"strings"
)

type kind int

const (
	unknown  kind = iota
	nothing       // None, null or an empty literal
	named         // something from outside, by its dotted name, such as os.path
	literal       // text, perhaps with unknown parts
	content       // an open file, or its text
	document      // a parsed file, or the part of it at keys
	routine       // a function of the skill
	module        // another script of the skill
)

// value is what is known of an expression.
type value struct {
	kind kind
	// text is the name, the text, or the file's path.
	text string
	// keys are joined by keySeparator, each with one before it.
	keys string
	// fetched is set for a field that was taken in a way that raises, before any test could see it.
	fetched  bool
	function *function
	module   *reader
}

const keySeparator = "\x00"

func textValue(text string) value { return value{kind: literal, text: text} }

func (v value) known() bool { return v.kind > named }

func (v value) child(key string) value {
	v.keys, v.fetched = v.keys+keySeparator+key, false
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
	case document:
		if text, ok := r.skill.Setting(PathOf(v.text), v.path()); ok {
			return text
		}
	}
	return "*"
}

// access is a field being read.
type access struct {
	value
	line              int
	raises, defaulted bool
}

// field notes that the script reads a key of a document.
func (r *reader) field(of value, key string, raises bool) value {
	if strings.Contains(key, "*") || len(of.keys) > maxString {
		return value{}
	}
	child := of.child(key)
	r.accesses = append(r.accesses, access{value: child, line: r.line(), raises: raises})
	child.fetched = raises
	return child
}

// tested notes that the script is ready for the value's absence.
func (r *reader) tested(v value) {
	if v.kind == document && !v.fetched {
		r.guarded[v] = true
	}
}

// filled notes that the script adds to a document, so that the file need not hold what is read there.
func (r *reader) filled(v value) {
	if v.kind == document {
		r.added = append(r.added, v)
	}
}

func (r *reader) fields() []Field {
	var fields []Field
	for _, read := range r.accesses {
		covers := func(v value) bool {
			return v.text == read.text && strings.HasPrefix(read.keys+keySeparator, v.keys+keySeparator)
		}
		if !slices.ContainsFunc(r.added, covers) {
			fields = append(fields, Field{PathOf(read.text), read.path(), read.line, read.raises, read.defaulted || r.guarded[read.value]})
		}
	}
	return fields
}
