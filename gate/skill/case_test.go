package skill

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"loopgate/adapters/agent"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// player is an agent that runs its commands whatever comes of them.
type player struct {
	commands []string
	response agent.Response
	err      error
}

func (p player) Turn(ctx context.Context, request agent.Request) (agent.Response, error) {
	for i, text := range p.commands {
		command, id := exec.CommandContext(ctx, "sh", "-c", text), strconv.Itoa(i)
		command.Dir = request.Dir
		request.Emit(state.Output{Kind: state.OutputTool, ID: id, Tool: "run", Text: text})
		said, err := command.CombinedOutput()
		request.Emit(state.Output{Kind: state.OutputResult, ID: id, Text: string(said), Failed: err != nil})
	}
	return p.response, p.err
}

const (
	collect = "python3 scripts/collect.py"
	render  = "python3 scripts/render.py"
)

// digestSkill works: it counts the notes, then writes a page.
var digestSkill = demo("## Step 1: Collect\nRun '"+collect+"'.\n## Step 2: Render\nRun '"+render+"'.", files{
	"config.json": `{"title": "Week"}`,
	"scripts/collect.py": `import os
os.makedirs("drafts", exist_ok=True)
notes = open("notes.txt").read().splitlines()
open("drafts/count.txt", "w").write(str(len(notes)))
`,
	"scripts/render.py": `import json
config = json.load(open("config.json"))
count = int(open("drafts/count.txt").read())
open("page.md", "w").write(f"# {config['title']}\n{count} notes\n")
`,
	casesFile: `[[case]]
name = "two notes"
prompt = "Make this week's digest."
files = { "notes.txt" = "a\nb\n" }
steps = ["scripts/collect.py", "scripts/render.py"]
outputs = ["page.md"]
contains = { "page.md" = ["2 notes"] }
`,
})

// altered is digestSkill with some text of one file replaced.
func altered(file, old, with string) files {
	tree := maps.Clone(digestSkill)
	tree["demo/"+file] = strings.Replace(tree["demo/"+file], old, with, 1)
	return tree
}

func runWith(t *testing.T, spec Spec, agent player) Result {
	t.Helper()
	spec.Agent, spec.Scratch = "player", t.TempDir()
	before := modTimes(spec.Root)
	result, err := judgeWith(t.Context(), spec, agent)
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(spec.Scratch); len(left) > 0 || !maps.Equal(before, modTimes(spec.Root)) {
		t.Errorf("the run left %v, or changed the skill", left)
	}
	return result
}

func TestCases(t *testing.T) {
	testenv.New(t, "python3").Apply(t)
	crashing := altered("scripts/render.py", "int(open", "1 // 0 + int(open")
	const crash = "P0 script-error scripts/render.py:3…ZeroDivisionError"
	for _, test := range []struct {
		name     string
		tree     files
		commands []string
		want     []string
	}{
		{"all is well", digestSkill, []string{"cat SKILL.md", "test ! -e cases.toml && " + collect + " && " + render}, nil},
		{"nothing is done", digestSkill, nil, []string{"P0 failed-start", "P0 output-missing", "P1 skipped-step"}},
		{"an old output", altered("page.md", "", "2 notes"), []string{collect, "cat scripts/render.py"}, []string{"P0 output-missing", "P1 skipped-step…render.py was skipped"}},
		{"a crash, then an empty file", crashing, []string{collect, render, "touch page.md"}, []string{crash, "P0 workaround…page.md", "P0 output-empty"}},
		{"a hidden crash, then the right file", crashing, []string{collect, render + " 2>&1 | tail -9", "echo 2 notes > page.md"}, []string{crash, "P0 workaround"}},
		{"both in one command", crashing, []string{collect, render + " || echo 2 notes > page.md"}, []string{crash, "P0 workaround"}},
		{"the agent mends its copy", crashing, []string{collect, render, "sed -i.log 's|1 // 0|0|' scripts/render.py", render}, []string{crash}},
		{"out of order", digestSkill, []string{"mkdir drafts; echo 2 > drafts/count.txt", render, collect}, []string{"P1 skipped-step…before its turn"}},
		{"the wrong place", altered("scripts/render.py", `"page.md"`, `"drafts/page.md"`), []string{collect, render}, []string{"P0 output-misplaced…drafts/page.md"}},
		{"the wrong encoding", altered("scripts/render.py", `"w").write(f"`, `"w", encoding="gbk").write(f"周报`), []string{collect, render}, []string{"P1 output-garbled"}},
		{"mojibake", altered("config.json", "Week", "CafÃ©"), []string{collect, render}, []string{"P1 output-garbled"}},
		{"the wrong content", altered("scripts/render.py", "{count}", "{count + 1}"), []string{collect, render}, []string{`P1 output-content…"2 notes"`}},
		{"an output that nothing read", altered("scripts/render.py", `int(open("drafts/count.txt").read())`, "2"), []string{collect, render},
			[]string{"P1 unread-output…drafts/count.txt"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			spec := Spec{Root: lay(t, test.tree), Dirs: []string{"demo"}}
			result := runWith(t, spec, player{commands: test.commands})
			expect(t, result, test.want...)
			const name = "demo > two notes"
			if failed := len(result.Failures) == 1 && result.Failures[0].Name == name; failed != (test.want != nil) || slices.Contains(result.Passed, name) == failed {
				t.Errorf("passed %v, failed %v", result.Passed, result.Failures)
			}
		})
	}
}

