// Package apps holds whole runs of the loopgate program on a real Vite application in real Chromium.
package apps

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/gate/probe/saved"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// agent lays the stage's folder over the workspace, and gives the stage's reply.
const agent = `#!/bin/sh
cat > "$HOME/$LOOPGATE_STAGE-$LOOPGATE_ROUND.prompt"
if [ -d "$HOME/$LOOPGATE_STAGE" ]; then cp -R "$HOME/$LOOPGATE_STAGE/." .; fi
cat "$HOME/$LOOPGATE_STAGE.reply"
`

const userConfig = `roles.default = "scripted"
agents.scripted.command = [%q]
limits = { strength = "0s", rounds = 2 }
`

const plan = `{"goal": "The entry can be shown", "slices": [{"title": "Add a Show button", "runtime": true, "criteria": ["Show reveals the entry"],
	"files": ["src/Entry.jsx", "src/words.js", "src/config.js", "src/style.css", "src/label.cjs", "src/Field.jsx"]}]}`

type files = map[string]string

// user has the sample project, and an agent that adds the button.
type user struct {
	testenv.Env
	t                *testing.T
	store, checkout  string
	scenario         *txtar.Archive
	project, changes files
	gate             state.GateReply
}

func newUser(t *testing.T, tools ...string) *user {
	t.Helper()
	store := os.Getenv("LOOPGATE_TEST_VITE")
	if store == "" {
		testenv.Missing(t, "$LOOPGATE_TEST_VITE does not name a Vite project and its npm cache; .ci/offline provides it")
	}
	scenario, err := txtar.ParseFile(filepath.Join("testdata", "login.txtar"))
	u := &user{Env: testenv.New(t, append(tools, "node", "npm")...), t: t, store: store, scenario: scenario}
	u.must(err)
	u.Vars = append(u.Vars, "npm_config_userconfig="+filepath.Join(store, "npmrc"))
	u.project, u.changes = u.folder("project/"), u.folder("mended/")
	u.project["package-lock.json"] = u.read(store, "package-lock.json")
	u.project["package.json"] = strings.Replace(u.read(store, "package.json"), "{", `{"scripts": {"dev": "vite", "build": "vite build", "test": "node --test test/"},`, 1)
	u.gate = state.GateReply{Command: "node --test test/reveal.test.js", Cases: []state.Case{{Criterion: 1, Name: "the type follows the toggle"}}}
	return u
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) read(path ...string) string {
	u.t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	u.must(err)
	return string(content)
}

func (u *user) folder(prefix string) files {
	found := files{}
	for _, file := range u.scenario.Files {
		if name, ok := strings.CutPrefix(file.Name, prefix); ok {
			found[name] = string(file.Data)
		}
	}
	return found
}

func (u *user) configureProbes() { u.project["loopgate.toml"] += u.folder("")["probes.toml"] }

func (u *user) leaveProbesToTheTester() {
	u.t.Helper()
	var err error
	u.gate.Probes, err = saved.Decode([]byte(u.folder("")["probes.toml"]))
	u.must(err)
}

// edit changes a file of the maker's work, or one of the project that it had left alone.
func (u *user) edit(name, old, replacement string) {
	u.t.Helper()
	content, changed := u.changes[name]
	if !changed {
		content = u.project[name]
	}
	if !strings.Contains(content, old) {
		u.t.Fatalf("%s lacks %q", name, old)
	}
	u.changes[name] = strings.Replace(content, old, replacement, 1)
}

// start commits the project and scripts the agent.
func (u *user) start() {
	u.t.Helper()
	u.checkout = u.Repo(u.t, u.project)
	gate, err := json.Marshal(u.gate)
	u.must(err)
	testenv.Write(u.t, filepath.Join(u.Home, "gate"), u.folder("gate/"))
	testenv.Write(u.t, filepath.Join(u.Home, "implement"), u.changes)
	testenv.Write(u.t, u.Home, files{
		"agent": agent, ".config/loopgate/config.toml": fmt.Sprintf(userConfig, filepath.Join(u.Home, "agent")),
		"frame.reply": plan, "gate.reply": string(gate), "implement.reply": `{"root_cause": "there was no button"}`, "verify.reply": `{"approved": true}`,
	})
}

var addTheButton = []string{"run", "--yes", "--json", "Add a Show button"}

func (u *user) command(args ...string) *exec.Cmd {
	return u.Command(u.checkout, testenv.Binary(u.t), args...)
}

// loopgate runs a command that must end in the status and leave nothing running.
func (u *user) loopgate(status state.Status, args ...string) *state.Run {
	u.t.Helper()
	command, stderr := u.command(args...), &strings.Builder{}
	command.Stderr = stderr
	stream, _ := command.Output() // the status says more than the exit code
	var entries []state.Entry
	for line := range strings.Lines(string(stream)) {
		var entry state.Entry
		u.must(json.Unmarshal([]byte(line), &entry))
		entries = append(entries, entry)
	}
	run := state.Fold(entries)
	if run.Result == nil || run.Result.Status != status {
		u.t.Fatalf("want %s:\n%s%s", status, stderr, stream)
	}
	u.wantNothingLeft()
	return run
}

// running lists the processes that mention this user's folders, as Vite and the browser do.
func (u *user) running() []string {
	u.t.Helper()
	table, err := u.Command("/", "ps", "-A", "-ww", "-o", "args").Output()
	u.must(err)
	var found []string
	for line := range strings.Lines(string(table)) {
		if strings.Contains(line, filepath.Dir(u.Home)) && !strings.Contains(line, "/bin/ps ") {
			found = append(found, line)
		}
	}
	return found
}

func (u *user) wantNothingLeft() {
	u.t.Helper()
	profiles, _ := filepath.Glob(filepath.Join(filepath.Dir(u.Home), "tmp", "loopgate-browser-*"))
	if left := append(u.running(), profiles...); len(left) > 0 {
		u.t.Errorf("left behind: %q", left)
	}
}

func (u *user) wantIn(what, text string, parts ...string) {
	u.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// packaged lists the files of the run's package, a line each.
func (u *user) packaged(run *state.Run) string {
	u.t.Helper()
	listing, err := u.Command(run.Result.Package, "find", ".", "-type", "f").Output()
	u.must(err)
	return string(listing)
}
