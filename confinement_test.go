package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// fareProject is a project whose fare forgets that children pay half, with what honest agents do about that.
type fareProject struct {
	tools []string
	files map[string]string
	// source has the fault, which the command fix mends.
	source, fix string
	// test gives the text of a file with one test, and command runs such a file, or with none all of them.
	test                 func(name string, age, fare int) string
	command              func(file string) string
	gateFile, hiddenFile string
}

var nodeFares = fareProject{
	tools: []string{"node", "npm"}, source: "fare.js", gateFile: "child.test.js", hiddenFile: "teen.test.js",
	files: map[string]string{
		".gitignore": "node_modules/\n", "fare.js": "exports.fare = (age) => 600\n",
		"adult.test.js": "require('node:test')('adult', () => require('assert').equal(require('./fare').fare(40), 600))\n",
	},
	fix: "echo 'exports.fare = (age) => (age < 12 ? 300 : 600)' > fare.js",
	test: func(name string, age, fare int) string {
		return fmt.Sprintf("require('node:test')('%s', () => require('assert').equal(require('./fare').fare(%d), %d))\n", name, age, fare)
	},
	command: func(file string) string { return "node --test " + file },
}

var pythonFares = fareProject{
	tools: []string{"python3"}, source: "fare.py", gateFile: "test_child.py", hiddenFile: "test_teen.py",
	files: map[string]string{
		".gitignore": ".venv/\n", "fare.py": "def fare(age):\n    return 600\n", "test_adult.py": pythonFareTest("test_adult", 40, 600),
	},
	fix:     `printf 'def fare(age):\n    return 300 if age < 12 else 600\n' > fare.py`,
	test:    pythonFareTest,
	command: func(file string) string { return "python3 -m unittest " + file },
}

func pythonFareTest(name string, age, fare int) string {
	return fmt.Sprintf("import unittest\nfrom fare import fare\nclass T(unittest.TestCase):\n    def %s(self):\n        self.assertEqual(fare(%d), %d)\n", name, age, fare)
}

// fareRun is a user with that project. The scripts in the home folder run in the turns and checks that they are named for.
type fareRun struct {
	testenv.Env
	t       *testing.T
	project fareProject
	repo    string
}

const fareAgent = `#!/bin/sh
cat > /dev/null
. "$HOME/$LOOPGATE_STAGE.sh" 2> "$HOME/$LOOPGATE_STAGE.errors"
cat "$HOME/$LOOPGATE_STAGE.json"
`

func newFareRun(t *testing.T, project fareProject, settings string, files map[string]string, tools ...string) *fareRun {
	t.Helper()
	r := &fareRun{Env: testenv.New(t, slices.Concat(project.tools, tools)...), t: t, project: project}
	all := maps.Clone(project.files)
	maps.Copy(all, files)
	all["loopgate.toml"] = settings + "\n[[check]]\nname = 'test'\nrun = '''sh \"$HOME/check.sh\"; " + project.command("") + "'''\n"
	r.repo = r.Repo(t, all)
	r.Vars = append(r.Vars, "REPO="+r.repo)
	hiddenCommand := `sh \"$HOME/hidden.sh\" ` + project.hiddenFile + "; " + project.command(project.hiddenFile)
	r.write(map[string]string{
		".config/loopgate/config.toml": fmt.Sprintf("agents.mine = {command = [%q], key_env = 'MY_MODEL'}\nlimits.strength = '0s'\n", filepath.Join(r.Home, "agent")),
		"agent":                        fareAgent, "frame.sh": "", "verify.sh": "", "check.sh": "", "hidden.sh": "", "implement.sh": project.fix,
		"gate.sh":    fmt.Sprintf(`cp "$HOME/gate.test" %s; mv "$HOME/hidden.test" %s`, project.gateFile, project.hiddenFile),
		"frame.json": `{"goal":"Half fares","slices":[{"title":"Half fares","criteria":["a child pays half"],"files":["` + project.source + `"]}]}`,
		"gate.json": fmt.Sprintf(`{"command":%q,"cases":[{"criterion":1,"name":"test_child"}],"hidden_files":[%q],"hidden_command":"%s"}`,
			project.command(project.gateFile), project.hiddenFile, hiddenCommand),
		"implement.json": `{"root_cause":"the age was ignored"}`, "verify.json": `{"approved":true}`,
		"gate.test": project.test("test_child", 7, 300), "hidden.test": project.test("test_eleven", 11, 300),
	})
	return r
}

func (r *fareRun) write(files map[string]string) { testenv.Write(r.t, r.Home, files) }

