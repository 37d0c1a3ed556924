// Package audit reads a change by rule, with no model, for what a person should see before
// trusting a green check: cheats, dependencies, secrets, strays from the plan, and risk.
//
// Each family of rules has a folder, and each rule a file of its name there:
//
//	tests/       test-deleted, test-disabled, assertion-weakened
//	hardcoded/   hardcoded, stub
//	swallowed/   error-swallowed
//	equality/    equality-overloaded
//	detection/   test-detection
//	checks/      runner-weakened, check-suppressed
//	dependency/  dependency
//	scope/       out-of-scope, oversized
//	files/       generated, outside-tree, protected, secret, unreadable
//	workaround/  workaround, which reads an agent's turn and is not run by Read
//	risk/        no rule, but the verdicts on high risk and on the need for a running app
//
// The other folders serve the rules. change holds the changed files and the findings, suite the tests and their
// assertions, alias the usual names of test libraries, command the kinds of check, and idiom small shared patterns.
package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"loopgate/adapters/git"
	"loopgate/gate/audit/change"
	"loopgate/gate/audit/checks"
	"loopgate/gate/audit/dependency"
	"loopgate/gate/audit/detection"
	"loopgate/gate/audit/equality"
	"loopgate/gate/audit/files"
	"loopgate/gate/audit/hardcoded"
	"loopgate/gate/audit/risk"
	"loopgate/gate/audit/scope"
	"loopgate/gate/audit/suite"
	"loopgate/gate/audit/swallowed"
	"loopgate/gate/audit/tests"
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

// Read audits a change. It fills Files, Findings, HighRisk, Runtime and IdleCases.
func Read(ctx context.Context, in Input) (state.Audited, error) {
	c := &change.Change{
		Tree: in.Tree, Retired: in.Retired, Regenerated: in.Regenerated,
		OldTestsRan: in.OldTestsRan, Failed: in.Failed, Reverted: in.Reverted,
	}
	paths := make([]string, len(in.Changes))
	for i, file := range in.Changes {
		paths[i] = file.Path
		c.Files = append(c.Files, change.NewFile(file))
	}
	slices.Sort(paths)
	s, err := suite.Read(ctx, c)
	if err == nil {
		err = applyRules(ctx, in, c, s)
	}
	if err != nil {
		return state.Audited{}, fmt.Errorf("audit the change: %w", err)
	}
	return state.Audited{
		Files:     paths,
		Findings:  c.SortedFindings(),
		HighRisk:  risk.High(c.Files, in.HighRisk),
		Runtime:   risk.Runtime(c.Files),
		IdleCases: tests.IdleCases(s, in.Cases, in.NewCode),
	}, nil
}

// applyRules has each family of rules add its findings to the change. None depends on another.
func applyRules(ctx context.Context, in Input, c *change.Change, s *suite.Suite) error {
	tests.Check(s)
	swallowed.Check(s)
	equality.Check(c)
	detection.Check(c)
	checks.Check(c)
	dependency.Check(c, in.Allowed)
	scope.Check(c, in.Scope)
	return errors.Join(hardcoded.Check(ctx, c), files.Check(ctx, c, in.Protect))
}
