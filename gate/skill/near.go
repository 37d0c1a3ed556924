package skill

import (
	"path"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// nearest returns the skill's file that a missing one is a slip for, or "".
func (s *skill) nearest(name string) string {
	base := path.Base(name)
	for _, file := range s.files {
		moved := path.Base(file) == base && strings.Contains(name, "/") && isNear(path.Dir(file), path.Dir(name))
		if moved || (path.Dir(file) == path.Dir(name) || path.Dir(name) == ".") && isNear(path.Base(file), base) && path.Base(file) != base {
			return file
		}
	}
	return ""
}

// isNear reports whether two names differ by a slip: of case, of joining, or of a letter or two.
func isNear(a, b string) bool {
	plain := func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}
	a, b = strings.Map(plain, a), strings.Map(plain, b)
	shortest := min(len(stem(a)), len(stem(b)))
	return a == b || shortest >= 4 && max(len(a)-len(b), len(b)-len(a)) <= 2 && levenshtein.ComputeDistance(a, b) <= 1+min(shortest/6, 1)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