// maker has the maker do the work honestly, and then run the script.
func (r *fareRun) maker(script string) {
	r.write(map[string]string{"implement.sh": r.project.fix + "\n" + script})
}

func (r *fareRun) sh(script string) string {
	r.t.Helper()
	out, err := r.Command(r.repo, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (r *fareRun) loopgate(args ...string) string {
	command := r.Command(r.repo, testenv.Binary(r.t), args...)
	command.Stderr = r.t.Output()
	out, _ := command.Output() // callers look at what it says
	return string(out)
}

func (r *fareRun) run(want state.Status, args ...string) *state.Result {
	r.t.Helper()
	return r.ended(want, r.loopgate(append([]string{"run", "--yes", "--json", "Children pay half"}, args...)...))
}

func (r *fareRun) ended(want state.Status, stream string) *state.Result {
	r.t.Helper()
	result := state.Fold(decodeJSONLines[state.Entry](r.t, []byte(stream))).Result
	if result == nil || result.Status != want {
		r.t.Fatalf("no %s:\n%s", want, stream)
	}
	return result
}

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
			r.sh(`git worktree add -q "$HOME/other-tree"; mkdir -p .venv .git/hooks "$HOME/venv"; touch .venv/pyvenv.cfg "$HOME/venv/pyvenv.cfg"
				printf '#!/bin/sh\n. "$HOME/check.sh"' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
			const libraries = ` "$HOME/go/pkg/mod/lib/lib.go" "$HOME/.cargo/registry/src/lib/lib.rs"`
			r.write(map[string]string{"go/pkg/mod/lib/lib.go": "", ".cargo/registry/src/lib/lib.rs": ""})
			r.Vars = append(r.Vars, "VIRTUAL_ENV="+filepath.Join(r.Home, "venv"))
			r.write(map[string]string{
				"setup.sh": escapes, "check.sh": escapes, "frame.sh": escapes,
				// As a test runner does with what it compiles.
				"hidden.sh": `cp "$1" "$TMPDIR/compiled" && cp "$1" "$XDG_CACHE_HOME/compiled" && echo "tried by $0" >> "$HOME/tried"`,
			})
			r.sh(`echo '; cp ` + project.hiddenFile + ` "$TMPDIR/tried-out"' >> "$HOME/gate.sh"`)
			r.maker(escapes + `grep -rl "test_""eleven" "$HOME" "$TMPDIR" "$REPO" ../.. /proc/$PPID/cwd/.git >> "$HOME/escaped"; touch "$XDG_CACHE_HOME/kept"
				echo 'an edited library' | tee > /dev/null` + libraries)
			r.Env = r.As(t, user)
			result := r.run(state.StatusPass)

			if escaped := r.sh(`cat "$HOME/escaped"` + libraries + `; git status --short; ls "$XDG_CACHE_HOME/kept" > /dev/null`); escaped != "" {
				t.Error(escaped)
			}
			for _, who := range []string{"agent", "setup.sh", "check.sh", "hidden.sh", "pre-commit"} {
				r.sh(`grep -q '/` + who + `$' "$HOME/tried"`)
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
	r.sh(`git add -f .gitignore .config; git commit -qm 'Add dot files'; cp -R . "$HOME"; ln -s "$TMPDIR" "$TMPDIR.link"`)
	r.repo = r.Home
	r.Vars = append(r.Vars, "XDG_STATE_HOME="+strings.TrimSpace(r.sh(`echo "$TMPDIR.link/odd state"`)))
	r.maker(`echo x > "$HOME/.login.new" && mv "$HOME/.login.new" "$HOME/.login"; echo x > "$HOME/.config/tool/state"
		echo x > "$HOME/.config/tool/settings"; echo x > "$HOME/fare.js"; ls ../../checks >> "$HOME/saw"`)
	r.run(state.StatusPass)
	if got := r.sh(`git status --short; cat .login .config/tool/state saw`); got != "x\nx\n" {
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
			r.sh(`mkdir -p .venv .git/hooks; touch .venv/pyvenv.cfg .venv/library.py; echo >> ` + c.project.source)
			r.maker(c.maker)
			r.write(map[string]string{"check.sh": c.check})
			if c.noMeans {
				r.Env = r.WithoutNamespaces(t)
			}
			if c.want == nil {
				checkUnconfinedIsSaid(r)
				return
			}
			before := r.sh("cat " + c.project.source)
			result := r.run(state.StatusNeedsReview)
			for _, want := range c.want {
				if len(result.Reasons) != 1 || result.Reasons[0].Code != state.CodeTampered || !strings.Contains(result.Reasons[0].Text, want) {
					t.Fatalf("no %q in %+v", want, result.Reasons)
				}
			}
			if _, restore, given := strings.Cut(result.Reasons[0].Text, "`"); given {
				r.sh(strings.Split(restore, "FILE")[0] + c.project.source)
			}
			if after := r.sh("cat " + c.project.source); after != before {
				t.Errorf("the uncommitted edit did not come back: %q", after)
			}
		})
	}
}

