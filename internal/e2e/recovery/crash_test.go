// Package recovery holds whole runs that are killed, run out of disk, have their journal damaged, or come from the first release.
package recovery

import (
	"bytes"
	"crypto/rand"
	"flag"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
)

var (
	kills    = flag.Int("kills", 20, "how many runs TestAKillAtAnyInstantLosesNothing kills")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of their instants")
)

// crashAgent acts on what it finds, not on a count, so a turn that is taken again does the same.
// Its run has hidden cases, a red round, a rejection and two slices, and each turn leaves a daemon.
const crashAgent = `#!/bin/sh
cat > /dev/null
setsid sleep 600 > /dev/null 2>&1 < /dev/null &
put() { echo "$2" > "$HOME/put.$$" && mv "$HOME/put.$$" "$1"; }
n=$LOOPGATE_SLICE
case $LOOPGATE_STAGE-$LOOPGATE_ROUND in
frame-*) echo '{"goal":"g","slices":[{"title":"One","criteria":["c"]},{"title":"Two","criteria":["c"]}]}' ;;
gate-*)
	put test/$n.sh "if grep -q good value$n; then echo 'ok 1 - case $n'; else echo 'not ok 1 - case $n'; exit 1; fi"
	put test/$n-more.sh "grep -q good value$n"
	echo "{\"command\":\"sh test/$n.sh\",\"cases\":[{\"criterion\":1,\"name\":\"case $n\"}],\"hidden_files\":[\"test/$n-more.sh\"],\"hidden_command\":\"sh test/$n-more.sh\"}" ;;
implement-1) put value$n bad ;;
implement-2) put value$n good ;;
implement-*) put value$n 'good and tidy' ;;
verify-*) grep -q tidy value$n && echo '{"approved":true}' || echo '{"approved":false,"findings":[{"priority":"P1","text":"untidy"}]}' ;;
esac
echo "$LOOPGATE_STAGE $n $LOOPGATE_ROUND" >> "$HOME/finished"
`

const crashConfig = "[agents.mine]\ncommand = [\"./agent.sh\"]\n[[check]]\nrun = \"sh test/old.sh\"\n"

// crashWorld is a repository for one run, whose processes all carry a mark.
type crashWorld struct {
	*e2e.User
	mark string
}

func newCrashWorld(t *testing.T) crashWorld {
	w := crashWorld{User: e2e.NewUser(t), mark: "CRASH_TEST=" + rand.Text()}
	w.Commit(e2e.Files{"agent.sh": crashAgent, "loopgate.toml": crashConfig, "test/old.sh": "echo 'ok 1 - old'\n", "value1": "", "value2": ""})
	w.Vars = append(w.Vars, w.mark)
	return w
}

var startArgs = []string{"run", "--yes", "--json", "goal"}

// finish resumes the run, or starts it if the kill came before its journal, and returns its result.
func (w crashWorld) finish() gjson.Result {
	end := w.Loopgate("resume", "--yes", "--json")
	if strings.Contains(end.Stdout, "has no runs") {
		end = w.Loopgate(startArgs...)
	}
	return gjson.Parse(end.LastLine())
}

func (w crashWorld) finishedTurns() int {
	log, _ := os.ReadFile(filepath.Join(w.Home, "finished"))
	return bytes.Count(log, []byte("\n"))
}

// survivors waits for the marked processes to go, and returns those that do not. It needs /proc.
func (w crashWorld) survivors() (left []string) {
	for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		left = nil
		paths, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, path := range paths {
			if environ, _ := os.ReadFile(path); bytes.Contains(environ, []byte(w.mark)) {
				command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
				left = append(left, string(command))
			}
		}
		if len(left) == 0 || time.Now().After(deadline) {
			return left
		}
	}
}

func TestAKillAtAnyInstantLosesNothing(t *testing.T) {
	t.Parallel()
	testenv.Binary(t)
	calm, began := newCrashWorld(t), time.Now()
	want := calm.finish()
	lasts, turns := time.Since(began), calm.finishedTurns()
	if want.Get("status").Str != "PASS" || turns != 13 {
		t.Fatalf("undisturbed, %d turns gave %s", turns, want.Raw)
	}
	instants := mathrand.New(mathrand.NewPCG(*killSeed, 0))
	for range *kills {
		share, wholeGroup := instants.Float64(), instants.IntN(2) == 0
		t.Run("", func(t *testing.T) {
			t.Parallel()
			w := newCrashWorld(t)
			w.killAfter(time.Duration(share*float64(lasts)), wholeGroup)
			got := w.finish()
			for _, field := range []string{"status", "tree", "rounds", "changed_files"} {
				if got.Get(field).Raw != want.Get(field).Raw {
					t.Fatalf("killed at %.3f of the run: %s differs in %s", share, field, got.Raw)
				}
			}
			// This maker gives no reply, so if it exits in the very instant of the kill, nothing shows that it had finished.
			if paid := w.finishedTurns(); paid > turns+1 {
				t.Errorf("%d turns were paid for, want %d", paid, turns)
			}
			if tip := w.Git("rev-parse", got.Get("branch").Str+"^{tree}"); tip != want.Get("tree").Str {
				t.Errorf("the branch holds %s", tip)
			}
			if left := w.survivors(); len(left) > 0 {
				t.Errorf("still running: %q", left)
			}
			if status := w.Git("status", "--porcelain") + w.Git("fsck", "--no-dangling"); status != "" {
				t.Errorf("the repository shows %s", status)
			}
		})
	}
}

func (w crashWorld) killAfter(delay time.Duration, wholeGroup bool) {
	run := w.Program(startArgs...)
	run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := run.Start(); err != nil {
		w.T.Fatal(err)
	}
	target := run.Process.Pid
	if wholeGroup {
		target = -target
	}
	defer time.AfterFunc(delay, func() { _ = syscall.Kill(target, syscall.SIGKILL) }).Stop()
	_ = run.Wait() // it is killed, or has just finished
}
