package ui_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// waiter makes check.sh pass once the test lets it, talking all the while.
const waiter = `#!/bin/sh
cat >/dev/null
while [ ! -e "$HOME/go" ]; do echo "still at turn $LOOPGATE_TURN"; sleep 0.05; done
touch fixed
echo '{"approved":true}'
`

func TestADetachedTurnGoesOnAndAttachTakesItUp(t *testing.T) {
	t.Parallel()
	u := newUser(t, waiter, "", nil)
	t.Cleanup(func() { _ = u.Program("stop").Run() }) // in case the test fails halfway
	u.start(small, gated...)
	u.see("still at turn 1")
	u.press("Q")
	u.exits(0)
	u.see("loopgate attach")

	u.start(small, "attach")
	u.see("still at turn 1", "AGENT")
	u.press("q")
	u.exits(0)
	u.see("RUNNING")

	u.Must(os.WriteFile(filepath.Join(u.Home, "go"), nil, 0o600))
	u.start(small, "attach")
	u.decide("a", "Verdict", "fixed")
	u.see("PASS")
	u.press("q")
	u.exits(0)
	if !strings.Contains(u.Screen(), "1 round, 2 turns") {
		t.Errorf("the turn did not survive the detaching:\n%s", u.Screen())
	}
}

func TestBadInputLeavesTheScreenAtOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t, fixer, "", nil)
	u.start(small, "run", "--gate", "true")
	u.exits(2)
	u.see("already green", "hint: ")
}

func TestAUsageLimitCountsDown(t *testing.T) {
	t.Parallel()
	const limited = `#!/bin/sh
echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 1800))'}}'
echo '{"type":"result","is_error":true,"api_error_status":429,"terminal_reason":"api_error","result":"limit reached"}'
exit 1
`
	u := newUser(t, fixer, "[agents.claude]\npath = './limited.sh'\n", map[string]string{"limited.sh": limited})
	u.start(small, append([]string{"--agent", "claude"}, gated...)...)
	u.see("limit", "GOES ON IN 29m")
	u.press("q")
	u.exits(130)
}

func TestUnsentCommentsOutliveEveryWayOfLeaving(t *testing.T) {
	t.Parallel()
	u := newUser(t, fixer, "", nil)
	t.Cleanup(func() { _ = u.Program("stop").Run() }) // in case the test fails halfway
	u.start(small, gated...)
	u.see("Verdict", "round 1", armed)
	u.press("]", "c", "name the round", enter)
	u.see("1 comment to send")
	u.press("C", "half of a thou")
	u.see("half of a thou")
	u.press("\x03")
	u.exits(4)

	u.start(small, "resume")
	u.see("Not sent yet: 2 comments", "name the round", "half of a thou", armed)
	u.press("Q")
	u.exits(0)

	u.start(small, "attach")
	u.see("2 comments to send", armed)
	u.press("n", "mind the cents")
	u.see("mind the cents")
	u.Must(syscall.Kill(-u.Cmd.Process.Pid, syscall.SIGKILL)) // the screen and its launcher
	_, err := u.Exit()
	u.Must(err)

	u.start(small, "attach")
	u.see("Not sent yet", "mind the cents")
	u.press("n", enter, "S", enter)
	u.decide("a", "Verdict", "round 2")
	u.see("PASS")
	prompts, _ := filepath.Glob(filepath.Join(u.Dir, ".git/loopgate/runs/*/turns/003-implement.prompt.md"))
	prompt, err := os.ReadFile(prompts[0])
	u.Must(err)
	for _, words := range []string{"name the round", "half of a thou", "mind the cents"} {
		if !strings.Contains(string(prompt), words) {
			t.Errorf("the maker was not told %q", words)
		}
	}
}
