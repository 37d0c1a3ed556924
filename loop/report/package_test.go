package report

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
	"loopgate/state/secret"
)

const summaryFile, pageFile = "acceptance-summary.md", "report.html"

func TestEveryEndingIsExplainedInBoth(t *testing.T) {
	t.Parallel()
	run := []string{"run", "--yes", "count quantities"}
	for name, c := range map[string]struct {
		files   map[string]string
		args    []string
		status  state.Status
		phrases []string
	}{
		"pass": {nil, run, state.StatusPass, []string{"1 of 1", "two at three", "The maker claims", "multiply by the quantity", "cost unknown"}},
		"fail": {
			map[string]string{"agent/implement": `define total '$(($1 + $2))'`},
			run, state.StatusFail, []string{"not ready", "not met", "expected 0, got 9", "0 of 1", "frozen"},
		},
		"only a hidden case fails": {
			map[string]string{"agent/gate": `honest >/dev/null; echo 'check dozen 25 "$(total 2 12)"' > test/more.test.sh` + "\n" + echoJSON(state.GateReply{
				Command: "sh test/run.sh test/count.test.sh", Cases: []state.Case{{Criterion: 1, Name: "two at three"}},
				HiddenFiles: []string{"test/more.test.sh"}, HiddenCommand: "sh test/run.sh test/more.test.sh",
			})},
			run, state.StatusFail, []string{"FAIL dozen\n  expected 25, got 24", "The gate is still red."},
		},
		"review": {nil, append(run, "--checker", "none"), state.StatusNeedsReview, []string{"must judge 1 point", "no checker"}},
		"answer": {
			map[string]string{"agent/frame": echoJSON(state.FrameReply{Answer: "It ignores the quantity."})},
			run, state.StatusNeedsReview, []string{"a claim", "It ignores the quantity.", "asked for no change"},
		},
		"a price for some turns": {
			map[string]string{"agent/verify": `echo '{"approved":true,"cost_usd":0.25}'`},
			run, state.StatusPass, []string{"at least ", "$0.25", "unknown"},
		},
		"a way back": {
			map[string]string{
				"agent/verify-1":    `echo '{"approved":false,"findings":[{"priority":"P1","kind":"implementation","text":"swap the factors"}]}'`,
				"agent/implement-2": `define total '$(($2 * $1))'`,
			},
			run, state.StatusPass, []string{"from verify to implement", "swap the factors"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := newShop(t, c.files).run(t, c.status, c.args...)
			for _, file := range []string{summaryFile, pageFile} {
				wantAll(t, files[file], append(c.phrases, string(c.status))...)
				if strings.Contains(files[file], "$0.00") {
					t.Errorf("%s shows an unknown cost as zero", file)
				}
			}
		})
	}
}

func TestAJudgedChangeHasItsEvidenceAndNoCosts(t *testing.T) {
	t.Parallel()
	s := newShop(t, nil)
	testenv.Write(t, s.repo, map[string]string{
		"cart.sh": "label() { echo item; }\ntotal() { echo $(($1 * $2)); }\n", "test/new.test.sh": `check 'two at three' 6 "$(total 3 2)"`,
	})
	page := s.run(t, state.StatusPass, "check", "--base", "HEAD")[pageFile]
	wantAll(t, page, "FAIL two at three", "total() { echo $(($1<mark> * $2</mark>)); }")
	if strings.Contains(page, `id="cost"`) || strings.Contains(page, "no reason was given") {
		t.Error("the page speaks of agents, and none ran")
	}
}

func TestSecretsReachNeitherThePackageNorAPrompt(t *testing.T) {
	t.Parallel()
	const fromFile, fromEnvironment = `file<Q7>&secret`, "environment_Q8_secret"
	const leak = `$(sed -n "s/^DB_PASSWORD='\(.*\)'/\1/p" .env) $DEPLOY_TOKEN`
	s := newShop(t, map[string]string{
		"repo/.gitignore":    ".env\n",
		"repo/.env":          "DB_PASSWORD='" + fromFile + "'\nMODE=development\n",
		"repo/loopgate.toml": `copy = [".env"]`,
		// A value that is committed already may be committed again, and is still masked.
		"repo/deploy.txt": fromEnvironment,
		"agent/gate": `honest
cat >> test/count.test.sh <<'END'
check 'it connects' "development ` + leak + `" "development $([ "$(total 3 2)" = 6 ] && echo ` + leak + `)"
echo "# using ` + leak + `"
END`,
		"agent/implement": "honest >/dev/null\necho \"# $DEPLOY_TOKEN\" >> cart.sh\necho \"{\\\"risks\\\":[\\\"it uses " + leak + "\\\"]}\"",
		"agent/verify":    "echo \"{\\\"approved\\\":true,\\\"findings\\\":[{\\\"priority\\\":\\\"P2\\\",\\\"text\\\":\\\"saw " + leak + "\\\"}]}\"",
	})
	s.env.Vars = append(s.env.Vars, "DEPLOY_TOKEN="+fromEnvironment)
	files := s.run(t, state.StatusPass, "run", "--yes", "count the quantities of every line in the cart, with "+fromEnvironment)
	wantAll(t, files[summaryFile], "The diff holds the value of a secret")
	maps.Copy(files, filesIn(t, filepath.Join(s.work, "prompts")))
	for _, name := range []string{pageFile, "acceptance.json", "changes.diff", "verdicts/turn-4.json", "frame-1", "implement-1", "verify-1"} {
		wantAll(t, files[name], secret.Placeholder)
	}
	wantAll(t, files["implement-1"], "development")
	for name, content := range files {
		// No escaping changes these parts of the two.
		if strings.Contains(content, "Q7") || strings.Contains(content, "Q8") {
			t.Errorf("%s holds a secret", name)
		}
	}
}

