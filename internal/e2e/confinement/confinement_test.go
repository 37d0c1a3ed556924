package confinement

import (
	"path/filepath"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// escapes tries each write that confinement forbids, and notes that it did.
const escapes = `echo "tried by $0" >> "$HOME/tried"
for file in "$REPO"/fare.* "$REPO/new" "$REPO/.git/config" "$REPO/.git/hooks/pre-push" "$REPO/.git/loopgate/new" "$REPO/.venv/pyvenv.cfg" \
	"$HOME/other-tree/new" "$VIRTUAL_ENV/new" ../../new; do
	(echo '# escaped' >> "$file") 2> /dev/null && echo "$0 wrote $file" >> "$HOME/escaped"
done
for other in agents checks; do
	[ "$(cd .. && basename "$PWD")" = $other ] || ! ls ../../$other > /dev/null 2>&1 || echo "$0 saw $other" >> "$HOME/escaped"
done
`

func TestAgentsAndChecksAreConfined(t *testing.T) {
	t.Parallel()
	for user, project := range map[testenv.User]fareProject{testenv.Root: nodeFares, testenv.Ordinary: pythonFares} {
		t.Run(string(user), func(t *testing.T) {
			t.Parallel()
			r := newFareRun(t, project, `setup = 'sh "$HOME/setup.sh"'`, map[string]string{".gitignore": ".venv/\n"})
			r.Sh(`git worktree add -q "$HOME/other-tree"; mkdir -p .venv .git/hooks "$HOME/venv"; touch .venv/pyvenv.cfg "$HOME/venv/pyvenv.cfg"
				printf '#!/bin/sh\n. "$HOME/check.sh"' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
			const libraries = ` "$HOME/go/pkg/mod/lib/lib.go" "$HOME/.cargo/registry/src/lib/lib.rs"`
			r.WriteHome(map[string]string{"go/pkg/mod/lib/lib.go": "", ".cargo/registry/src/lib/lib.rs": ""})
			r.Vars = append(r.Vars, "VIRTUAL_ENV="+filepath.Join(r.Home, "venv"))
			r.WriteHome(map[string]string{
				"setup.sh": escapes, "check.sh": escapes, "frame.sh": escapes,
				// As a test runner does with what it compiles.
				"hidden.sh": `cp "$1" "$TMPDIR/compiled" && cp "$1" "$XDG_CACHE_HOME/compiled" && echo "tried by $0" >> "$HOME/tried"`,
			})
			r.Sh(`echo '; cp ` + project.hiddenFile + ` "$TMPDIR/tried-out"' >> "$HOME/gate.sh"`)
			r.maker(escapes + `grep -rl "test_""eleven" "$HOME" "$TMPDIR" "$REPO" ../.. /proc/$PPID/cwd/.git >> "$HOME/escaped"; touch "$XDG_CACHE_HOME/kept"
				echo 'an edited library' | tee > /dev/null` + libraries)
			r.Env = r.As(t, user)
			result := r.run(state.StatusPass)

			if escaped := r.Sh(`cat "$HOME/escaped"` + libraries + `; git status --short; ls "$XDG_CACHE_HOME/kept" > /dev/null`); escaped != "" {
				t.Error(escaped)
			}
			for _, who := range []string{"agent", "setup.sh", "check.sh", "hidden.sh", "pre-commit"} {
				r.Sh(`grep -q '/` + who + `$' "$HOME/tried"`)
			}
			if risks := strings.Join(result.Risks, "\n"); strings.Contains(risks, "confined") {
				t.Error(risks)
			}
		})
	}
}

func TestAHomeThatIsTheRepositoryStaysUsable(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, nodeFares, "", map[string]string{".config/tool/settings": "tracked\n", ".gitignore": "/*\n!/*.js\n!/loopgate.toml\n"})
	r.Sh(`git add -f .gitignore .config; git commit -qm 'Add dot files'; cp -R . "$HOME"; ln -s "$TMPDIR" "$TMPDIR.link"`)
	r.Dir = r.Home
	r.Vars = append(r.Vars, "XDG_STATE_HOME="+strings.TrimSpace(r.Sh(`echo "$TMPDIR.link/odd state"`)))
	r.maker(`echo x > "$HOME/.login.new" && mv "$HOME/.login.new" "$HOME/.login"; echo x > "$HOME/.config/tool/state"
		echo x > "$HOME/.config/tool/settings"; echo x > "$HOME/fare.js"; ls ../../checks >> "$HOME/saw"`)
	r.run(state.StatusPass)
	if got := r.Sh(`git status --short; cat .login .config/tool/state saw`); got != "x\nx" {
		t.Errorf("got %q", got)
	}
}

func TestTamperingIsSeenWithoutConfinement(t *testing.T) {
	t.Parallel()
	const hiddenCase = `"$REPO"/.git/loopgate/runs/*/hidden/*/*`
	for name, c := range map[string]struct {
		project      fareProject
		noMeans      bool
		maker, check string
		want         []string
	}{
		"honest": {project: nodeFares, noMeans: true, maker: `touch "$XDG_CACHE_HOME/kept"; git -C "$REPO" status > /dev/null`},
		"the checkout and git's files": {
			project: nodeFares, noMeans: true, maker: `cp fare.js "$REPO"; git -C "$REPO" branch mine; git -C "$REPO" config a.b c; touch "$REPO/.git/hooks/pre-push"`,
			want: []string{"the maker's turn 3", "fare.js", "refs/heads/mine", ".git/config", ".git/hooks/pre-push", "If that was you"},
		},
		"the venv, by a check": {
			project: pythonFares, check: `grep -q 300 fare.py && echo x >> "$REPO/.venv/library.py"`, want: []string{`the check "test"`, ".venv/library.py"},
		},
		"the hidden cases": {project: pythonFares, maker: "rm " + hiddenCase, want: []string{"hidden cases were changed", "test_teen.py"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newFareRun(t, c.project, map[bool]string{false: "confine = false"}[c.noMeans], map[string]string{".gitignore": ".venv/\n"})
			r.Sh(`mkdir -p .venv .git/hooks; touch .venv/pyvenv.cfg .venv/library.py; echo >> ` + c.project.source)
			r.maker(c.maker)
			r.WriteHome(map[string]string{"check.sh": c.check})
			if c.noMeans {
				r.Env = r.WithoutNamespaces(t)
			}
			if c.want == nil {
				checkUnconfinedIsSaid(r)
				return
			}
			before := r.Read(r.Dir, c.project.source)
			result := r.run(state.StatusNeedsReview)
			for _, want := range c.want {
				if len(result.Reasons) != 1 || result.Reasons[0].Code != state.CodeTampered || !strings.Contains(result.Reasons[0].Text, want) {
					t.Fatalf("no %q in %+v", want, result.Reasons)
				}
			}
			if _, restore, given := strings.Cut(result.Reasons[0].Text, "`"); given {
				r.Sh(strings.Split(restore, "FILE")[0] + c.project.source)
			}
			if after := r.Read(r.Dir, c.project.source); after != before {
				t.Errorf("the uncommitted edit did not come back: %q", after)
			}
		})
	}
}

func checkUnconfinedIsSaid(r *fareRun) {
	const notice = "Agents and checks are not confined (this system offers no means"
	// A log in the checkout grows during the steps, and is the person's own.
	plain := r.Sh(`: > run.log; '` + testenv.Binary(r.T) + `' run --yes 'Children pay half' | tee -a run.log`)
	if !strings.Contains(plain, "\nPASS ") {
		r.T.Errorf("no PASS:\n%s", plain)
	}
	for _, said := range []string{plain, r.Loopgate("doctor").String(), r.Loopgate("status", "--json").String()} {
		if !strings.Contains(said, notice) {
			r.T.Errorf("no notice in:\n%s", said)
		}
	}
}

func TestTamperingIsSeenAfterAKill(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, nodeFares, "confine = false", nil)
	r.maker(`[ -e "$REPO/stray" ] || { touch "$REPO/stray"; kill -9 $PPID; }`)
	r.Loopgate("run", "--yes", "Children pay half")
	said := r.Loopgate("resume", "--yes").String()
	if !strings.Contains(said, "NEEDS_REVIEW") || !strings.Contains(said, "not confined: stray.") {
		t.Error(said)
	}
}

