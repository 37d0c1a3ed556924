// Package change is what every rule of the audit works with: the changed files,
// their source divided into product and tests, and the findings so far.
package change

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/gate/source"
	"loopgate/state"
)

// Change is the files under audit, and what is known of them already. audit.Input describes the fields that it shares.
type Change struct {
	Files []*File
	Tree  *git.View

	Retired                       []state.Retirement
	Regenerated, Failed, Reverted []string
	OldTestsRan                   bool

	Findings
}

// AnyFile reports whether one of the changed files passes the test.
func (c *Change) AnyFile(test func(*File) bool) bool { return slices.ContainsFunc(c.Files, test) }

// IsRegenerated reports whether the gate's regenerate command rewrote the file.
func (c *Change) IsRegenerated(f *File) bool { return slices.Contains(c.Regenerated, f.Path) }

// RanAsItWas reports whether the file is a test or a helper whose old version has been run on the change.
// That run shows whatever an edit to the file could hide.
func (c *Change) RanAsItWas(f *File) bool {
	return c.OldTestsRan && f.Status == state.Modified && slices.Contains(c.Reverted, f.Path)
}

// IsRetired reports whether a change to the file, or to one of the named tests in it, is known already:
// the tester declared it, or the old test was seen to fail.
func (c *Change) IsRetired(f *File, tests ...string) bool {
	concerns := func(known string) bool {
		if known == f.OldPath || known == f.Path || known == path.Base(f.OldPath) {
			return true
		}
		return slices.ContainsFunc(tests, func(test string) bool { return test != "" && NamesTest(known, test) })
	}
	isDeclared := slices.ContainsFunc(c.Retired, func(r state.Retirement) bool { return concerns(r.Name) })
	return isDeclared || slices.ContainsFunc(c.Failed, concerns)
}

// NamesTest reports whether a runner's full name, such as pkg > TestA/case or a.py::test_b[1], has the test as a part.
func NamesTest(full, test string) bool {
	at := strings.LastIndex(full, test)
	if at < 0 {
		return false
	}
	before, after := full[:at], full[at+len(test):]
	startsPart := before == "" || source.HasAnySuffix(before, " ", ":", ".", "/", "#")
	endsPart := after == "" || source.HasAnyPrefix(after, "/", "[", "(", " >", " (")
	return startsPart && endsPart
}

// maxUnchangedSize is the size in bytes above which an unchanged file is not parsed.
const maxUnchangedSize = 1 << 20

// ReadUnchanged parses files of the tree.
func (c *Change) ReadUnchanged(ctx context.Context, names []string, visit func(product, tests *Code)) error {
	contents, err := c.Tree.Read(ctx, names...)
	for _, name := range names {
		if content := contents[name]; len(content) <= maxUnchangedSize {
			visit(parse(NewVersion(name, string(content))))
		}
	}
	return err
}

// Side picks the product or the tests of a file.
type Side func(*File) Part

// Product is the Side of a file that is not tests.
func Product(f *File) Part { return f.Product }

// Tests is the Side of a file that is tests.
func Tests(f *File) Part { return f.Tests }

// NewTokens yields the tokens on added lines that pass the test. It leaves out one for each
// such token that was removed from any file, so that code which only moved is not reported.
// The test is not asked about operators, except the "#" that starts a Rust attribute.
func (c *Change) NewTokens(side Side, test func(*Code, source.Token) bool) iter.Seq2[*File, source.Token] {
	passes := func(code *Code, t source.Token) bool {
		mayStartPhrase := t.Kind != source.Operator || t.Text == "#"
		return t.Changed && mayStartPhrase && test(code, t)
	}
	return func(yield func(*File, source.Token) bool) {
		removed := Counter{}
		for _, f := range c.Files {
			old := side(f).Old
			for _, t := range old.Tokens {
				if passes(old, t) {
					removed[t.Text]++
				}
			}
		}
		for _, f := range c.Files {
			now := side(f).New
			for _, t := range now.Tokens {
				isNew := passes(now, t) && !removed.Take(t.Text)
				if isNew && !yield(f, t) {
					return
				}
			}
		}
	}
}
