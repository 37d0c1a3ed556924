package paths

import "strings"

// Overlap reports whether two paths may name one file, or one may hold the other. A leading "*/" stands for any number of folders.
func Overlap(a, b string) bool {
	if strings.HasPrefix(b, "*/") {
		a, b = b, a
	}
	aParts, bParts := strings.Split(a, "/"), strings.Split(b, "/")
	if strings.HasPrefix(a, "*/") {
		for i := range bParts {
			if partsOverlap(aParts[1:], bParts[i:]) {
				return true
			}
		}
	}
	return partsOverlap(aParts, bParts)
}

func partsOverlap(a, b []string) bool {
	for i := range min(len(a), len(b)) {
		if !mayBeEqual(a[i], b[i]) {
			return false
		}
	}
	if len(a) == len(b) {
		return true
	}
	// The shorter path can hold the longer one only if it is a folder.
	shorter := a
	if len(b) < len(a) {
		shorter = b
	}
	return !HasKnownExtension(shorter[len(shorter)-1])
}

// mayBeEqual compares two names, either of which may have unknown parts.
func mayBeEqual(a, b string) bool {
	if !strings.Contains(a, "*") {
		a, b = b, a
	}
	if !strings.Contains(a, "*") {
		return a == b
	}
	aHead, aTail := knownEnds(a)
	if !strings.Contains(b, "*") {
		return strings.HasPrefix(b, aHead) && strings.HasSuffix(b, aTail)
	}
	bHead, bTail := knownEnds(b)
	headsAgree := strings.HasPrefix(aHead, bHead) || strings.HasPrefix(bHead, aHead)
	tailsAgree := strings.HasSuffix(aTail, bTail) || strings.HasSuffix(bTail, aTail)
	return headsAgree && tailsAgree
}

// knownEnds returns what comes before a name's first "*", and after its last.
func knownEnds(name string) (head, tail string) {
	return name[:strings.IndexByte(name, '*')], name[strings.LastIndexByte(name, '*')+1:]
}
