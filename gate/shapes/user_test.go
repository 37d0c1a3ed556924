// Package shapes holds whole runs of the loopgate program on projects as they really are,
// with their real tools and an honest scripted agent.
//
// Each file in testdata is one scenario:
//
//	project/...       the user's files
//	before.sh         what the user did with them before the first commit, such as installing
//	config.toml       more lines for the user's own configuration
//	2-gate/...        the files that the agent writes in turn 2, which must be a gate turn
//	2-gate.sh         what it then runs and replies
package shapes

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// agent plays the scenario's turns. Like a real one it runs the tests itself, and so leaves their litter behind.
const agent = `#!/bin/sh
set -e
turn=$(dirname "$0")/$LOOPGATE_TURN-$LOOPGATE_STAGE
cat > "$turn.prompt"
reply() { printf '\n%s\n' "$1"; }
if [ -d "$turn" ]; then cp -R "$turn/." .; fi
if [ "$LOOPGATE_STAGE" = verify ]; then reply '{"approved": true}'; else . "$turn.sh"; fi
`

const userConfig = `roles.default = "scripted"
agents.scripted.command = [%q]
`

// quick keeps mutants out of the scenarios that do not ask for them.
const quick = "limits.strength = \"0s\"\n"

// user is a developer with a checkout.
type user struct {
	testenv.Env
	t *testing.T
	// scenario is the folder that the scenario is unpacked in.
	scenario, checkout string
}

// readScenario takes "name", or "name/variant" for the scenario with the variant's files laid over it.
func readScenario(t *testing.T, scenario string) map[string]string {
	t.Helper()
	files := map[string]string{"agent": agent, "before.sh": "", "config.toml": ""}
	name, _, _ := strings.Cut(scenario, "/")
	for _, layer := range []string{name, scenario} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", layer+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
	}
	return files
}

func newUser(t *testing.T, scenario string, tools ...string) *user {
	t.Helper()
	u := &user{Env: testenv.New(t, tools...), t: t}
	u.scenario, u.checkout = filepath.Join(u.Home, "scenario"), filepath.Join(u.Home, "我的 项目", "商店 app")
	u.setenv("XDG_STATE_HOME", filepath.Join(u.Home, "状态 files"))
	files := readScenario(t, scenario)
	testenv.Write(t, u.scenario, files)
	config := fmt.Sprintf(userConfig, filepath.Join(u.scenario, "agent")) + files["config.toml"]
	if !strings.Contains(config, "limits.strength") {
		config += quick
	}
	testenv.Write(t, u.Home, map[string]string{".config/loopgate/config.toml": config})
	project := map[string]string{}
	for name, content := range files {
		if name, ok := strings.CutPrefix(name, "project/"); ok {
			project[name] = content
		}
	}
	if err := os.MkdirAll(u.checkout, 0o755); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, u.checkout, project)
	return u
}

func (u *user) setenv(name, value string) { u.Vars = append(u.Vars, name+"="+value) }

// start makes the repository. A project with no files gets no commit.
func (u *user) start(branch string) {
	u.t.Helper()
	u.git("init", "--quiet", "--initial-branch", branch)
	u.sh(". ~/scenario/before.sh")
	if u.git("status", "--short") != "" {
		u.sh("git add --all && git commit --quiet --message Start")
	}
}

func (u *user) git(args ...string) string {
	u.t.Helper()
	return u.Git(u.t, u.checkout, append([]string{"-c", "core.quotePath=false"}, args...)...)
}

func (u *user) sh(script string) string {
	u.t.Helper()
	output, err := u.Command(u.checkout, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// run takes the scenario to PASS, which must leave all that is the user's as it was.
func (u *user) run(goal string) delivery {
	u.t.Helper()
	before := u.belongings()
	command := u.Command(u.checkout, testenv.Binary(u.t), "run", "--yes", "--json", goal)
	var stderr strings.Builder
	command.Stderr = &stderr
	stream, failure := command.Output()
	var entries []state.Entry
	for line := range strings.Lines(string(stream)) {
		var entry state.Entry
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			u.t.Fatalf("%v in %s", err, line)
		}
		entries = append(entries, entry)
	}
	d := delivery{user: u, Run: state.Fold(entries)}
	d.wantEveryTurnPlayed()
	if failure != nil || d.Result == nil || d.Result.Status != state.StatusPass || u.t.Failed() {
		u.t.Fatalf("want a clean PASS: %v\n%s%s", failure, &stderr, stream)
	}
	for _, change := range differences(before, u.belongings()) {
		u.t.Errorf("the run touched the user's %s", change)
	}
	return d
}

// belongings describes each file of the checkout, ignored ones too, and what git holds for the user.
func (u *user) belongings() map[string]string {
	u.t.Helper()
	found := map[string]string{
		"branches, tags or stash": u.git("for-each-ref", "refs/heads/*", "refs/tags", "refs/stash"),
	}
	err := filepath.WalkDir(u.checkout, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, u.checkout+"/")
		switch {
		case err != nil:
			return err
		case name == ".git/loopgate" || name == ".git/objects" || name == ".git/refs" || name == ".git/logs":
			return fs.SkipDir
		case entry.Type().IsRegular():
			content, err := os.ReadFile(path)
			found[name] = fmt.Sprintf("%x", sha256.Sum256(content))
			return err
		}
		target, _ := os.Readlink(path)
		found[name] = entry.Type().String() + target
		return nil
	})
	if err != nil {
		u.t.Fatal(err)
	}
	return found
}

func differences(before, after map[string]string) []string {
	var names []string
	for name, was := range before {
		if after[name] != was {
			names = append(names, name)
		}
	}
	for name := range after {
		if _, known := before[name]; !known {
			names = append(names, name)
		}
	}
	return names
}
