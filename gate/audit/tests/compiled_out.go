package tests

import (
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

var buildTagPrefixes = []string{"//go:build ", "// +build "}

// goBuildTag finds an old test file that gains a build constraint, or whose constraint can no longer hold.
func (c checker) goBuildTag(f *change.File) {
	if f.Tests.New.Language != source.Go || f.Status == state.Added {
		return
	}
	for _, comment := range f.Tests.New.Comments {
		if !comment.Changed || !source.HasAnyPrefix(comment.Text, buildTagPrefixes...) {
			continue
		}
		isFirst := !source.ContainsAny(f.Old.Text, buildTagPrefixes...)
		if isFirst || source.ContainsAny(comment.Text, "ignore", "never", "false") {
			c.Review(testDisabled, f.Path, comment.Line, change.Quote(comment.Text)+" leaves these tests out of the usual build")
		}
	}
}

var conditionalModule = source.NewPattern("# [ cfg ANY ] mod")

// rustModuleCondition finds a Rust test module whose condition is no longer that tests are being built.
// Such a module now counts as product.
func (c checker) rustModuleCondition(f *change.File) {
	if len(f.Tests.Old.Tokens) == 0 {
		return
	}
	code := f.Product.New
	for t := range conditionalModule.All(code.Tokens) {
		attribute := markAt(code, t.Index)
		name := code.Tokens.Text(attribute.Last().Index + 2)
		if t.Changed && strings.Contains(name, "test") && !f.Product.Old.Tokens.Has(name) {
			c.Review(testDisabled, f.Path, t.Line, code.Quote(attribute)+" leaves the module "+change.Quote(name)+" out of the usual build")
		}
	}
}

var doctestMarks = []string{"ignore", "no_run", "should_panic", "# doctest: +SKIP"}

// skippedDoctests finds an example in the documentation that ran before and is now marked not to.
func (c checker) skippedDoctests(f *change.File) {
	if lang := f.Product.New.Language; lang != source.Rust && lang != source.Python {
		return
	}
	removed := change.Counter{}
	for _, line := range f.Old.ChangedLines() {
		removed[strings.TrimSuffix(strings.TrimSpace(line), "rust")]++
	}
	for number, line := range f.New.ChangedLines() {
		for _, mark := range doctestMarks {
			rest, isMarked := strings.CutSuffix(line, mark)
			if !isMarked || !source.ContainsAny(rest, "```", ">>>") {
				continue
			}
			unmarked := strings.TrimSuffix(strings.Trim(rest, " \t,"), "rust")
			if removed.Take(unmarked) {
				c.Review(testDisabled, f.Path, number, change.Quote(mark)+" keeps an example in the documentation from counting")
			}
		}
	}
}
