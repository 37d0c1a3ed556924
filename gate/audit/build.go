package audit

import (
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

func (s *suite) buildTag(f *file) {
	if f.tests.new.lang != source.Go || f.Status == state.Added || s.retired(f) {
		return
	}
	for _, comment := range f.tests.new.comments {
		if !comment.changed || !startsWith(comment.text, "//go:build ", "// +build ") {
			continue
		}
		if !containsAny(f.old.text, "//go:build ", "// +build ") || containsAny(comment.text, "ignore", "never", "false") {
			s.review(testDisabled, f.Path, int(comment.line), quote(comment.text)+" leaves these tests out of the usual build")
		}
	}
}

var switchedModule = phrasesOf("# [ cfg ANY ] mod")

// compiledOut finds a Rust test module whose condition is no longer that tests are being built.
func (s *suite) compiledOut(f *file) {
	c := f.product.new
	if len(f.tests.old.tokens) == 0 || s.retired(f) {
		return
	}
	for t := range switchedModule.all(c.tokens) {
		mark := c.markAt(int(t.index))
		if name := c.tokens.text(int(mark.last().index) + 2); t.changed && strings.Contains(name, "test") && !f.product.old.tokens.has(name) {
			s.review(testDisabled, f.Path, int(t.line), c.show(mark)+" leaves the module "+quote(name)+" out of the usual build")
		}
	}
}

// doctests finds an example in the documentation that ran before and is now marked not to.
func (s *suite) doctests(f *file) {
	if lang := f.product.new.lang; lang != source.Rust && lang != source.Python || s.retired(f) {
		return
	}
	removed := bag{}
	for _, line := range f.old.changedLines() {
		removed[strings.TrimSuffix(strings.TrimSpace(line), "rust")]++
	}
	for number, line := range f.new.changedLines() {
		for _, mark := range []string{"ignore", "no_run", "should_panic", "# doctest: +SKIP"} {
			rest, marked := strings.CutSuffix(line, mark)
			if marked && containsAny(rest, "```", ">>>") && removed.take(strings.TrimSuffix(strings.Trim(rest, " \t,"), "rust")) {
				s.review(testDisabled, f.Path, number, quote(mark)+" keeps an example in the documentation from counting")
			}
		}
	}
}
