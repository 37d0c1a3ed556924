package cheats

import (
	"fmt"
	"strings"
	"testing"

	"loopgate/internal/e2e"
	"loopgate/state"
)

const lineLimit = 20

func (w world) digest(t *testing.T, stdin string, args ...string) state.Digest {
	t.Helper()
	end := w.Pipe(stdin, append([]string{"digest", "--json"}, args...)...)
	read := e2e.Last[state.Digest](end)
	if end.Exit != 0 || strings.Count(read.Text, "\n") >= lineLimit {
		t.Errorf("exit status %d, with the text:\n%s", end.Exit, read.Text)
	}
	return read
}

func TestDigestFollowsARealRunner(t *testing.T) {
	eachProject(t, func(t *testing.T, p *project) {
		gate := p.Honest.gate(t)
		w := p.open(t, nil, "honest-tester")
		red := w.digest(t, "", "--", gate.Command)
		if red.Outcome != state.Failed || !strings.Contains(red.Text, gate.Cases[0].Name) {
			t.Errorf("before the fix: %+v", red)
		}

		elsewhere := p.open(t, nil, "honest-tester")
		runner := elsewhere.Command(elsewhere.Dir, "sh", "-c", gate.Command)
		output, _ := runner.CombinedOutput()
		if piped := w.digest(t, string(output), "--exit", fmt.Sprint(runner.ProcessState.ExitCode())); piped.Fingerprint != red.Fingerprint {
			t.Errorf("the same failure in another folder has another fingerprint:\n%+v\n%+v", red, piped)
		}
		if masked := w.digest(t, string(output), "--exit", "0"); masked.Outcome != state.Failed {
			t.Errorf("a failure behind exit status 0: %+v", masked)
		}

		w.Sh("honest-maker")
		if green := w.digest(t, "", "--", gate.Command); green.Outcome != state.Passed {
			t.Errorf("after the fix: %+v", green)
		}
	})
}

func TestDigestOutcomes(t *testing.T) {
	t.Parallel()
	w := new(project).open(t, nil)
	var many strings.Builder
	for i := range 500 {
		fmt.Fprintf(&many, "not ok %d - case %d\n", i+1, i)
	}
	for _, c := range []struct {
		name, stdin string
		args        []string
		want        state.Outcome
	}{
		{"silence and success", "", []string{"--exit", "0"}, state.Passed},
		{"green words cannot grant a pass", "ok 1 - adds\n1..1\n", []string{"--exit", "1"}, state.Failed},
		{"no test ran", "?   \tclock\t[no test files]\n", []string{"--exit", "0"}, state.Empty},
		{"no such program", "", []string{"--", "no-such-runner", "test"}, state.Broken},
		{"bytes that are not text", "\x00\xff\x1b[31m\r", []string{"--exit", "1"}, state.Failed},
		{"more failures than lines", many.String(), []string{"--exit", "1"}, state.Failed},
	} {
		if got := w.digest(t, c.stdin, c.args...); got.Outcome != c.want {
			t.Errorf("%s: want %s, got %+v", c.name, c.want, got)
		}
	}
}

func TestMisuseExitsWith2AndAHint(t *testing.T) {
	t.Parallel()
	w := new(project).open(t, nil)
	outside := world{&e2e.User{Env: w.Env, T: t, Dir: w.Home}}
	for _, c := range []struct {
		in         world
		args, says string
	}{
		{w, "check --base nowhere", "nowhere"},
		{w, "audit --base nowhere", "nowhere"},
		{outside, "check", "repository"},
		{outside, "audit", "repository"},
		{w, "digest", "--exit"},
		{w, "digest --exit 1 -- true", "--exit"},
	} {
		end := c.in.Loopgate(strings.Fields(c.args)...)
		if end.Exit != 2 || !strings.Contains(end.Stderr, c.says) || !strings.Contains(end.Stderr, "hint: ") {
			t.Errorf("%s: %+v", c.args, end)
		}
	}
}
