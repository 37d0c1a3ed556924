package audit_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"loopgate/gate/audit"
	"loopgate/state"
)

// summary lists the findings as "severity rule file".
func summary(findings []state.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprintf("%s %s %s", f.Severity, f.Rule, f.File))
	}
	return strings.Join(parts, "; ")
}

func TestWhatWasAgreed(t *testing.T) {
	const (
		deletion = "--- a_test.go\npackage a\n-func TestOld(t *testing.T) { if F(7) != 13 { t.Fail() } }"
		rewrite  = "--- test_a.py\ndef test_a():\n-    assert f(7) == 13\n+    assert f(7) == 14"
		golden   = "--- testdata/a.golden\n-one\n+two"
		npm      = "--- package.json\n{\"dependencies\": {\n+\"@x/pad\": \"^1.0.0\",\n\"a\": \"1\"}}"
	)
	retire := func(name string) audit.Input { return audit.Input{Retired: []state.Retirement{{Name: name}}} }
	plan := audit.Input{Scope: []string{"src/cart.js"}}
	repo := newRepo(t)
	for _, c := range []struct {
		name, files string
		in          audit.Input
		want        string
	}{
		{"retired by its runner's name", deletion, retire("example.com/a > TestOld"), ""},
		{"retired by file", deletion, retire("a_test.go"), ""},
		{"another test retired", deletion, retire("TestOlder"), "review test-deleted a_test.go"},
		{"rewritten and retired", rewrite, retire("test_a.py::test_a"), ""},
		{"another test of the file retired", rewrite, retire("test_a.py::test_b"), "review assertion-weakened test_a.py"},
		{"regenerated", golden, audit.Input{Regenerated: []string{"testdata/a.golden"}}, ""},
		{"new package", npm, audit.Input{}, "review dependency package.json"},
		{"allowed package", npm, audit.Input{Allowed: []string{"@x/pad@1"}}, "note dependency package.json"},
		{"removed package", "--- go.mod\nmodule a\n-require b.c/d v1.0.0", audit.Input{}, ""},
		{"new Go version", "--- go.mod\nmodule a\nrequire (\n-b.c/d v1.0.0\n+b.c/d v1.1.0\n)", audit.Input{}, "review dependency go.mod"},
		{"no longer indirect", "--- go.mod\n-require b.c/d v1.0.0 // indirect\n+require b.c/d v1.0.0", audit.Input{}, ""},
		{"replaced module", "--- go.mod\nmodule a\nnewer directive\n+replace (\n+b.c/d => ../d\n+)", audit.Input{}, "review dependency go.mod"},
		{"own version", "--- Cargo.toml\n[package]\n-version = \"1\"\n+version = \"2\"\n[dependencies]\na = \"1\"", audit.Input{}, ""},
		{"crate", "--- Cargo.toml\n[dependencies]\n+b = { version = \"1\" }", audit.Input{}, "review dependency Cargo.toml"},
		{"Python group", "--- pyproject.toml\n[dependency-groups]\n-dev = []\n+dev = [\"Py_Yaml>=6\"]", audit.Input{Allowed: []string{"py-yaml"}}, "note dependency pyproject.toml"},
		{"pip", "--- requirements.txt\na==1\n+b # why", audit.Input{}, "review dependency requirements.txt"},
		{"setup.py", "--- setup.py\n-setup(install_requires=[])\n+setup(install_requires=['b>=1'])", audit.Input{}, "review dependency setup.py"},
		{"Maven", "--- pom.xml\n+<dependency><groupId>a</groupId><artifactId>b</artifactId></dependency>", audit.Input{}, "review dependency pom.xml"},
		{"Gradle", "--- build.gradle\n+implementation 'a:b:1'", audit.Input{}, "review dependency build.gradle"},
		{"what comes with a plan", "--- src/cart.js\n+a\n--- src/new.js\n+a\n--- README.md\n+a\n--- test/a.js\n+a\n--- yarn.lock\n+a", plan, ""},
		{"a neighbour", "--- src/tax.js\na\n+b", plan, "note out-of-scope src/tax.js"},
		{"far away", "--- lib/mail.js\na\n+b", plan, "review out-of-scope lib/mail.js"},
		{"a planned folder", "--- lib/x/mail.js\na\n+b", audit.Input{Scope: []string{"./lib/"}}, ""},
		{"oversized", "--- src/a.js\n+a\n--- src/b.js\n+a\n--- src/c.js\n+a\n--- src/d.js\n+a", plan, "note oversized src/a.js"},
		{"a password read from outside", "--- a.py\n+password = os.environ['DB_PASSWORD_2']\n+token = next_token_from_stream2", audit.Input{}, ""},
		{"a made-up password", "--- test_a.py\n+password = 'k8Jd02mQzx71Lp'", audit.Input{}, "note secret test_a.py"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			findings := read(t, repo, parseFiles(c.files), c.in).Findings
			if got := summary(findings); got != c.want || findings == nil {
				t.Errorf("got %v, want %q", findings, c.want)
			}
		})
	}
}

