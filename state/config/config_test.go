package config_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"loopgate/internal/testenv"
	"loopgate/state"
	"loopgate/state/config"
)

// userFiles gives the test a configuration folder of its own.
func userFiles(t *testing.T, files map[string]string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	testenv.Write(t, filepath.Join(home, "loopgate"), files)
}

func load(t *testing.T, text string) state.Config {
	t.Helper()
	loaded, err := config.LoadFrom(config.File, []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return loaded
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestNoFilesGiveTheDefaults(t *testing.T) {
	userFiles(t, nil)
	for _, checkout := range []string{"", t.TempDir()} {
		loaded, err := config.Load(checkout)
		equal(t, err, nil)
		equal(t, loaded, config.Defaults())
	}
	equal(t, config.Defaults().Limits.Strength.Std(), 20*time.Second)
}

func TestTablesMergeAndListsReplace(t *testing.T) {
	userFiles(t, map[string]string{"config.toml": `
protect = ["a", "b"]
roles = { default = "claude", checker = "codex" }
limits.rounds = 3
agents.claude = { model = "small", path = "/bin/claude" }
[[check]]
name = "mine"
run = "true"
dir = "sub"
`})
	loaded := load(t, `
protect = ["./golden/"]
ask = []
roles.checker = "none"
limits = { turn = "5m", strength = "0s", cost_usd = 2.5 }
agents.claude.model = "large"
[[check]]
run = "CI=1 npm run lint"
[[check]]
run = "go test ./..."
after = "lint"
[[check]]
run = "cargo test"
[[probe]]
name = "cart"
path = "/cart"
steps = [{ fill = "#n", with = "2" }, { expect = "h1", text = "Cart" }]
`)
	equal(t, loaded.Protect, []string{"golden/**"})
	equal(t, loaded.Ask, []state.DecisionKind{})
	equal(t, loaded.Roles, state.Roles{Default: "claude", Checker: "none"})
	equal(t, loaded.Agents["claude"], state.AgentConfig{Model: "large", Path: "/bin/claude"})
	limits := config.Defaults().Limits
	limits.Rounds, limits.Turn, limits.Strength, limits.CostUSD = 3, state.Duration(5*time.Minute), 0, 2.5
	equal(t, loaded.Limits, limits)
	equal(t, loaded.Checks, []state.Check{
		{Name: "lint", Run: "CI=1 npm run lint"},
		{Name: "test", Run: "go test ./...", After: state.Names{"lint"}},
		{Name: "test-2", Run: "cargo test"},
	})
	equal(t, loaded.Probes[0].Steps, []state.ProbeStep{{Fill: "#n", With: "2"}, {Expect: "h1", Text: "Cart"}})
}

func TestFaultsNameTheirLine(t *testing.T) {
	userFiles(t, nil)
	const check = "[[check]]\nname = 'a'\nrun = 'x'\n"
	for text, want := range map[string]string{
		"\n\nsetpu = 'x'":                      `3: unknown key "setpu"; the nearest known key is "setup"`,
		"Setup = 'x'":                          `1: unknown key "Setup"; the nearest known key is "setup"`,
		"[limit]\nrounds = 1":                  `1: unknown key "limit"; the nearest known key is "limits"`,
		"[limits]\nmax_rounds = 1":             `2: unknown key "limits.max_rounds"; the nearest known key is "rounds"`,
		"[agents.x]\nmodels = 'y'":             `2: unknown key "agents.x.models"; the nearest known key is "model"`,
		"rounds = 3":                           `1: unknown key "rounds"; "rounds" belongs in [limits]`,
		"[roles]\nsetup = 'x'":                 `2: unknown key "roles.setup"; "setup" belongs at the top level`,
		check + "cmd = 'x'\n" + check:          `4: unknown key "check.cmd"; the nearest known key is "run"`,
		check + "command = 'x'":                `4: unknown key "check.command"; the nearest known key is "run"`,
		"setup = '''\nrnu = 1\n'''\nzzzzz = 1": `4: unknown key "zzzzz"`,
		"[[probe]]\npath = '/'\nsteps = [\n{ click = 'a' },\n{ clik = 'b' },\n]": `5: unknown key "probe.steps.clik"; the nearest known key is "click"`,
		"[limits]\nrounds = '3'":          "2: limits.rounds must be a whole number",
		"protect = 'a'":                   "1: protect must be a list of strings",
		"agents = 3":                      "1: agents must be a table",
		"[agents]\nmine = 'x'":            "2: agents.mine must be a table",
		"[check]\nrun = 'x'":              "1: check must be a list of tables",
		"[[check]]\nrun = 1\n" + check:    "2: check.run must be a string",
		"[limits]\nturn = 30":             "2: limits.turn must be a duration",
		"[limits]\n\ntime = '-1h'":        "3: limits.time must be finite and above zero",
		"limits.rounds = 0":               "1: limits.rounds must be finite and above zero",
		"limits.cost_usd = nan":           "1: limits.cost_usd must be finite and above zero",
		"coverage.lines = 0.9":            "1: coverage.lines must be a percentage",
		"\nask = ['verdit']":              `2: ask: unknown value "verdit"; the nearest is "verdict"`,
		"protect = ['a[']":                `1: protect: "a[" is not a valid glob`,
		"copy = ['a/../../b']":            `1: copy: "a/../../b" is outside the repository`,
		check + "dir = '/tmp'":            `4: check.dir: "/tmp" is outside the repository`,
		check + "\n[[check]]\nname = 'b'": `5: check "b" has no run`,
		check + check:                     `5: two checks are named "a"`,
		check + "after = 'b'":             `4: check.after: unknown value "b"`,
		check + "kind = 'tests'":          `4: check.kind: unknown value "tests"; the nearest is "test"`,
		check + "after = 'b'\n[[check]]\nname = 'b'\nrun = 'x'\nafter = ['a']": "4: checks wait for each other: a after b after a",
		"[app]\nport = 70000":                        "2: 70000 is not a port",
		"[app]\nignore = ['']":                       "2: to ignore \"\" would hide real faults",
		"[[app.service]]\nname = 'a b'":              "2: a service needs a name",
		"[[app.service]]\nname = 'api'":              "1: the service api has no start command",
		"[[app.service]]\nstart = 'x'\nname = 'APP'": `3: the name "APP" is taken`,
		"[[probe]]\npath = '/'\nsteps = [{}]":        `1: probe "/": step 1 needs exactly one`,
		"[[probe]]\nname = 'x'":                      "1: a probe needs either path or request",
		"\nsetup = npm ci\n":                         "2: ",
		"setup = 'a'\nsetup = 'b'":                   "2: ",
	} {
		_, err := config.LoadFrom("x.toml", []byte(text))
		if err == nil || !strings.HasPrefix(err.Error(), "x.toml:"+want) || state.HintOf(err) == "" {
			t.Errorf("%q:\ngot  %v (hint %q)\nwant %s", text, err, state.HintOf(err), want)
		}
	}
}

func TestAFaultIsBlamedOnItsOwnFile(t *testing.T) {
	userFiles(t, map[string]string{"config.toml": "\nlimits.rounds = -1"})
	if _, err := config.LoadFrom(config.File, []byte("limits.rounds = 2")); err == nil || !strings.Contains(err.Error(), "config.toml:2:") {
		t.Errorf("got %v", err)
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const want = "setup = \"构建\"\nask = []\n"
	windows := strings.ReplaceAll(want, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(want)
	for _, raw := range []string{want, windows, "\ufeff" + windows, strings.ReplaceAll(want, "\n", "\r"), little, big} {
		got, err := config.Text([]byte(raw))
		equal(t, err, nil)
		equal(t, got, want)
	}
	for _, raw := range []string{"caf\xe9", "a\x00b\x00"} {
		if _, err := config.Text([]byte(raw)); state.HintOf(err) == "" {
			t.Errorf("%q: got %v", raw, err)
		}
	}
}

func TestPrompts(t *testing.T) {
	userFiles(t, map[string]string{"prompts/frame.md": "mine", "prompts/gate.md": "mine"})
	checkout := t.TempDir()
	testenv.Write(t, checkout, map[string]string{".loopgate/prompts/gate.md": "\ufeffours\r\n", ".loopgate/prompts/README.md": "notes"})
	loaded, err := config.Load(checkout)
	equal(t, err, nil)
	equal(t, loaded.Prompts, map[string]string{"frame": "mine", "gate": "ours\n"})

	testenv.Write(t, checkout, map[string]string{".loopgate/prompts/verfy.md": "x"})
	if _, err := config.Load(checkout); err == nil || !strings.Contains(err.Error(), "verify.md") {
		t.Errorf("got %v", err)
	}
}

func TestTemplateLoadsBack(t *testing.T) {
	userFiles(t, nil)
	uncomment := regexp.MustCompile(`(?m)^# `)
	full := load(t, uncomment.ReplaceAllString(config.Template(state.Project{}), ""))
	equal(t, full.Coverage, state.Floors{Lines: 90, Branches: 80})
	equal(t, full.Limits, config.Defaults().Limits)
	equal(t, load(t, config.Template(state.Project{})), config.Defaults())

	rapid.Check(t, func(r *rapid.T) {
		command := "x" + rapid.String().Draw(r, "command")
		project := state.Project{Setup: command, Checks: []state.Check{
			{Name: "build", Run: command, Kind: state.KindBuild},
			{Name: "test:my 库", Run: command, Dir: "my 库", After: state.Names{"build"}, Paths: []string{"**/*.go"}, Coverage: "c.out"},
		}}
		text := config.Template(project)
		for _, text := range []string{text, uncomment.ReplaceAllString(text, "")} {
			loaded, err := config.LoadFrom(config.File, []byte(text))
			if got := (state.Project{Setup: loaded.Setup, Checks: loaded.Checks}); err != nil || !reflect.DeepEqual(got, project) {
				r.Fatalf("got %+v, %v from\n%s", got, err, text)
			}
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Setenv("XDG_CONFIG_HOME", f.TempDir())
	f.Add(config.Template(state.Project{Checks: []state.Check{{Name: "a", Run: "b"}}}))
	f.Add("check = [{ run = 'a', after = ['a'] }]\n[agents.'a b']\ncommand = ['']\n[[probe]]\nsteps = [{ x = 1 }]")
	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := config.LoadFrom(config.File, []byte(text))
		if err != nil && (strings.Contains(err.Error(), "\n") || state.HintOf(err) == "") {
			t.Fatalf("not one line with a hint: %q", err)
		}
		if _, err := json.Marshal(loaded); err != nil {
			t.Fatalf("cannot be journalled: %v", err)
		}
	})
}
