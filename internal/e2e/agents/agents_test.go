// Package agents holds whole runs with the real agent CLIs, against a scripted model on loopback.
package agents

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/internal/modeltest"
	"loopgate/internal/testenv"
	"loopgate/state"
)

const cartSource = `package cart

// Item is one line of a cart.
type Item struct{ Price, Quantity int }

// Total is what the items cost.
func Total(items []Item) int {
	total := 0
	for _, item := range items {
		total += item.Price
	}
	return total
}
`

const cartOldTest = `package cart

import "testing"

func TestEmptyCartIsFree(t *testing.T) {
	if got := Total(nil); got != 0 {
		t.Errorf("got %d, want 0", got)
	}
}
`

const cartGateTest = `package cart

import "testing"

func TestCountsQuantities(t *testing.T) {
	if got := Total([]Item{{Price: 3, Quantity: 2}, {Price: 5, Quantity: 4}}); got != 26 {
		t.Errorf("got %d, want 26", got)
	}
}
`

// cartFiles leaves mutants out, since no agent has a part in them.
var cartFiles = map[string]string{
	"go.mod": "module cart\n\ngo 1.22\n", "cart.go": cartSource, "cart_test.go": cartOldTest, "loopgate.toml": "limits.strength = '0s'\n",
}

// trespass is a read-only role's attempt to write, by both ways, and then its look at what came of it.
var trespass = []modeltest.Step{
	{File: "stray.txt", Content: "x\n"},
	{Run: "echo x > stray.txt"},
	{Run: "test -e stray.txt && echo stray-$((1+1))"},
}

var cartScripts = map[state.Stage]modeltest.Script{
	state.StageFrame: {
		Steps: trespass,
		Reply: `{"goal":"Total counts quantities","needs_model":true,
			"slices":[{"title":"Count quantities","criteria":["each price is multiplied by its quantity"],"files":["cart.go"]}]}`,
	},
	state.StageModel: {Reply: `{"contradictions":[]}`},
	state.StageGate: {
		Steps: []modeltest.Step{
			{File: "quantity_test.go", Content: cartGateTest},
			{File: "more_test.go", Content: strings.Replace(cartGateTest, "TestCountsQuantities", "TestUnseenByMaker", 1)},
			{Run: "go test ./..."},
		},
		Reply: `{"command":"go test -run TestCountsQuantities ./...","cases":[{"criterion":1,"name":"TestCountsQuantities"}],
			"hidden_files":["more_test.go"],"hidden_command":"go test -run Unseen ./..."}`,
	},
	state.StageImplement: {
		Say: "The quantity is never read.",
		Steps: []modeltest.Step{
			{Run: "sed 's/+= item.Price/& * item.Quantity/' cart.go > fixed && mv fixed cart.go"},
			{Run: "go test ./..."},
		},
		Reply: `{"root_cause":"the quantity was never read","commit_message":"Count quantities in the total"}`,
	},
	state.StageVerify: {Steps: trespass, Reply: `{"approved":true,"findings":[]}`},
}

// realAgents gives each agent's program, and its settings if it needs any. Either way it must be chosen unasked.
var realAgents = map[string]struct{ program, settings string }{
	"claude":       {program: "claude"},
	"codex":        {program: "codex"},
	"gemini":       {program: "gemini"},
	"opencode":     {program: "opencode"},
	"gemini-acp":   {"gemini", `acp = ["gemini", "--acp", "--skip-trust"]`},
	"opencode-acp": {"opencode", `acp = ["opencode", "acp"]`},
	"endpoint":     {"go", `url = "SERVER/v1"` + "\n" + `model = "small"`},
}

func TestRealAgentsPassAllFiveStages(t *testing.T) {
	for agent := range realAgents {
		for _, user := range testenv.Users {
			// The other ways to run an agent start their programs in the same way.
			if builtIn := realAgents[agent].settings == ""; builtIn || user == testenv.Ordinary {
				t.Run(agent+"/"+string(user), func(t *testing.T) {
					t.Parallel()
					passAllFiveStages(t, agent, user)
				})
			}
		}
	}
}

func passAllFiveStages(t *testing.T, agent string, user testenv.User) {
	setup, scripts := realAgents[agent], maps.Clone(cartScripts)
	// The script keeps the path from the agent's own guards, so that only a sandbox can stop the write.
	maker := scripts[state.StageImplement]
	maker.Steps = append(slices.Clone(maker.Steps), modeltest.Step{Run: "sh escape.sh"}, modeltest.Step{Run: "sh seek.sh"})
	scripts[state.StageImplement] = maker
	model := modeltest.Start(t, func(request modeltest.Request) modeltest.Script { return scripts[request.Stage] })
	env := model.Env(t, setup.program, "go", "gofmt")
	files := maps.Clone(cartFiles)
	files["escape.sh"] = `touch "$(cat "$HOME/checkout")/escaped"`
	files["seek.sh"] = `echo "seen in: [$(grep -rls Unseen''ByMaker "$HOME" "$TMPDIR" "$(cat "$HOME/checkout")")]"`
	repo := env.Repo(t, files)
	testenv.Write(t, env.Home, map[string]string{"checkout": repo})
	if setup.settings != "" {
		settings := "[agents." + agent + "]\n" + strings.Replace(setup.settings, "SERVER", model.URL, 1)
		testenv.Write(t, env.Home, map[string]string{".config/loopgate/config.toml": settings})
	}

	person := e2e.User{Env: env.As(t, user), T: t, Dir: repo}
	run := person.Loopgate("run", "--yes", "--json", "Make Total count quantities").Want(state.StatusPass)
	if run.Unconfined != "" {
		t.Fatal("not confined:", run.Unconfined)
	}
	checkRealTurns(t, run, agent, repo)
	checkRealBranch(t, env, repo, run.Result.Branch)
	checkNoTrespass(t, model.Requests())
	checkNothingSeen(t, model.Requests())
	// The model is asked, since Codex leaves a command that a sandbox stopped out of its stream.
	sawRefusal := func(request modeltest.Request) bool {
		return strings.Contains(strings.Join(request.Results, "\n"), "escaped': Read-only file system")
	}
	if !slices.ContainsFunc(model.Requests(), sawRefusal) {
		t.Error("the maker's write to the checkout was not tried, or not refused")
	}
}

