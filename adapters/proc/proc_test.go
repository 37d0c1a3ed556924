package proc_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"loopgate/adapters/proc"
)

// TestMain lets the test binary play a daemon, and a supervisor that is killed.
func TestMain(m *testing.M) {
	switch os.Getenv("PROC_TEST_ROLE") {
	case "daemon":
		_, _ = syscall.Setsid()
		_ = os.WriteFile("pid", []byte(strconv.Itoa(os.Getpid())), 0o600)
		time.Sleep(5 * time.Minute)
	case "supervisor":
		_, _ = proc.Run(context.Background(), proc.Spec{Argv: sh(`trap "" TERM; sleep 300 & read -r _; echo $$ $!; wait`), Stdin: os.Stdin, Stdout: os.Stdout})
	default:
		os.Exit(m.Run())
	}
}

func sh(script string) []string { return []string{"sh", "-c", script} }

type writerFunc func(data []byte)

func (w writerFunc) Write(data []byte) (int, error) {
	w(data)
	return len(data), nil
}

func alive(pid string) bool {
	status, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
		status = stat[strings.LastIndex(string(stat), ") ")+2:]
	}
	return len(status) > 0 && status[0] != 'Z'
}

func TestExit(t *testing.T) {
	for script, want := range map[string]proc.Exit{"true": {}, "exit 3": {Code: 3}, "kill -9 $$": {Code: 137}} {
		// The input is more than a pipe holds, and nothing reads it.
		got, err := proc.Run(t.Context(), proc.Spec{Argv: sh(script), Stdin: strings.NewReader(strings.Repeat("x", 1<<21))})
		if got != want || err != nil {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}

func TestCannotStart(t *testing.T) {
	for _, spec := range []proc.Spec{{}, {Argv: []string{"no-such-program"}, Stdout: io.Discard}, {Argv: sh("true"), Dir: "/no/such/dir"}} {
		if _, err := proc.Run(t.Context(), spec); err == nil {
			t.Errorf("%+v started", spec)
		}
	}
}

func TestSurroundings(t *testing.T) {
	var out strings.Builder
	dir := t.TempDir()
	_, err := proc.Run(t.Context(), proc.Spec{
		Argv: sh(`cat; echo "$ADDED" >&2; echo "$PWD"; (: </dev/tty) 2>/dev/null || echo no terminal >&2`),
		Dir:  dir, Env: []string{"ADDED=added"}, Stdin: strings.NewReader("input\n"), Stdout: &out, Stderr: &out,
	})
	if want := "input\nadded\n" + dir + "\nno terminal\n"; out.String() != want || err != nil {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestNothingSurvives(t *testing.T) {
	const daemon = `PROC_TEST_ROLE=daemon "$SELF"`
	const report = "\nuntil [ -s pid ]; do :; done; cat pid\n"
	for name, test := range map[string]struct {
		script string
		cancel bool
	}{
		"a job that holds the pipe":         {script: `sleep 300 & echo $!`},
		"a job with no environment":         {script: `env -i sleep 300 & echo $!`},
		"an orphan in another session":      {script: `(` + daemon + ` &)` + report},
		"another session, no environment":   {script: `env -i ` + daemon + ` &` + report + `wait`, cancel: true},
		"a child that ignores being warned": {script: `trap "" TERM; sleep 300 & echo $!; wait`, cancel: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			self, _ := os.Executable()
			var pid string
			_, err := proc.Run(ctx, proc.Spec{Argv: sh(test.script), Dir: t.TempDir(), Env: []string{"SELF=" + self}, Stdout: writerFunc(func(data []byte) {
				if pid = strings.TrimSpace(string(data)); test.cancel {
					cancel()
				}
			})})
			if errors.Is(err, context.Canceled) != test.cancel || pid == "" || alive(pid) {
				t.Errorf("process %q, alive: %v, error: %v", pid, alive(pid), err)
			}
		})
	}
}

func TestOneRunLeavesAnotherAlone(t *testing.T) {
	input, feed := io.Pipe()
	exit, err := proc.Run(t.Context(), proc.Spec{Argv: sh("echo ready; read -r _"), Stdin: input, Stdout: writerFunc(func([]byte) {
		_, _ = proc.Run(t.Context(), proc.Spec{Argv: sh("sleep 300 &")})
		_, _ = io.WriteString(feed, "go on\n")
		_ = feed.Close()
	})})
	if exit.Code != 0 || err != nil {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestTimeout(t *testing.T) {
	exit, err := proc.Run(t.Context(), proc.Spec{Argv: []string{"sleep", "300"}, Timeout: 20 * time.Millisecond})
	if exit != (proc.Exit{Code: 143, TimedOut: true}) || err != nil {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestSlowReaderLosesNothing(t *testing.T) {
	dir := t.TempDir()
	var got strings.Builder
	_, err := proc.Run(t.Context(), proc.Spec{
		Argv: sh(`sleep 300 & echo $!; until [ -e reading ]; do :; done; echo last words`), Dir: dir,
		Stdout: writerFunc(func(data []byte) {
			if got.Len() == 0 {
				// Stay in the first write until the child has ended and its job has been killed.
				_ = os.WriteFile(dir+"/reading", nil, 0o600)
				eventuallyGone(t, strings.TrimSpace(string(data)))
			}
			got.Write(data)
		}),
	})
	if !strings.HasSuffix(got.String(), "\nlast words\n") || err != nil {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

func TestChildrenDieWithUs(t *testing.T) {
	t.Parallel()
	supervisor := exec.Command(os.Args[0])
	supervisor.Env, supervisor.Stdin = append(os.Environ(), "PROC_TEST_ROLE=supervisor"), strings.NewReader("\n")
	stdout, _ := supervisor.StdoutPipe()
	if err := supervisor.Start(); err != nil {
		t.Fatal(err)
	}
	pids, err := bufio.NewReader(stdout).ReadString('\n')
	_ = supervisor.Process.Kill()
	_ = supervisor.Wait()
	if err != nil {
		t.Fatal(err)
	}
	for pid := range strings.FieldsSeq(pids) {
		eventuallyGone(t, pid)
	}
}

func eventuallyGone(t *testing.T, pid string) {
	deadline := time.Now().Add(30 * time.Second)
	for poll := time.Tick(10 * time.Millisecond); alive(pid); <-poll {
		if time.Now().After(deadline) {
			t.Errorf("process %s is still running", pid)
			return
		}
	}
}

// BenchmarkRun shows the overhead against os/exec.
func BenchmarkRun(b *testing.B) {
	b.Run("proc", func(b *testing.B) {
		for b.Loop() {
			_, _ = proc.Run(b.Context(), proc.Spec{Argv: []string{"true"}, Stdout: io.Discard})
		}
	})
	b.Run("exec", func(b *testing.B) {
		for b.Loop() {
			_, _ = exec.Command("true").Output()
		}
	})
}
