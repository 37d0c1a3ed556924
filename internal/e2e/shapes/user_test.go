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
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// agent plays the scenario's turns. Like a real one it runs the tests itself, and so leaves their litter behind.
const agent = `#!/bin/sh
set -e
turn=$HOME/scenario/$LOOPGATE_TURN-$LOOPGATE_STAGE
cat > "$turn.prompt"
reply() { printf '\n%s\n' "$1"; }
if [ -d "$turn" ]; then cp -R "$turn/." .; fi
if [ "$LOOPGATE_STAGE" = verify ]; then reply '{"approved": true}'; else . "$turn.sh"; fi
`

// quick keeps mutants out of the scenarios that do not ask for them.
const quick = "limits.strength = \"0s\"\n"

// user is a developer with a checkout.
type user struct {
	*e2e.User
	// scenario is the folder that the scenario is unpacked in.
	scenario string
}

// readScenario takes "name", or "name/variant" for the scenario with the variant's files laid over it.
func readScenario(t *testing.T, scenario string) map[string]string {
	t.Helper()
	files := map[string]string{"before.sh": "", "config.toml": ""}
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
	u := &user{User: e2e.NewUser(t, tools...)}
	u.scenario, u.Dir = filepath.Join(u.Home, "scenario"), filepath.Join(u.Home, "我的 项目", "商店 app")
	u.Setenv("XDG_STATE_HOME", filepath.Join(u.Home, "状态 files"))
	files := readScenario(t, scenario)
	testenv.Write(t, u.scenario, files)
	config := files["config.toml"]
	if !strings.Contains(config, "limits.strength") {
		config += quick
	}
	u.UseAgent(agent, config)
	project := map[string]string{}
	for name, content := range files {
		if name, ok := strings.CutPrefix(name, "project/"); ok {
			project[name] = content
		}
	}
	if err := os.MkdirAll(u.Dir, 0o755); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, u.Dir, project)
	return u
}

// start makes the repository. A project with no files gets no commit.
func (u *user) start(branch string) {
	u.T.Helper()
	u.Git("init", "--quiet", "--initial-branch", branch)
	u.Sh(". ~/scenario/before.sh")
	if u.Git("status", "--short") != "" {
		u.Sh("git add --all && git commit --quiet --message Start")
	}
}

// run takes the scenario to PASS, which must leave all that is the user's as it was.
func (u *user) run(goal string) delivery {
	u.T.Helper()
	before := u.belongings()
	end := u.Loopgate("run", "--yes", "--json", goal)
	d := delivery{user: u, Run: end.Want(state.StatusPass)}
	d.wantEveryTurnPlayed()
	if end.Exit != 0 || u.T.Failed() {
		u.T.Fatalf("want a clean PASS, not exit status %d:\n%s", end.Exit, end)
	}
	for _, change := range differences(before, u.belongings()) {
		u.T.Errorf("the run touched the user's %s", change)
	}
	return d
}

// belongings describes each file of the checkout, ignored ones too, and what git holds for the user.
func (u *user) belongings() map[string]string {
	u.T.Helper()
	found := map[string]string{
		"branches, tags or stash": u.Git("for-each-ref", "refs/heads/*", "refs/tags", "refs/stash"),
	}
	err := filepath.WalkDir(u.Dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, u.Dir+"/")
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
		u.T.Fatal(err)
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
