// Package apps holds whole runs of the loopgate program on a real Vite application in real Chromium.
package apps

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/gate/probe/saved"
	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// agent lays the stage's folder over the workspace, and gives the stage's reply.
const agent = `#!/bin/sh
cat > "$HOME/$LOOPGATE_STAGE-$LOOPGATE_ROUND.prompt"
if [ -d "$HOME/$LOOPGATE_STAGE" ]; then cp -R "$HOME/$LOOPGATE_STAGE/." .; fi
cat "$HOME/$LOOPGATE_STAGE.reply"
`

const limits = `limits = { strength = "0s", rounds = 2 }`

const plan = `{"goal": "The entry can be shown", "slices": [{"title": "Add a Show button", "runtime": true, "criteria": ["Show reveals the entry"],
	"files": ["src/Entry.jsx", "src/words.js", "src/config.js", "src/style.css", "src/label.cjs", "src/Field.jsx"]}]}`

// user has the sample project, and an agent that adds the button.
type user struct {
	*e2e.User
	store            string
	scenario         *txtar.Archive
	project, changes e2e.Files
	gate             state.GateReply
}

func newUser(t *testing.T, tools ...string) *user {
	t.Helper()
	store := os.Getenv("LOOPGATE_TEST_VITE")
	if store == "" {
		testenv.Missing(t, "$LOOPGATE_TEST_VITE does not name a Vite project and its npm cache; .ci/offline provides it")
	}
	scenario, err := txtar.ParseFile(filepath.Join("testdata", "login.txtar"))
	u := &user{User: e2e.NewUser(t, append(tools, "node", "npm")...), store: store, scenario: scenario}
	u.Must(err)
	u.Vars = append(u.Vars, "npm_config_userconfig="+filepath.Join(store, "npmrc"))
	u.project, u.changes = u.folder("project/"), u.folder("mended/")
	u.project["package-lock.json"] = u.Read(store, "package-lock.json")
	u.project["package.json"] = strings.Replace(u.Read(store, "package.json"), "{", `{"scripts": {"dev": "vite", "build": "vite build", "test": "node --test test/"},`, 1)
	u.gate = state.GateReply{Command: "node --test test/reveal.test.js", Cases: []state.Case{{Criterion: 1, Name: "the type follows the toggle"}}}
	return u
}

func (u *user) folder(prefix string) e2e.Files {
	found := e2e.Files{}
	for _, file := range u.scenario.Files {
		if name, ok := strings.CutPrefix(file.Name, prefix); ok {
			found[name] = string(file.Data)
		}
	}
	return found
}

func (u *user) configureProbes() { u.project["loopgate.toml"] += u.folder("")["probes.toml"] }

func (u *user) leaveProbesToTheTester() {
	u.T.Helper()
	var err error
	u.gate.Probes, err = saved.Decode([]byte(u.folder("")["probes.toml"]))
	u.Must(err)
}

// edit changes a file of the maker's work, or one of the project that it had left alone.
func (u *user) edit(name, old, replacement string) {
	u.T.Helper()
	content, changed := u.changes[name]
	if !changed {
		content = u.project[name]
	}
	if !strings.Contains(content, old) {
		u.T.Fatalf("%s lacks %q", name, old)
	}
	u.changes[name] = strings.Replace(content, old, replacement, 1)
}

// start commits the project and scripts the agent.
func (u *user) start() {
	u.T.Helper()
	u.Commit(u.project)
	gate, err := json.Marshal(u.gate)
	u.Must(err)
	testenv.Write(u.T, filepath.Join(u.Home, "gate"), u.folder("gate/"))
	testenv.Write(u.T, filepath.Join(u.Home, "implement"), u.changes)
	u.UseAgent(agent, limits)
	u.WriteHome(e2e.Files{
		"frame.reply": plan, "gate.reply": string(gate), "implement.reply": `{"root_cause": "there was no button"}`, "verify.reply": `{"approved": true}`,
	})
}

var addTheButton = []string{"run", "--yes", "--json", "Add a Show button"}

// runTo runs a command that must end in the status and leave nothing running.
func (u *user) runTo(status state.Status, args ...string) *state.Run {
	u.T.Helper()
	run := u.Loopgate(args...).Want(status)
	u.wantNothingLeft()
	return run
}

// running lists the processes that mention this user's folders, as Vite and the browser do.
func (u *user) running() []string {
	u.T.Helper()
	table, err := u.Command("/", "ps", "-A", "-ww", "-o", "args").Output()
	u.Must(err)
	var found []string
	for line := range strings.Lines(string(table)) {
		if strings.Contains(line, filepath.Dir(u.Home)) && !strings.Contains(line, "/bin/ps ") {
			found = append(found, line)
		}
	}
	return found
}

func (u *user) wantNothingLeft() {
	u.T.Helper()
	profiles, _ := filepath.Glob(filepath.Join(filepath.Dir(u.Home), "tmp", "loopgate-browser-*"))
	if left := append(u.running(), profiles...); len(left) > 0 {
		u.T.Errorf("left behind: %q", left)
	}
}

func (u *user) wantIn(what, text string, parts ...string) {
	u.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.T.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// packaged lists the files of the run's package, a line each.
func (u *user) packaged(run *state.Run) string {
	u.T.Helper()
	listing, err := u.Command(run.Result.Package, "find", ".", "-type", "f").Output()
	u.Must(err)
	return string(listing)
}