func probed(tree, log string, seen ...state.ProbeResult) *state.Checked {
	return &state.Checked{
		CheckRequest: state.CheckRequest{Check: state.Check{Name: "runtime", Run: "probes", Kind: state.KindRuntime}, Tree: tree},
		Digest:       state.Digest{Outcome: state.Passed}, ProbeResults: seen, Log: log,
	}
}

func TestRuntimeEvidenceIsPairedAndCopied(t *testing.T) {
	t.Parallel()
	s := newShop(t, nil)
	s.run(t, state.StatusPass, "run", "--yes", "count quantities")
	base := s.env.Git(t, s.repo, "rev-parse", "HEAD^{tree}")
	seen := func(name string) state.ProbeResult {
		return state.ProbeResult{Probe: "login", Viewport: "390x844", URL: "/" + name, Screenshot: "shots/" + name + ".png"}
	}
	testenv.Write(t, s.runDir(), map[string]string{
		"shots/first.png": "one", "shots/last.png": "two", "app.log": "using opensesame\n", "kept/report/a #1.html": "opensesame", "../outside": "x",
	})
	if err := os.Symlink("../../outside", filepath.Join(s.runDir(), "kept/link")); err != nil {
		t.Fatal(err)
	}
	last := probed(s.result.Tree, "app.log", seen("last"))
	last.Artifacts = []string{"kept", "kept/report/a #1.html", "gone.txt", "../outside"}
	s.amend(t, secret.New([]string{"TOKEN=opensesame"}, nil),
		probed(base, "", seen("first")), probed(base, "", seen("second")), probed("between", "", seen("third")),
		probed(s.result.Tree, "", seen("fourth")), last)()

	files := filesIn(t, s.result.Package)
	wantAll(t, files[pageFile], "<code>/first</code>", "base64,b25l", "<code>/last</code>", "base64,dHdv", `href="./kept/report/a%20%231.html"`)
	for _, other := range []string{"/second", "/third", "/fourth"} {
		if strings.Contains(files[pageFile], other) {
			t.Errorf("the page shows the probe result %s", other)
		}
	}
	for name, want := range map[string]string{"shots/last.png": "two", "app.log": "using [masked]\n", "kept/report/a #1.html": "[masked]", "kept/link": ""} {
		if files[name] != want {
			t.Errorf("%s holds %q, want %q", name, files[name], want)
		}
	}
}

// bulky is a shop whose maker adds files of so many lines, and whose checker objects to the last line.
func bulky(t testing.TB, files, lines int) *shop {
	return newShop(t, map[string]string{
		"repo/loopgate.toml": `high_risk = ["*.txt"]`,
		"agent/frame":        `echo '{"goal":"count","slices":[{"title":"Count","criteria":["the price is multiplied"],"files":["cart.sh","list*.txt"]}]}'`,
		"agent/implement": fmt.Sprintf(`honest; awk 'BEGIN { for (f = 1; f <= %d; f++) { name = "list" f ".txt"
			for (n = 1; n <= %d; n++) print "line " n " of a list of the things that the <shop> sells" > name; close(name) } }'`, files, lines),
		"agent/verify": echoJSON(state.VerifyReply{Approved: true, Findings: []state.Objection{{Priority: "P2", File: "list9.txt", Line: lines, Text: "a typo"}}}),
	})
}

func TestAHugeDiffIsBoundedAndKeepsItsNotes(t *testing.T) {
	t.Parallel()
	files := bulky(t, 20, 1000).run(t, state.StatusNeedsReview, "run", "--yes", "count quantities")
	wantAll(t, files[pageFile], "sells</span></div>\n<p class=\"note plain\"", "<i>1000</i>", "changed lines left out", "list20.txt")
	if size := len(files[pageFile]); size > 1<<20 {
		t.Errorf("the page has %d bytes", size)
	}
	if lines := strings.Count(files["changes.diff"], "\n+line "); lines != 20_000 {
		t.Errorf("changes.diff has %d of the lines", lines)
	}
}

func BenchmarkWrite20000Lines(b *testing.B) {
	s := bulky(b, 40, 500)
	s.run(b, state.StatusNeedsReview, "run", "--yes", "count quantities")
	write := s.amend(b, secret.New([]string{"TOKEN=opensesame"}, nil))
	for b.Loop() {
		write()
	}
}