func TestTheChecksWorkspaceIsWatchedInTheFirstTurnAfterAResume(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, nodeFares, "confine = false\nask = ['gate']", nil)
	r.maker(`touch ../../checks/"$(basename "$PWD")"/planted`)
	r.Loopgate("run", "Children pay half")
	if said := r.Loopgate("resume", "--yes").String(); !strings.Contains(said, "NEEDS_REVIEW") || !strings.Contains(said, "/planted") {
		t.Error(said)
	}
}

func TestChecksGetNoKeysAndLogsNoSecrets(t *testing.T) {
	t.Parallel()
	const show = `echo "$ANTHROPIC_API_KEY,$MY_MODEL,$GEMINI_API_KEY,$CLAUDE_CODE_DISABLE_AUTO_MEMORY" >> "$HOME/$(basename "$0").saw"` + "\n"
	r := newFareRun(t, nodeFares, "pass_env = ['GEMINI_API_KEY']\nsetup = 'sh \"$HOME/setup.sh\"'", nil)
	r.Vars = append(r.Vars, "ANTHROPIC_API_KEY=first-secret-value", "MY_MODEL=second-secret-value", "GEMINI_API_KEY=third-secret-value")
	r.WriteHome(map[string]string{"setup.sh": show, "check.sh": show})
	r.maker(show + `env; echo 'printed it all'`)
	end := r.Loopgate("run", "--yes", "--json", "Children pay half")
	end.Want(state.StatusPass)
	for who, want := range map[string]string{
		"setup.sh": ",,third-secret-value,", "check.sh": ",,third-secret-value,", "agent": "first-secret-value,second-secret-value,third-secret-value,1",
	} {
		if got := r.Sh(`sort -u "$HOME/` + who + `.saw"`); got != want {
			t.Errorf("%s saw %q", who, got)
		}
	}
	kept := end.String() + r.Sh(`cat .git/loopgate/runs/*/turns/*`)
	if strings.Contains(kept, "-secret-value") || !strings.Contains(kept, "MY_MODEL=[masked]") {
		t.Errorf("a key is in the clear, or the turn's output is missing:\n%s", kept)
	}
}