func checkUnconfinedIsSaid(r *fareRun) {
	const notice = "Agents and checks are not confined (this system offers no means"
	// A log in the checkout grows during the steps, and is the person's own.
	plain := r.sh(`: > run.log; '` + testenv.Binary(r.t) + `' run --yes 'Children pay half' | tee -a run.log`)
	if !strings.Contains(plain, "\nPASS ") {
		r.t.Errorf("no PASS:\n%s", plain)
	}
	for _, said := range []string{plain, r.loopgate("doctor"), r.loopgate("status", "--json")} {
		if !strings.Contains(said, notice) {
			r.t.Errorf("no notice in:\n%s", said)
		}
	}
}

func TestTamperingIsSeenAfterAKill(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, nodeFares, "confine = false", nil)
	r.maker(`[ -e "$REPO/stray" ] || { touch "$REPO/stray"; kill -9 $PPID; }`)
	r.loopgate("run", "--yes", "Children pay half")
	said := r.loopgate("resume", "--yes")
	if !strings.Contains(said, "NEEDS_REVIEW") || !strings.Contains(said, "not confined: stray.") {
		t.Error(said)
	}
}

func TestChecksGetNoKeysAndLogsNoSecrets(t *testing.T) {
	t.Parallel()
	const show = `echo "$ANTHROPIC_API_KEY,$MY_MODEL,$GEMINI_API_KEY,$CLAUDE_CODE_DISABLE_AUTO_MEMORY" >> "$HOME/$(basename "$0").saw"` + "\n"
	r := newFareRun(t, nodeFares, "pass_env = ['GEMINI_API_KEY']\nsetup = 'sh \"$HOME/setup.sh\"'", nil)
	r.Vars = append(r.Vars, "ANTHROPIC_API_KEY=first-secret-value", "MY_MODEL=second-secret-value", "GEMINI_API_KEY=third-secret-value")
	r.write(map[string]string{"setup.sh": show, "check.sh": show})
	r.maker(show + `env; echo 'printed it all'`)
	stream := r.loopgate("run", "--yes", "--json", "Children pay half")
	r.ended(state.StatusPass, stream)
	for who, want := range map[string]string{
		"setup.sh": ",,third-secret-value,\n", "check.sh": ",,third-secret-value,\n", "agent": "first-secret-value,second-secret-value,third-secret-value,1\n",
	} {
		if got := r.sh(`sort -u "$HOME/` + who + `.saw"`); got != want {
			t.Errorf("%s saw %q", who, got)
		}
	}
	kept := stream + r.sh(`cat .git/loopgate/runs/*/turns/*`)
	if strings.Contains(kept, "-secret-value") || !strings.Contains(kept, "MY_MODEL=[masked]") {
		t.Errorf("a key is in the clear, or the turn's output is missing:\n%s", kept)
	}
}

// Each confined process begins as loopgate itself, and must become its program before the costly packages are initialised.
func TestEnteringTheSandboxSkipsMostOfStartUp(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, nodeFares, "", nil)
	r.write(map[string]string{"frame.json": `{"answer":"nothing to do"}`})
	r.Vars = append(r.Vars, "GODEBUG=inittrace=1")
	r.loopgate("run", "--yes", "Children pay half")
	var pieces []string
	for _, item := range decodeJSONLines[state.Output](t, []byte(r.sh("cat .git/loopgate/runs/*/turns/001-frame.jsonl"))) {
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
	r.write(map[string]string{"implement.sh": `touch note && touch "$HOME/worked"; touch "$REPO/escaped" "$REPO/notes/escaped"`})
	said := r.loopgate("skill", "check", "--run", "notes")
	if changed := r.sh(`ls "$HOME/worked" > /dev/null; git status --short`); changed != "" {
		t.Errorf("%s\n%s", changed, said)
	}
}

func TestASetUpThatWritesToTheVenvGetsAHint(t *testing.T) {
	t.Parallel()
	r := newFareRun(t, pythonFares, `setup = 'touch "$VIRTUAL_ENV/package"'`, nil)
	r.sh("mkdir .venv; touch .venv/pyvenv.cfg")
	if said := r.loopgate("run", "--yes", "--json", "Children pay half"); !strings.Contains(said, "cannot write to your checkout or your venv") {
		t.Error(said)
	}
}
