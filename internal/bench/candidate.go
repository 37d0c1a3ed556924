package main

import (
	"errors"
	"path/filepath"
	"slices"
)

// candidate is a program that runs the agent turn after turn. A row is left empty where it has no such mode.
type candidate struct {
	name string
	// plain, json and screen are command lines.
	plain, json, screen []string
	files               files
	// log matches, from the project, the files that keep the agent's output.
	log string
	// frame is on the first screen, start is the key that sets it going, and help appears on "?".
	frame, start, help string
	// endless is set for one that never gives up.
	endless bool
}

var loopgate = candidate{
	name: "loopgate", plain: with(gatedRun, "--yes", "--plain"), json: with(gatedRun, "--yes", "--json"), screen: with(gatedRun, "--yes"),
	log: ".git/loopgate/runs/*/turns/*.jsonl", frame: "quit", help: "Keys",
}

var jq = candidate{
	name: "jq", endless: true,
	plain: []string{"sh", "-c", `while claude </dev/null; do :; done | jq -r '.message.content[0].text'`},
}

var shellLoop = candidate{
	name: "shell loop", endless: true, log: "../agent.log",
	plain: []string{"sh", "-c", `until sh check.sh; do echo make the total right | claude | cat >>../agent.log; done`},
}

const (
	plan = "# Plan: the total\n\n## Validation Commands\n- `sh check.sh`\n\n### Task 1: Make the total right\n- [ ] The total is 3\n"
	prd  = `{"name":"The total","userStories":[{"id":"US-001","title":"Make the total right","description":"The total is 3",` +
		`"acceptanceCriteria":["sh check.sh passes"],"priority":1,"passes":false}]}`
)

// peer puts an installed program on the PATH, and says how to drive it.
func (env *environment) peer(argv []string) candidate {
	if len(argv) == 0 {
		must(errors.New("-peer needs a program"))
	}
	name := filepath.Base(argv[0])
	env.link(name, argv[0])
	if name != "ralph-tui" {
		return candidate{name: name, plain: with([]string{name}, argv[1:]...), files: files{"plan.md": plan}}
	}
	env.link("bun", "bun")
	run := with([]string{name, "run", "--prd", "prd.json", "--agent", agentName, "--no-setup"}, argv[1:]...)
	return candidate{
		name: name, plain: with(run, "--headless"), screen: run, files: files{"prd.json": prd},
		log: ".ralph-tui/iterations/*", frame: "Quit", start: "s", help: "Keyboard Shortcuts",
	}
}

func with(argv []string, more ...string) []string { return slices.Concat(argv, more) }
