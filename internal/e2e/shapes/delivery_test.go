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
	d.T.Helper()
	if !slices.Equal(got, want) {
		d.T.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func (d delivery) wantIn(what, text string, parts ...string) {
	d.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.T.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// wantEveryTurnPlayed holds when the agent's own commands did in its workspace what the scenario expects of them.
func (d delivery) wantEveryTurnPlayed() {
	d.T.Helper()
	for _, turn := range d.Turns {
		if turn.Ended != nil && turn.Ended.Unreadable == "" && len(turn.Ended.PutBack) == 0 {
			continue
		}
		log, _ := os.ReadFile(filepath.Join(d.Dir, ".git", "loopgate", "runs", d.ID, turn.Log))
		d.T.Errorf("turn %d (%s) went wrong: %+v\n%s", turn.N, turn.Stage, turn.Ended, log)
		return
	}
}

// wantTurns takes the stages of all turns, in order.
func (d delivery) wantTurns(stages string) {
	d.T.Helper()
	var got []string
	for _, turn := range d.Turns {
		got = append(got, string(turn.Stage))
	}
	d.want("turns", got, strings.Fields(stages)...)
}

// wantProject takes the set-up, and each check as "name: command". All must have passed.
func (d delivery) wantProject(setup string, checks ...string) {
	d.T.Helper()
	var got []string
	for _, check := range d.Project.Checks {
		got = append(got, check.Name+": "+strings.ReplaceAll(check.Run, d.Dir, "CHECKOUT"))
		if outcome := d.Result.Checks[check.Name]; outcome != state.Passed {
			d.T.Errorf("check %s: %q", check.Name, outcome)
		}
	}
	d.want("set-up", []string{d.Project.Setup}, setup)
	d.want("checks", got, checks...)
}

// wantChanges takes all that the branch changes, as "M path".
func (d delivery) wantChanges(changes ...string) {
	d.T.Helper()
	diff := d.Git("diff", "--name-status", "--no-renames", d.Result.Base, d.Result.Branch)
	d.want("changes", strings.Split(strings.ReplaceAll(diff, "\t", " "), "\n"), changes...)
	if d.Result.UnrelatedChanges {
		d.T.Error("the result speaks of unrelated changes")
	}
}

// wantMutantsCaught holds only if each mutant was really built: a stale product would let it pass.
func (d delivery) wantMutantsCaught() {
	d.T.Helper()
	if s := d.Slices[0].Strength; s == nil || s.Caught == 0 || len(s.Unguarded) > 0 {
		d.T.Errorf("strength: %+v", s)
	}
}

func (d delivery) wantFile(name string, parts ...string) {
	d.T.Helper()
	d.wantIn(name, d.Git("show", d.Result.Branch+":"+name), parts...)
}

func (d delivery) wantPrompt(turn int, parts ...string) {
	d.T.Helper()
	name := fmt.Sprintf("%d-%s.prompt", turn, d.Turns[turn-1].Stage)
	prompt, err := os.ReadFile(filepath.Join(d.scenario, name))
	if err != nil {
		d.T.Fatal(err)
	}
	d.wantIn(name, string(prompt), parts...)
}

func TestGoModuleIsPushedWithWhatItNeedsAndApplied(t *testing.T) {
	t.Parallel()
	u := newUser(t, "go/untracked", "go", "gofmt")
	u.start("trunk")
	testenv.Write(t, u.Bin, map[string]string{"gh": "#!/bin/sh\n"})
	u.Sh("git init -q --bare ~/remote; git remote add origin ~/remote; git push -q origin trunk; cp -R ~/scenario/mine/. .")
	d := u.run("Show the quantity on a receipt")
	d.want("withheld", d.Result.Withheld, ".env")

	loopgate := "'" + testenv.Binary(t) + "' "
	u.Sh(loopgate + "pr --yes")
	pushed := u.Git("-C", filepath.Join(u.Home, "remote"), "diff", "--name-only", "trunk", d.Result.Branch)
	d.want("pushed", strings.Split(pushed, "\n"), "more_test.go", "quantity_test.go", "receipt.go", "testdata/小票 one.golden", "times.go")

	u.Sh(loopgate + "apply")
	d.wantIn("the checkout's tests", u.Sh("go test -v ."), "PASS: TestLineOfADozen", "PASS: TestLineStartsWithMyExperiment")
}
