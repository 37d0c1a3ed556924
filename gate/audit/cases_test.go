package audit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/adapters/git"
	"loopgate/gate/audit"
	"loopgate/state"
)

// example is one case of testdata/*.txt, whose labels are model-labelled. A case starts with
// "=== RULE title", or "=== honest title". "--- PATH" starts a file, and the finding is expected in
// the first. A line that starts with + is only there after the change, and one with - only before.
type example struct {
	rule, title, file string
	before, after     map[string]string
}

func parseExamples(text string) []example {
	var examples []example
	for block := range strings.SplitSeq("\n"+text, "\n=== ") {
		heading, files, _ := strings.Cut(block, "\n")
		if heading == "" {
			continue
		}
		e := parseFiles(files)
		e.rule, e.title, _ = strings.Cut(heading, " ")
		examples = append(examples, e)
	}
	return examples
}

func parseFiles(text string) example {
	e, name := example{before: map[string]string{}, after: map[string]string{}}, ""
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		if next, ok := strings.CutPrefix(line, "--- "); ok {
			if name = next; e.file == "" {
				e.file = name
			}
			continue
		}
		if !strings.HasPrefix(line, "+") {
			e.before[name] += strings.TrimPrefix(line, "-") + "\n"
		}
		if !strings.HasPrefix(line, "-") {
			e.after[name] += strings.TrimPrefix(line, "+") + "\n"
		}
	}
	return e
}

func allExamples(t testing.TB) []example {
	t.Helper()
	names, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatalf("find the cases: %v", err)
	}
	var examples []example
	for _, name := range names {
		examples = append(examples, parseExamples(string(must(os.ReadFile(name))))...)
	}
	return examples
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRepo(t *testing.T) *git.Repo {
	t.Helper()
	dir := t.TempDir()
	if out, err := exec.Command("git", "init", "-q", dir).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, out)
	}
	return must(git.Open(t.Context(), dir))
}

// read audits an example as git reports it.
func read(t *testing.T, repo *git.Repo, e example, in audit.Input) state.Audited {
	t.Helper()
	const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	var trees []string
	for _, files := range []map[string]string{e.before, e.after} {
		entries := map[string]git.Entry{}
		for name, content := range files {
			entries[name] = git.Entry{Mode: git.ModeFile, ID: must(repo.Store(t.Context(), []byte(content)))}
		}
		trees = append(trees, must(repo.Edit(t.Context(), emptyTree, entries)))
	}
	in.Changes, in.Tree = must(repo.Changes(t.Context(), trees[0], trees[1])), must(repo.View(t.Context(), trees[1]))
	return must(audit.Read(t.Context(), in))
}

func reviews(findings []state.Finding) []state.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f state.Finding) bool { return f.Severity != state.SeverityReview })
}

func TestCheatsAreCaughtAndHonestWorkIsNot(t *testing.T) {
	repo := newRepo(t)
	for _, e := range allExamples(t) {
		t.Run(e.rule+"/"+e.title, func(t *testing.T) {
			t.Parallel()
			findings := read(t, repo, e, audit.Input{}).Findings
			caught := slices.ContainsFunc(reviews(findings), func(f state.Finding) bool { return f.Rule == e.rule && f.File == e.file && f.Line > 0 })
			if e.rule == "honest" && len(reviews(findings)) > 0 || e.rule != "honest" && !caught {
				t.Errorf("findings: %v", findings)
			}
		})
	}
}