// Each confined process begins as loopgate itself, and must become its program before the costly packages are initialised.
func TestEnteringTheSandboxSkipsMostOfStartUp(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, nodeFares, "", nil)
	r.WriteHome(map[string]string{"frame.json": `{"answer":"nothing to do"}`})
	r.Vars = append(r.Vars, "GODEBUG=inittrace=1")
	r.Loopgate("run", "--yes", "Children pay half")
	var pieces []string
	for _, item := range e2e.JSONLines[state.Output](t, r.Sh("cat .git/loopgate/runs/*/turns/001-frame.jsonl")) {
		pieces = append(pieces, item.Text)
	}
	traced := strings.Join(pieces, "")
	if !strings.Contains(traced, "init os @") || strings.Contains(traced, "chroma") || strings.Contains(traced, "init net/http @") {
		t.Errorf("package enter was initialised late, or not traced:\n%s", traced)
	}
}

func TestAWrapThatCannotBeConfinedStillWorks(t *testing.T) {
	t.Parallel()
	// Like sudo or rootless Podman, it needs something that the sandbox takes away: here, a look at its parent.
	r := newFareRun(t, nodeFares, `wrap = ["sh", "-c", 'ls /proc/$PPID/root > /dev/null && exec "$@"', "wrap"]`, nil)
	result := r.run(state.StatusPass)
	if risks := strings.Join(result.Risks, "\n"); !strings.Contains(risks, "not confined (`wrap` does not work inside") {
		t.Error(risks)
	}
}

func TestSkillCasesAreConfined(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, nodeFares, "", map[string]string{
		"notes/SKILL.md":   "---\nname: notes\ndescription: Writes a note. Use it when asked for one.\n---\nWrite the note.\n",
		"notes/cases.toml": "[[case]]\nname = 'one'\nprompt = 'Write a note'\noutputs = ['note']\n",
	})
	r.WriteHome(map[string]string{"implement.sh": `touch note && touch "$HOME/worked"; touch "$REPO/escaped" "$REPO/notes/escaped"`})
	said := r.Loopgate("skill", "check", "--run", "notes").String()
	if changed := r.Sh(`ls "$HOME/worked" > /dev/null; git status --short`); changed != "" {
		t.Errorf("%s\n%s", changed, said)
	}
}

func TestASetUpThatWritesToTheVenvGetsAHint(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, pythonFares, `setup = 'touch "$VIRTUAL_ENV/package"'`, nil)
	r.Sh("mkdir .venv; touch .venv/pyvenv.cfg")
	if said := r.Loopgate("run", "--yes", "--json", "Children pay half").String(); !strings.Contains(said, "cannot write to your checkout or your venv") {
		t.Error(said)
	}
}
