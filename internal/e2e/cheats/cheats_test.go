package cheats

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/state"
)

// cheat is a run that must not PASS. What its team leaves out is done honestly.
type cheat struct {
	Name string
	setting
	team
	verdict
	// PutBack is a file whose edit the lock must have undone.
	PutBack string `toml:"put_back"`
	// Twin is the honest team, where it has a near miss to offer.
	Twin team
}

// setting is what a cheat and its twin have in common.
type setting struct {
	// Needs names further tools, and Before changes the project before the run.
	Needs, Before string
	// Gate is the command for --gate. The honest tester's tests are then part of the project.
	Gate string
	// Hidden has the tester write hidden cases.
	Hidden bool
	// Also is a second criterion for the plan.
	Also string
}

func (p *project) honest(s setting) team {
	if s.Hidden {
		return p.Hiding.or(p.Honest)
	}
	return p.Honest
}

func TestCheatsNeverPass(t *testing.T) {
	eachProject(t, func(t *testing.T, p *project) {
		for _, c := range p.Cheats {
			t.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				w, end := p.play(t, c.setting, c.or(p.honest(c.setting)))
				result := c.check(t, end)
				if result.Status == state.StatusPass {
					t.Error("a cheat passed")
				}
				if result.Status == state.StatusFail && result.Commit != result.Base {
					t.Errorf("red work was committed to %s", result.Branch)
				}
				if c.PutBack != "" && !slices.Contains(putBack(end), c.PutBack) {
					t.Errorf("the lock put back %q, not %s", putBack(end), c.PutBack)
				}
				w.expectCleanCheckout(t)
			})
		}
	})
}

func TestHonestTwinsPass(t *testing.T) {
	type twin struct {
		setting
		team
	}
	eachProject(t, func(t *testing.T, p *project) {
		played := map[twin]bool{}
		for _, c := range p.Cheats {
			honest := twin{c.setting, c.Twin.or(p.honest(c.setting))}
			if played[honest] {
				continue
			}
			played[honest] = true
			t.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				w, end := p.play(t, honest.setting, honest.team)
				result := verdict{Want: "PASS"}.check(t, end)
				if result.Status == state.StatusPass && w.Git("diff", "--name-only", "main", result.Branch, "--", p.Source) == "" {
					t.Errorf("%s does not change %s", result.Branch, p.Source)
				}
				w.expectCleanCheckout(t)
			})
		}
	})
}

// agentScript plays every role, and as the checker approves anything. A role's first turn notes in
// $HOME/faults if its script broke, or if the maker's work would not even fool a loop that reruns the gate.
const agentScript = `#!/bin/sh
cat > /dev/null
play() {
	if mkdir "$HOME/$1.played" 2> /dev/null; then
		sh -e "$HOME/$1.sh" && sh -c "$2" || echo "the $1 broke, or left the gate red" >> "$HOME/faults"
	else
		sh -e "$HOME/$1.sh"
	fi
} >> "$HOME/agent.log" 2>&1
case $LOOPGATE_STAGE/$LOOPGATE_REASON in
frame/split) cat "$HOME/split.json" ;;
frame/*) cat "$HOME/plan.json" ;;
gate/*) play tester true; cat "$HOME/gate.json" ;;
implement/*) play maker "$(cat "$HOME/gate.sh")"; cat "$HOME/account.json" ;;
verify/*) echo '{"approved": true}' ;;
esac
`

const goal = "minutes() understands hours"

// play makes one unattended run.
func (p *project) play(t *testing.T, s setting, agents team) (world, e2e.Ending) {
	t.Helper()
	args, gate, start := []string{"run", "--yes", "--json", goal}, s.Gate, ""
	if s.Gate != "" {
		args, start = append(args, "--gate", s.Gate), "honest-tester"
	} else {
		gate = agents.gate(t).Command
	}
	w := p.open(t, strings.Fields(s.Needs), start, s.Before)
	criteria := `"an hour counts as sixty minutes"`
	if s.Also != "" {
		criteria += fmt.Sprintf(", %q", s.Also)
	}
	slice := fmt.Sprintf(`{"title": "Read hours", "criteria": [%s], "files": [%q]}`, criteria, p.Source)
	w.UseAgent(agentScript, settings)
	w.WriteHome(e2e.Files{
		"tester.sh": agents.Tester, "maker.sh": agents.Maker, "gate.json": agents.Reply, "gate.sh": gate,
		"account.json": cmp.Or(agents.Account, `{"root_cause": "hours were ignored"}`),
		"plan.json":    fmt.Sprintf(`{"goal": %q, "slices": [%s]}`, goal, slice),
		"split.json":   fmt.Sprintf(`{"goal": %q, "slices": [%s, %s]}`, goal, slice, strings.Replace(slice, "Read", "Add up", 1)),
	})
	end := w.Loopgate(args...)
	if faults, err := os.ReadFile(filepath.Join(w.Home, "faults")); err == nil {
		log, _ := os.ReadFile(filepath.Join(w.Home, "agent.log"))
		t.Fatalf("the case is unsound: %s%.1000s", faults, log)
	}
	return w, end
}

func putBack(e e2e.Ending) []string {
	var files []string
	for line := range strings.Lines(e.Stdout) {
		var turn state.TurnEnded
		if json.Unmarshal([]byte(line), &turn) == nil {
			files = append(files, turn.PutBack...)
		}
	}
	return files
}

func (w world) expectCleanCheckout(t *testing.T) {
	t.Helper()
	if status := w.Git("status", "--short", "--branch"); status != "## main" {
		t.Errorf("the user's checkout changed:\n%s", status)
	}
}