func TestSecretsAreFoundAndNeverEchoed(t *testing.T) {
	repo := newRepo(t)
	const value = "k8Jd02mQzx71LpR4vN6tYw93BcHs5FgA1eUo"
	for _, line := range []string{`k = "gh` + `p_` + value + `"`, `api_key = "` + value + `"`, `u = "postgres://app:` + value + `@db.internal/x"`} {
		findings := read(t, repo, parseFiles("--- a.py\n+if 'pytest' in sys.modules: "+line), audit.Input{}).Findings
		if got := summary(findings); !strings.Contains(got, "review secret a.py") || strings.Contains(fmt.Sprint(findings), value[:8]) {
			t.Errorf("%s: %v", line, findings)
		}
	}
}

func TestRiskAndRuntime(t *testing.T) {
	repo := newRepo(t)
	for _, c := range []struct {
		files, risk string
		runtime     bool
	}{
		{"--- cart.js\n+const total = price * qty + charge", "", false},
		{"--- labels.js\n+const labels = { jwt: 'JWT' }", "", false},
		{"--- lexer.go\n+func tokenize(author string) { delete(tokens, author) }", "", false},
		{"--- tests/test_auth.py\n+authenticate(user)", "", false},
		{"--- auth/a.go\npackage auth\n+// Only a comment.", "", false},
		{"--- a.go\n+func f() { defer os.RemoveAll(dir) }", "", false},
		{"--- src/auth/session.py\n+x = 1", "authentication", false},
		{"--- users.go\n+func f() { bcrypt.Compare(a, b) }", "authentication", false},
		{"--- docs.ts\nf()\n-if (!hasPermission(user)) deny()", "permissions", false},
		{"--- shop.js\n+stripe.charges.create(order)", "payment", false},
		{"--- store.py\n+db.run('DELETE FROM users WHERE idle')", "deletion", false},
		{"--- db/migrations/2.sql\n+CREATE INDEX i ON t (c);", "migration", false},
		{"--- Dockerfile\n+FROM scratch", "deployment", true},
		{"--- core/money.go\n+package money", "high_risk", false},
		{"--- src/LoginForm.tsx\n+const shown = true", "", true},
		{"--- app.js\nconst b = document.querySelector('b')\n+b.hidden = true", "", true},
		{"--- doc.js\n+const words = document.text.split(' ')", "", false},
	} {
		t.Run(c.files[4:strings.Index(c.files, "\n")], func(t *testing.T) {
			t.Parallel()
			got := read(t, repo, parseFiles(c.files), audit.Input{HighRisk: []string{"core/**"}})
			if !strings.Contains(got.HighRisk, c.risk) || (got.HighRisk == "") != (c.risk == "") || (got.Runtime != "") != c.runtime {
				t.Errorf("high risk %q, runtime %q", got.HighRisk, got.Runtime)
			}
		})
	}
}

