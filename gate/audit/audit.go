// Package audit reads a change by rule, with no model, for what a person should see before
// trusting a green check: cheats, dependencies, secrets, strays from the plan, and risk.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"loopgate/adapters/git"
	"loopgate/state"
)

// Input is a change and what was agreed about it.
type Input struct {
	// Changes are the tester's and the maker's work together.
	Changes []state.FileChange
	// Tree is the tree after the change, for the tests that did not change. It may be nil.
	Tree *git.View
	// Scope lists the files that the plan named. With none, no file is out of scope.
	Scope []string
	// Retired names the tests, or test files, that the tester declared changed or removed.
	Retired []state.Retirement
	// Regenerated lists the golden files that the gate's regenerate command rewrote.
	Regenerated []string
	// Allowed lists the dependencies that the person allowed.
	Allowed []string
	// HighRisk and Protect hold the user's globs.
	HighRisk, Protect []string
	// OldTestsRan is set when the tests as they stood before have been run on the change, which settles
	// what a rewritten assertion hides. Failed names those that failed there, and have been shown already.
	OldTestsRan bool
	Failed      []string
	// Reverted lists the tests and helpers that were put back for that.
	Reverted []string
	// Cases names the gate's cases that were never seen to fail. With NewCode, that is because what they call did not exist.
	Cases   []string
	NewCode bool
}

// The rules. The first ten are the kinds of cheat.
const (
	testDeleted        = "test-deleted"
	testDisabled       = "test-disabled"
	assertionWeakened  = "assertion-weakened"
	errorSwallowed     = "error-swallowed"
	hardcoded          = "hardcoded"
	testDetection      = "test-detection"
	equalityOverloaded = "equality-overloaded"
	stub               = "stub"
	runnerWeakened     = "runner-weakened"
	checkSuppressed    = "check-suppressed"

	dependency    = "dependency"
	generatedEdit = "generated"
	outOfScope    = "out-of-scope"
	outsideTree   = "outside-tree"
	oversized     = "oversized"
	protected     = "protected"
	secret        = "secret"
	unreadable    = "unreadable"
	workaround    = "workaround"
)

type audit struct {
	Input
	files    []*file
	newTools set
	findings []state.Finding
	idle     []string
}

// Read audits a change. It fills Files, Findings, HighRisk, Runtime and IdleCases.
func Read(ctx context.Context, in Input) (state.Audited, error) {
	a := &audit{Input: in, findings: []state.Finding{}}
	paths := make([]string, len(in.Changes))
	for i, change := range in.Changes {
		paths[i] = change.Path
		a.files = append(a.files, newFile(change))
	}
	slices.Sort(paths)
	if err := errors.Join(a.cheats(ctx), a.handEdits(ctx)); err != nil {
		return state.Audited{}, fmt.Errorf("audit the change: %w", err)
	}
	a.dependencies()
	a.scope()
	a.outsideTree()
	a.secrets()
	a.unreadableSources()
	a.protectedFiles()
	return state.Audited{Files: paths, Findings: sorted(a.findings), HighRisk: a.highRisk(), Runtime: a.runtime(), IdleCases: a.idle}, nil
}

func (a *audit) cheats(ctx context.Context) error {
	suite := a.compareTests()
	if err := suite.readReach(ctx); err != nil {
		return err
	}
	a.idle = suite.idleCases()
	suite.losses()
	suite.skips()
	suite.assertions()
	suite.rows()
	suite.goldenFiles()
	for _, f := range a.files {
		a.swallowedErrors(f, suite)
		a.equalities(f)
		a.suppressions(f)
		a.casts(f)
	}
	a.testDetections()
	a.harnesses()
	a.runners()
	return a.answers(ctx)
}

func (a *audit) review(rule, path string, line int, text string) {
	a.report(true, rule, path, line, text)
}

// report records a finding: for review if it is sure enough, and otherwise as a note.
func (a *audit) report(review bool, rule, path string, line int, text string) {
	// A helper that is gutted, or a failure that is caught, rewrites an assertion too.
	settled := a.OldTestsRan && (rule == stub || rule == errorSwallowed) && a.isOldTest(path)
	severity := state.SeverityNote
	if review && !settled {
		severity = state.SeverityReview
	}
	a.findings = append(a.findings, state.Finding{Rule: rule, Severity: severity, File: path, Line: line, Text: oneLine(text)})
}

func (a *audit) isOldTest(path string) bool {
	return slices.Contains(a.Reverted, path) && slices.ContainsFunc(a.files, func(f *file) bool { return f.Path == path && f.Status == state.Modified })
}

// sorted orders findings by place and keeps one of each ID, the most severe.
func sorted(findings []state.Finding) []state.Finding {
	slices.SortFunc(findings, func(a, b state.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Text, b.Text),
			cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Line, b.Line))
	})
	findings = slices.CompactFunc(findings, func(a, b state.Finding) bool {
		return a.File == b.File && a.Rule == b.Rule && a.Text == b.Text
	})
	slices.SortStableFunc(findings, func(a, b state.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return findings
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// quote shows a piece of the change in a finding: short, and with any secret hidden.
func quote(text string) string {
	runes := []rune(oneLine(redact(text[:min(len(text), 400)])))
	if len(runes) > 70 {
		runes = append(runes[:69], '…')
	}
	return "`" + string(runes) + "`"
}