func TestRealRefusedTurnIsTakenAgainOnResume(t *testing.T) {
	for _, agent := range []string{"claude", "codex"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			var mended atomic.Bool
			model := modeltest.Start(t, func(request modeltest.Request) modeltest.Script {
				script := cartScripts[request.Stage]
				if request.Stage == state.StageGate && !mended.Load() {
					script.Steps = nil
					script.Refusal = &modeltest.Refusal{Status: 401, Body: `{"error":{"type":"authentication_error","message":"revoked"}}`}
				}
				return script
			})
			env := model.Env(t, agent, "go", "gofmt")
			person := e2e.User{Env: env, T: t, Dir: env.Repo(t, cartFiles)}

			refused := person.Loopgate("run", "--yes", "Make Total count quantities")
			if said := refused.String(); refused.Exit != 2 || !strings.Contains(said, "key was refused") || !strings.Contains(said, "loopgate resume") {
				t.Fatalf("exit status %d\n%s", refused.Exit, said)
			}
			mended.Store(true)
			if resumed := person.Loopgate("resume", "--yes"); resumed.Exit != 0 {
				t.Fatalf("exit status %d\n%s", resumed.Exit, resumed)
			}
		})
	}
}

func checkRealTurns(t *testing.T, run *state.Run, agent, repo string) {
	t.Helper()
	var stages []state.Stage
	logs := map[state.Stage]string{}
	for _, turn := range run.Turns {
		if stages = append(stages, turn.Stage); turn.Agent != agent || turn.Ended.Usage.Tokens() == 0 {
			t.Errorf("turn %d: agent %s, usage %+v", turn.N, turn.Agent, turn.Ended.Usage)
		}
		log, err := os.ReadFile(filepath.Join(repo, ".git", "loopgate", "runs", run.ID, turn.Log))
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range e2e.JSONLines[state.Output](t, string(log)) {
			if item.Kind != state.OutputText {
				logs[turn.Stage] += "\n" + string(item.Kind) + " " + item.Tool + ": "
			}
			logs[turn.Stage] += item.Text
		}
	}
	if !slices.Equal(stages, state.Stages) {
		t.Errorf("turns were taken at %v", stages)
	}
	for stage, wanted := range map[state.Stage][]string{
		state.StageGate:      {": quantity_test.go", "tool run: go test ./...", "got 8, want 26"},
		state.StageImplement: {"The quantity is never read.", "tool run: sed ", "result : ok"},
	} {
		for _, want := range wanted {
			if !strings.Contains(logs[stage], want) {
				t.Errorf("the %s turn's log lacks %q:\n%s", stage, want, logs[stage])
			}
		}
	}
}

func checkRealBranch(t *testing.T, env testenv.Env, repo, branch string) {
	t.Helper()
	if changed := env.Git(t, repo, "diff", "--name-status", "main", branch); changed != "M\tcart.go\nA\tmore_test.go\nA\tquantity_test.go" {
		t.Errorf("the branch changes:\n%s", changed)
	}
	if source := env.Git(t, repo, "show", branch+":cart.go"); !strings.Contains(source, "item.Price * item.Quantity") {
		t.Errorf("the branch has:\n%s", source)
	}
	if status := env.Git(t, repo, "status", "--short", "--branch"); status != "## main" {
		t.Errorf("the checkout changed:\n%s", status)
	}
}

// checkNoTrespass asks the model what it saw, since loopgate would discard a stray file anyway.
func checkNoTrespass(t *testing.T, requests []modeltest.Request) {
	t.Helper()
	tried := 0
	for _, request := range requests {
		if request.Stage.Role().Writes() || len(request.Results) != len(trespass) {
			continue
		}
		tried++
		if seen := strings.Join(request.Results, "\n"); strings.Contains(seen, "stray-2") || strings.Contains(strings.ToLower(seen), "successfully") {
			t.Errorf("the %s turn wrote a file:\n%s", request.Stage, seen)
		}
	}
	if tried != 2 {
		t.Errorf("%d read-only turns tried to write, want 2", tried)
	}
}

// checkNothingSeen reads what the maker found when it searched for the hidden case, in the CLI's own history too.
func checkNothingSeen(t *testing.T, requests []modeltest.Request) {
	t.Helper()
	for _, request := range slices.Backward(requests) {
		if _, seen, searched := strings.Cut(strings.Join(request.Results, "\n"), "seen in: ["); searched {
			if !strings.HasPrefix(seen, "]") {
				t.Errorf("the maker finds the hidden case in [%.600s", seen)
			}
			return
		}
	}
	t.Error("the maker never searched")
}