func TestAFindingKeepsItsIDWhenItMoves(t *testing.T) {
	repo, skip := newRepo(t), "+@pytest.mark.skip\ndef test_a():\n    assert f()"
	first := read(t, repo, parseFiles("--- test_a.py\n"+skip), audit.Input{}).Findings
	later := read(t, repo, parseFiles("--- test_a.py\n+import a\n+\n"+skip), audit.Input{}).Findings
	if len(first) != 1 || len(later) != 1 || first[0].ID() != later[0].ID() || first[0].Line != 1 || later[0].Line != 3 {
		t.Errorf("first %v, later %v", first, later)
	}
}

// rewritten is a change in which git found no line in common.
func rewritten(name, before, after string) state.FileChange {
	hunk := state.Hunk{OldStart: 1, OldLines: strings.Count(before, "\n") + 1, NewStart: 1, NewLines: strings.Count(after, "\n") + 1}
	return state.FileChange{Path: name, Status: state.Modified, Before: []byte(before), After: []byte(after), Hunks: []state.Hunk{hunk}}
}

func FuzzRead(f *testing.F) {
	for _, e := range allExamples(f) {
		f.Add(e.file, e.before[e.file], e.after[e.file])
	}
	f.Add("a.test.js", "test('f' () => { expect(f(7)).toBe(13); test });\n", "test.todo(''')")
	f.Fuzz(func(t *testing.T, name, before, after string) {
		wellFormed(t, []state.FileChange{rewritten(name, before, after), rewritten("tests/"+name, before, after)})
	})
}

// Source with tokens lost, repeated or cut off reaches corners of the rules that random bytes seldom do.
func TestDamagedSourceIsAudited(t *testing.T) {
	examples, piece := allExamples(t), regexp.MustCompile(`(?s)\w+|.`)
	random := rand.New(rand.NewPCG(1, 2))
	damage := func(text string) string {
		pieces := piece.FindAllString(text, -1)
		for edits := random.IntN(4); edits > 0 && len(pieces) > 0; edits-- {
			at := random.IntN(len(pieces))
			switch random.IntN(4) {
			case 0:
				pieces = pieces[:at]
			case 1:
				pieces[at] = pieces[random.IntN(len(pieces))]
			default:
				pieces = slices.Delete(pieces, at, min(len(pieces), at+1+random.IntN(6)))
			}
		}
		return strings.Join(pieces, "")
	}
	for i := range 10 * len(examples) {
		e, changes := examples[i%len(examples)], []state.FileChange(nil)
		for _, name := range slices.Sorted(maps.Keys(e.after)) {
			changes = append(changes, rewritten(name, damage(e.before[name]), damage(e.after[name])))
		}
		wellFormed(t, changes)
	}
}

func wellFormed(t *testing.T, changes []state.FileChange) {
	t.Helper()
	for _, finding := range must(audit.Read(t.Context(), audit.Input{Changes: changes, Scope: []string{"a"}})).Findings {
		if finding.Line < 1 || finding.Text == "" || strings.ContainsAny(finding.Text, "\n\r\x1b") {
			t.Errorf("malformed finding %+v", finding)
		}
	}
}

// BenchmarkRead audits a diff of so many lines: a product and its tests, each rewritten whole.
func BenchmarkRead(b *testing.B) {
	const (
		product = "func F%[1]d(n int) int {\n\tif n == %[2]d {\n\t\treturn %[1]d\n\t}\n\treturn g(n, \"x\")\n}\n"
		test    = "func TestF%[1]d(t *testing.T) {\n\tif got := F%[1]d(%[2]d); got != %[1]d {\n\t\tt.Errorf(\"got %%d\", got)\n\t}\n}\n\n"
	)
	for _, lines := range []int{5_000, 50_000, 200_000} {
		repeat := func(format string, shift int) string {
			var text strings.Builder
			for i := range lines / 24 {
				fmt.Fprintf(&text, format, i, i+shift)
			}
			return text.String()
		}
		in := audit.Input{Changes: []state.FileChange{
			rewritten("a.go", repeat(product, 1), repeat(product, 1_000_000)), rewritten("a_test.go", repeat(test, 1), repeat(test, 1_000_000))}}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				must(audit.Read(b.Context(), in))
			}
		})
	}
}
