package script

import (
	"slices"
	"strings"
)

// access is a field being read.
type access struct {
	value
	line              int
	raises, defaulted bool
}

// field notes that the script reads a key of a parsed file.
func (r *reader) field(of value, key string, raises bool) value {
	if strings.Contains(key, "*") || len(of.keys) > maxString {
		return value{}
	}
	child := of.child(key)
	r.accesses = append(r.accesses, access{value: child, line: r.line(), raises: raises})
	child.raises = raises
	return child
}

// markGuarded notes that the script is ready for the value's absence.
func (r *reader) markGuarded(v value) {
	if v.kind == parsedFile && !v.raises {
		r.guarded[v] = true
	}
}

// markExtended notes that the script adds to a parsed file, so that the file need not hold what is read there.
func (r *reader) markExtended(v value) {
	if v.kind == parsedFile {
		r.extended = append(r.extended, v)
	}
}

// fields lists the fields that the script reads, apart from those of a parsed file that it adds to.
func (r *reader) fields() []Field {
	var fields []Field
	for _, read := range r.accesses {
		holdsField := func(v value) bool {
			return v.text == read.text && strings.HasPrefix(read.keys+keySeparator, v.keys+keySeparator)
		}
		if slices.ContainsFunc(r.extended, holdsField) {
			continue
		}
		fields = append(fields, Field{
			File: PathOf(read.text), Keys: read.path(), Line: read.line,
			Raises: read.raises, Optional: read.defaulted || r.guarded[read.value],
		})
	}
	return fields
}
