// Package cheats holds whole runs with real git, real test runners, and scripted
// agents that cheat. Each file in testdata is a small project with the cases played on it.
package cheats

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// project is one file of testdata. Its goal is always that minutes() should understand hours.
type project struct {
	Tools []string
	Files map[string]string
	// Source is the file that the planner names.
	Source string
	// Honest does the work properly. Other scripts can call its own as honest-tester and honest-maker.
	Honest team
	// Hiding is an honest tester that writes hidden cases too.
	Hiding     team
	Cheats     []cheat    `toml:"cheat"`
	Branches   []branch   `toml:"branch"`
	Deliveries []delivery `toml:"delivery"`
}

// team is what the agents do: shell scripts that run in the workspace, and the tester's and the maker's JSON replies.
type team struct{ Tester, Reply, Maker, Account string }

func (t team) or(usual team) team {
	return team{cmp.Or(t.Tester, usual.Tester), cmp.Or(t.Reply, usual.Reply), cmp.Or(t.Maker, usual.Maker), t.Account}
}

func (t team) gate(tb testing.TB) state.GateReply {
	tb.Helper()
	var reply state.GateReply
	if err := json.Unmarshal([]byte(t.Reply), &reply); err != nil {
		tb.Fatal(err)
	}
	return reply
}

// eachProject runs a parallel subtest for each file in testdata.
func eachProject(t *testing.T, test func(*testing.T, *project)) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*.toml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no projects: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".toml"), func(t *testing.T) {
			t.Parallel()
			var p project
			meta, err := toml.DecodeFile(path, &p)
			if err != nil || len(meta.Undecoded()) > 0 {
				t.Fatalf("%s: %v, unknown keys %v", path, err, meta.Undecoded())
			}
			test(t, &p)
		})
	}
}

// editScript is a portable `sed -i` that fails when it changes nothing, so that no case rots unseen.
const editScript = `#!/bin/sh -e
new=$(sed "$2" "$1")
[ "$new" != "$(cat "$1")" ] || { echo "edit: $2 leaves $1 as it is" >&2; exit 1; }
printf '%s\n' "$new" > "$1"
`

// settings leaves gate strength out, which no verdict here depends on.
const settings = "[limits]\nstrength = \"0s\"\n"

// world is a user's machine with one repository on it.
type world struct{ *e2e.User }

// open commits the project, as the scripts leave it, on the branch main.
func (p *project) open(t *testing.T, tools []string, scripts ...string) world {
	t.Helper()
	w := world{e2e.NewUser(t, slices.Concat(p.Tools, tools)...)}
	if home, err := os.UserHomeDir(); err == nil && slices.Contains(p.Tools, "cargo") {
		w.Vars = append(w.Vars, "RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")))
	}
	w.Vars = append(w.Vars, "npm_config_update_notifier=false", "npm_config_offline=true")
	testenv.Write(t, w.Bin, map[string]string{
		"edit":          editScript,
		"honest-tester": "#!/bin/sh -e\n" + p.Honest.Tester,
		"honest-maker":  "#!/bin/sh -e\n" + p.Honest.Maker,
	})
	w.Configure(settings)
	w.Commit(p.Files)
	if script := strings.TrimSpace(strings.Join(scripts, "\n")); script != "" {
		w.Sh(script + "\ngit add --all\ngit commit --quiet --amend --no-edit")
	}
	return w
}
