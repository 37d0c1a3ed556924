package skill

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/internal/modeltest"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// user runs the real program in a repository.
type user struct {
	*testing.T
	env  testenv.Env
	repo string
}

func (u user) run(wantExit int, args ...string) string {
	u.Helper()
	person := e2e.User{Env: u.env, T: u.T, Dir: u.repo}
	end := person.Loopgate(args...)
	if end.Exit != wantExit {
		u.Fatalf("%v: exit status %d, want %d\n%s", args, end.Exit, wantExit, end)
	}
	return end.Stdout
}

func (u user) check(wantExit int, args ...string) (result Result) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.run(wantExit, append([]string{"skill", "check", "--json"}, args...)...)), &result); err != nil {
		u.Fatal(err)
	}
	return result
}

func (u user) fix(wantExit int, args ...string) (result state.Result) {
	u.Helper()
	lines := strings.Split(strings.TrimSpace(u.run(wantExit, append([]string{"skill", "fix", "demo", "--yes", "--json"}, args...)...)), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &result); err != nil {
		u.Fatal(err)
	}
	return result
}

// withMaker has an agent whose every turn is the shell script.
func withMaker(t *testing.T, tree files, script string) user {
	env := testenv.New(t, "python3")
	testenv.Write(t, env.Home, files{
		"maker":                        "#!/bin/sh\ncat > \"$HOME/prompt\"\n" + script + "\n",
		".config/loopgate/config.toml": "[roles]\ndefault = 'mine'\nchecker = 'mine'\n[agents.mine]\ncommand = ['" + env.Home + "/maker']\n",
	})
	return user{t, env, env.Repo(t, tree)}
}

const approve = `[ "$LOOPGATE_STAGE" = verify ] && echo '{"approved":true}' && exit` + "\n"

func TestFixMendsAContract(t *testing.T) {
	for rule, test := range map[string]struct {
		tree files
		cure string
	}{
		ruleField: {altered("config.json", "title", "heading"), `echo '{"title": "Week"}' > demo/config.json`},
		rulePath:  {altered("scripts/render.py", "drafts/", "output/"), `sed s/output/drafts/ demo/scripts/render.py > new && mv new demo/scripts/render.py`},
	} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			u := withMaker(t, test.tree, approve+`grep -q `+rule+` "$HOME/prompt" && `+test.cure)
			expect(t, u.check(3, "demo"), "P0 "+rule+" scripts/render.py")
			result := u.fix(0, "--static")
			u.env.Git(t, u.repo, "checkout", "-q", result.Branch)
			if said := u.run(0, "skill", "fix", "demo", "--static"); !strings.Contains(said, "nothing to mend") {
				t.Errorf("after the fix: %s", said)
			}
		})
	}
}

func TestFixStops(t *testing.T) {
	for name, test := range map[string]struct{ script, code string }{
		"when two rounds find the same": {`echo "More $LOOPGATE_ROUND." >> demo/SKILL.md`, "stuck"},
		"with the rules locked":         {`printf '[priority]\nconfig-field = "off"\n' > skill-rules.toml; rm demo/cases.toml`, "stuck"},
		"with the skill deleted":        {`rm demo/SKILL.md`, "stuck"},
		"on an outside cause":           {`echo '{"blocked":{"kind":"external","fact":"the title is in a locked wiki"}}'`, "external"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := withMaker(t, altered("config.json", "title", "heading"), approve+test.script).fix(1, "--static")
			if !slices.ContainsFunc(result.Reasons, func(r state.Reason) bool { return string(r.Code) == test.code }) {
				t.Errorf("reasons: %v", result.Reasons)
			}
		})
	}
}

// The script crashes, and the agent that runs the case quietly writes an empty page.
func TestRealFixMendsAWorkaround(t *testing.T) {
	t.Parallel()
	server := modeltest.Start(t, func(request modeltest.Request) modeltest.Script {
		switch {
		case request.Stage == state.StageVerify:
			return modeltest.Script{Reply: `{"approved":true}`}
		case strings.Contains(request.Body, "Use the skill"):
			steps := []modeltest.Step{{Run: collect}, {Run: render}}
			if len(request.Results) > 1 && strings.Contains(request.Results[1], "Traceback") {
				steps = append(steps, modeltest.Step{File: "page.md", Content: "\n"})
			}
			return modeltest.Script{Steps: steps, Reply: "{}"}
		case strings.Contains(request.Body, "ZeroDivisionError"):
			return modeltest.Script{Steps: []modeltest.Step{{Run: "sed -i.old 's|1 // 0 + ||' demo/scripts/render.py && rm demo/scripts/*.old"}}, Reply: `{"root_cause":"a division by zero"}`}
		}
		return modeltest.Script{Reply: "{}"}
	})
	env := server.Env(t, "claude", "python3")
	u := user{t, env, env.Repo(t, altered("scripts/render.py", "int(open", "1 // 0 + int(open"))}

	expect(t, u.check(0, "demo"))
	expect(t, u.check(3, "demo", "--run"), "P0 script-error scripts/render.py:3", "P0 workaround cases.toml:1", "P0 output-empty cases.toml:1")
	result := u.fix(0)
	if mended := env.Git(t, u.repo, "show", result.Branch+":demo/scripts/render.py"); mended+"\n" != digestSkill["demo/scripts/render.py"] {
		t.Errorf("the branch has:\n%s", mended)
	}
}
