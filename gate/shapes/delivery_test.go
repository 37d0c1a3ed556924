package shapes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// delivery is a run that passed.
type delivery struct {
	*user
	*state.Run
}

func (d delivery) want(what string, got []string, want ...string) {
	d.t.Helper()
	if !slices.Equal(got, want) {
		d.t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func (d delivery) wantIn(what, text string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// wantEveryTurnPlayed holds when the agent's own commands did in its workspace what the scenario expects of them.
func (d delivery) wantEveryTurnPlayed() {
	d.t.Helper()
	for _, turn := range d.Turns {
		if turn.Ended != nil && turn.Ended.Unreadable == "" && len(turn.Ended.PutBack) == 0 {
			continue
		}
		log, _ := os.ReadFile(filepath.Join(d.checkout, ".git", "loopgate", "runs", d.ID, turn.Log))
		d.t.Errorf("turn %d (%s) went wrong: %+v\n%s", turn.N, turn.Stage, turn.Ended, log)
		return
	}
}

// wantTurns takes the stages of all turns, in order.
func (d delivery) wantTurns(stages string) {
	d.t.Helper()
	var got []string
	for _, turn := range d.Turns {
		got = append(got, string(turn.Stage))
	}
	d.want("turns", got, strings.Fields(stages)...)
}

// wantProject takes the set-up, and each check as "name: command". All must have passed.
func (d delivery) wantProject(setup string, checks ...string) {
	d.t.Helper()
	var got []string
	for _, check := range d.Project.Checks {
		got = append(got, check.Name+": "+strings.ReplaceAll(check.Run, d.checkout, "CHECKOUT"))
		if outcome := d.Result.Checks[check.Name]; outcome != state.Passed {
			d.t.Errorf("check %s: %q", check.Name, outcome)
		}
	}
	d.want("set-up", []string{d.Project.Setup}, setup)
	d.want("checks", got, checks...)
}

// wantChanges takes all that the branch changes, as "M path".
func (d delivery) wantChanges(changes ...string) {
	d.t.Helper()
	diff := d.git("diff", "--name-status", "--no-renames", d.Result.Base, d.Result.Branch)
	d.want("changes", strings.Split(strings.ReplaceAll(diff, "\t", " "), "\n"), changes...)
	if d.Result.UnrelatedChanges {
		d.t.Error("the result speaks of unrelated changes")
	}
}

// wantMutantsCaught holds only if each mutant was really built: a stale product would let it pass.
func (d delivery) wantMutantsCaught() {
	d.t.Helper()
	if s := d.Slices[0].Strength; s == nil || s.Caught == 0 || len(s.Unguarded) > 0 {
		d.t.Errorf("strength: %+v", s)
	}
}

func (d delivery) wantFile(name string, parts ...string) {
	d.t.Helper()
	d.wantIn(name, d.git("show", d.Result.Branch+":"+name), parts...)
}

func (d delivery) wantPrompt(turn int, parts ...string) {
	d.t.Helper()
	name := fmt.Sprintf("%d-%s.prompt", turn, d.Turns[turn-1].Stage)
	prompt, err := os.ReadFile(filepath.Join(d.scenario, name))
	if err != nil {
		d.t.Fatal(err)
	}
	d.wantIn(name, string(prompt), parts...)
}

func TestGoModuleIsPushedWithWhatItNeedsAndApplied(t *testing.T) {
	t.Parallel()
	u := newUser(t, "go/untracked", "go", "gofmt")
	u.start("trunk")
	testenv.Write(t, u.Bin, map[string]string{"gh": "#!/bin/sh\n"})
	u.sh("git init -q --bare ~/remote; git remote add origin ~/remote; git push -q origin trunk; cp -R ~/scenario/mine/. .")
	d := u.run("Show the quantity on a receipt")
	d.want("withheld", d.Result.Withheld, ".env")

	loopgate := "'" + testenv.Binary(t) + "' "
	u.sh(loopgate + "pr --yes")
	pushed := u.git("-C", filepath.Join(u.Home, "remote"), "diff", "--name-only", "trunk", d.Result.Branch)
	d.want("pushed", strings.Split(pushed, "\n"), "more_test.go", "quantity_test.go", "receipt.go", "testdata/小票 one.golden", "times.go")

	u.sh(loopgate + "apply")
	d.wantIn("the checkout's tests", u.sh("go test -v ."), "PASS: TestLineOfADozen", "PASS: TestLineStartsWithMyExperiment")
}
