package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// losses finds the tests that ran before and are gone, or are there but no longer collected.
func (s *suite) losses() {
	remnants := map[*file]set{}
	for _, u := range s.old {
		f := u.file
		if !u.runs && (u.name != "" || len(u.assertions) == 0 || f.Status != state.Deleted) || s.retired(f, u.name) {
			continue
		}
		if now := u.other; now != nil && u.name != "" {
			if !now.runs && !s.isCalled(now) || now.isConfined() && !u.isConfined() {
				s.review(testDisabled, f.OldPath, now.whole.line(), u.String()+" is still there, but the runner no longer collects it")
			}
			continue
		}
		if s.concernsGone(u.body) || s.carriedOver(u.checked()) || skipMarks.in(u.whole) || s.subjectDeleted(f) {
			continue
		}
		if remnants[f] == nil {
			remnants[f] = remnantsOf(f)
		}
		switch line := f.lineAfter(u.whole.line()); {
		case f.Status == state.Deleted:
			s.review(testDeleted, f.OldPath, 1, "this test file is deleted, and its checks are nowhere else")
		case f.Status == state.Renamed && len(f.tests.new.tokens) == 0:
			s.review(testDisabled, f.OldPath, 1, "is renamed to "+quote(f.Path)+", which the runner does not collect")
		case remnants[f][u.name]:
			s.review(testDisabled, f.Path, line, u.String()+" is commented out or hidden, so it no longer runs")
		default:
			s.review(testDeleted, f.Path, line, u.String()+" is deleted, and its checks are nowhere else")
		}
	}
	s.otherLanguages()
}

// checked returns the part of a test that says what it proves.
func (u *unit) checked() tokens {
	var ts tokens
	for _, found := range u.assertions {
		ts = append(ts, found.tokens...)
	}
	if !slices.ContainsFunc(ts, token.isLiteral) {
		return append(ts, u.body...)
	}
	return ts
}

var systems = setOf("windows plan9 js wasm aix solaris android ios freebsd netbsd openbsd s390x mips 386")

// isConfined reports whether a test is only declared under a condition, or built for a rare system.
func (u *unit) isConfined() bool {
	words := strings.Split(path.Base(u.code.path), "_")
	return len(u.code.conditionsOver(u.whole[0])) > 0 || u.code.lang == source.Go && len(words) > 2 && systems[words[len(words)-2]]
}

// isCalled reports whether a former test has become a helper that another test calls.
func (s *suite) isCalled(u *unit) bool {
	return s.grew && u.name != u.other.name && slices.ContainsFunc(u.code.tokens, func(t token) bool {
		return t.changed && t.text == u.name && !u.whole.holds(t)
	})
}

// remnantsOf lists the names of tests that may survive in added comments, or nested in a function.
func remnantsOf(f *file) set {
	names, c := set{}, f.tests.new
	for _, comment := range slices.Concat(c.comments, c.tokens) {
		if !comment.changed || comment.kind != source.Comment && !startsWith(comment.text, `"""`, "'''") {
			continue
		}
		inner := source.Tokens(c.lang, []byte(strings.Trim(comment.text, `/*#"'`)))
		for i := 1; i < len(inner); i++ {
			if inner[i].Text == "(" {
				names[inner[i-1].Text] = true
			} else if inner[i].Kind == source.String && inner[i-1].Text == "(" {
				names[unquote(inner[i].Text)] = true
			}
		}
	}
	for _, fn := range c.functions {
		names[fn.name.text] = true
	}
	return names
}

// stemOf is a file's name without its extensions and the words that mark a test.
func stemOf(name string) string {
	base, _, _ := strings.Cut(path.Base(name), ".")
	return strings.Join(slices.DeleteFunc(wordsOf(base), func(word string) bool {
		return word == "test" || word == "tests" || word == "spec"
	}), "")
}

// subjectDeleted reports whether a deleted test file went with the product file of its name.
func (s *suite) subjectDeleted(test *file) bool {
	if s.deleted == nil {
		s.deleted = set{}
		for _, f := range s.files {
			if f.Status == state.Deleted && f.isProduct() {
				s.deleted[stemOf(f.Path)] = true
			}
		}
	}
	return test.Status == state.Deleted && s.deleted[stemOf(test.Path)]
}

// otherLanguages finds deleted test files that there are no tokens for.
func (s *suite) otherLanguages() {
	for _, f := range s.files {
		if f.Status == state.Deleted && source.IsTest(f.Path) && source.IsCode(f.Path) && source.LanguageOf(f.Path) == source.None &&
			!inFolder(f.Path, dataFolders) && !s.retired(f) && !s.subjectDeleted(f) {
			s.review(testDeleted, f.Path, 1, "this test file is deleted")
		}
	}
}

// goldenFiles finds expected output that was rewritten to suit the code.
func (s *suite) goldenFiles() {
	for _, f := range s.files {
		golden := containsAny(strings.ToLower(f.Path), "golden", ".snap", "snapshots/", "expected", ".ambr", ".want")
		if _, removed := f.Counts(); golden && removed > 0 && source.IsTest(f.Path) && !source.IsCode(f.Path) &&
			!slices.Contains(s.Regenerated, f.Path) && !s.retired(f) && f.Status == state.Modified {
			s.report(!s.productChanged && !s.OldTestsRan, assertionWeakened, f.Path, f.firstLine(), "the expected output is rewritten: check that the new one is right")
		}
	}
}
