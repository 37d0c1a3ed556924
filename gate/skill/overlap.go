package skill

import (
	"path"
	"strings"
)

// overlap reports whether two paths may name one file, or one holds the other.
func overlap(a, b string) bool {
	if rest, ok := strings.CutPrefix(b, "*/"); ok {
		a, b = "*/"+rest, a
	}
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	if as[0] == "*" && len(as) > 1 { // any number of folders
		for i := range bs {
			if alike(as[1:], bs[i:]) {
				return true
			}
		}
	}
	return alike(as, bs)
}

func alike(as, bs []string) bool {
	for i := range min(len(as), len(bs)) {
		if !namesMeet(as[i], bs[i]) {
			return false
		}
	}
	// A file holds nothing.
	if len(as) > len(bs) {
		as, bs = bs, as
	}
	return len(as) == len(bs) || !extensions[path.Ext(as[len(as)-1])]
}

// namesMeet compares two names, either of which may have unknown parts.
func namesMeet(a, b string) bool {
	if !strings.Contains(a, "*") {
		a, b = b, a
	}
	head, _, open := strings.Cut(a, "*")
	if !open {
		return a == b
	}
	tail := a[strings.LastIndexByte(a, '*')+1:]
	otherHead, _, bothOpen := strings.Cut(b, "*")
	otherTail := b[strings.LastIndexByte(b, '*')+1:]
	return (strings.HasPrefix(otherHead, head) || bothOpen && strings.HasPrefix(head, otherHead)) &&
		(strings.HasSuffix(otherTail, tail) || bothOpen && strings.HasSuffix(tail, otherTail))
}
