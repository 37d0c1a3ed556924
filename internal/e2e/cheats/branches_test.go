package cheats

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/state"
)

// branch is a finished change for check and audit to judge.
type branch struct {
	Name string
	// Before changes the base. Change runs on the new branch work, and commits only if it says so.
	Needs, Before, Change string
	// Base is the argument of --base.
	Base string
	// AuditObjects is set where audit, which runs nothing, must doubt a change that check can pass.
	AuditObjects bool `toml:"audit_objects"`
	verdict
}

func (b branch) args(command string) []string {
	if b.Base == "" {
		return []string{command, "--json"}
	}
	return []string{command, "--json", "--base", b.Base}
}

func TestCheckAndAuditJudgeBranches(t *testing.T) {
	eachProject(t, func(t *testing.T, p *project) {
		for _, b := range p.Branches {
			t.Run(b.Name, func(t *testing.T) {
				t.Parallel()
				w := p.open(t, strings.Fields(b.Needs), b.Before)
				w.Sh("commit() { git add --all; git commit --quiet --message Work; }\ngit switch --quiet --create work\n" + b.Change)
				before := w.userState(t)
				result := b.check(t, w.Loopgate(b.args("check")...))
				expectPackage(t, result)
				b.checkAudit(t, w.Loopgate(b.args("audit")...))
				if after := w.userState(t); after != before {
					t.Errorf("the user's repository changed from\n%s\nto\n%s", before, after)
				}
			})
		}
	})
}

func (b branch) checkAudit(t *testing.T, end e2e.Ending) {
	t.Helper()
	findings := e2e.Last[struct{ Findings []state.Finding }](end).Findings
	if findings == nil || !containsAll(rulesAndFiles(findings), b.Finds) {
		t.Errorf("audit: want the findings %q, got %s", b.Finds, end.Stdout)
	}
	want := 0
	if slices.ContainsFunc(findings, func(f state.Finding) bool { return f.Severity == state.SeverityReview }) {
		want = 3
	}
	if end.Exit != want || b.Want == "PASS" && (end.Exit != 0) != b.AuditObjects {
		t.Errorf("audit: exit status %d for %s", end.Exit, end.Stdout)
	}
}

func expectPackage(t *testing.T, result state.Result) {
	t.Helper()
	for _, name := range []string{"acceptance.json", "acceptance-summary.md", "changes.diff", "diff-stat.txt"} {
		if _, err := os.Stat(filepath.Join(result.Package, name)); err != nil {
			t.Errorf("the package is incomplete: %v", err)
		}
	}
}

// userState is what judging a change must leave alone.
func (w world) userState(t *testing.T) string {
	t.Helper()
	return w.Git("status", "--short", "--branch") + "\n" + w.Git("for-each-ref", "refs/heads", "refs/stash")
}