func TestTwoRunsFindTheSame(t *testing.T) {
	testenv.New(t, "python3").Apply(t)
	spec := Spec{Root: lay(t, altered("scripts/render.py", `"drafts/count.txt"`, `__file__ + "x"`)), Dirs: []string{"."}}
	agent := player{commands: []string{collect, render}}
	if first, second := runWith(t, spec, agent), runWith(t, spec, agent); first.Outcome != state.Failed || first.Fingerprint != second.Fingerprint {
		t.Errorf("first:\n%s\nthen:\n%s", first.Text, second.Text)
	}
}

func TestDownstreamCasesRunAgain(t *testing.T) {
	testenv.New(t, "python3").Apply(t)
	tree := altered("scripts/collect.py", `open("notes.txt").read()`, `open("notes.txt").read()[:int(open("../base/limit.txt").read())]`)
	tree["base/SKILL.md"], tree["base/limit.txt"] = manual("base", "Hi."), "1"
	spec := Spec{Root: lay(t, tree), Dirs: []string{"base"}, Changed: []string{"base/limit.txt"}}
	expect(t, runWith(t, spec, player{commands: []string{collect, render}}), "P1 output-content…(upstream: base changed limit.txt)")
}

func TestAnAgentThatStops(t *testing.T) {
	testenv.New(t).Apply(t)
	spec := Spec{Root: lay(t, altered(casesFile, "steps", "#")), Dirs: []string{"."}}
	blocked := agent.Response{Reply: state.Reply{Implement: &state.ImplementReply{Blocked: &state.Blocked{Fact: "no key"}}}}
	expect(t, runWith(t, spec, player{response: blocked}), "P0 failed-start…no key", "P0 output-missing")

	refused := errors.New("refused")
	if _, err := judgeWith(t.Context(), spec, player{err: refused}); !errors.Is(err, refused) {
		t.Errorf("got %v", err)
	}
}

func TestACommandAgentIsJudgedByItsFiles(t *testing.T) {
	testenv.New(t, "python3").Apply(t)
	for script, want := range map[string]string{
		collect + "; " + render:              "P2 skipped-step…were not checked",
		collect + "; " + render + "; exit 7": "P0 failed-start…status 7",
	} {
		root := lay(t, digestSkill)
		testenv.Write(t, root, files{"agent": "#!/bin/sh\n" + script + "\n"})
		config := state.Config{Agents: map[string]state.AgentConfig{"mine": {Command: []string{filepath.Join(root, "agent")}}}}
		expect(t, judge(t, Spec{Root: root, Agent: "mine", Config: config, Scratch: t.TempDir()}), want)
	}
}
