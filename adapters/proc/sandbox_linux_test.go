package proc_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"loopgate/adapters/proc"
	"loopgate/adapters/sandbox"
	"loopgate/internal/testenv"
)

func needSandbox(t *testing.T) {
	t.Helper()
	if err := sandbox.Available(); err != nil {
		testenv.Missing(t, err.Error())
	}
}

// The tests of this file are run again as each kind of user, since root takes another way into the sandbox.
func TestConfinedAsEachUser(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, user := range testenv.Users {
		env := testenv.New(t).As(t, user)
		if out, err := env.Command("/", self, "-test.v", "-test.run=^TestSandbox").CombinedOutput(); err != nil {
			t.Errorf("as %s: %v\n%s", user, err, out)
		} else if bytes.Contains(out, []byte("--- SKIP")) {
			testenv.Missing(t, string(out))
		}
	}
}

func TestSandboxRules(t *testing.T) {
	needSandbox(t)
	testenv.New(t).Apply(t)
	root := t.TempDir()
	testenv.Write(t, root, map[string]string{
		"a b/file": "kept", "a b/records/file": "secret", "a b/cache/file": "", "all/other/file": "secret", "all/own/file": "", "scratch/file": "old",
	})
	in := func(name string) string { return filepath.Join(root, name) }
	rules := sandbox.Rules{}.With(sandbox.ReadOnly, in("a b"), in("missing")).With(sandbox.Hidden, in("a b/records"), in("all")).
		With(sandbox.Writable, in("all/own"), in("a b/cache")).Discarding(in("scratch"), in("a b"))
	for script, works := range map[string]bool{
		`echo x > file && echo x > "$R/new" && echo x > "$R/a b/cache/file"`:                       true,
		`grep -q kept "$R/a b/file"`:                                                               true,
		`grep -q old "$R/scratch/file" && echo new > "$R/scratch/file" && mkdir "$R/scratch/made"`: true,
		`[ "$(id -u)" = "$WANT_UID" ]`:                                                             true,
		`[ "$WANT_UID" = 0 ] || grep -q '^CapPrm:.0*$' /proc/self/status`:                          true,
		`echo x > "$R/a b/file"`:                                                                   false,
		`rm "$R/a b/file"`:                                                                         false,
		`mv "$R/a b" "$R/moved"`:                                                                   false,
		`ln "$R/a b/file" linked`:                                                                  false,
		`cat "$R/a b/records/file"`:                                                                false,
		`echo x > "$R/a b/records/new"`:                                                            false,
		`cat ../other/file`:                                                                        false,
		`cat "/proc/$PPID/root$R/all/other/file"`:                                                  false,
		`echo x >&3`: false,
	} {
		var out bytes.Buffer
		exit, err := proc.Run(t.Context(), proc.Spec{
			Argv: sh(script), Dir: in("all/own"), Env: []string{"R=" + root, "WANT_UID=" + strconv.Itoa(os.Geteuid())},
			Sandbox: rules, Stdout: &out, Stderr: &out,
		})
		if err != nil || (exit.Code == 0) != works {
			t.Errorf("%s: %+v, %v\n%s", script, exit, err, &out)
		}
	}
	for name, want := range map[string]string{"a b/file": "kept", "scratch/file": "old", "all/own/file": "x\n", "a b/cache/file": "x\n"} {
		if got, _ := os.ReadFile(in(name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestSandboxKeepsHowAChildEnds(t *testing.T) {
	needSandbox(t)
	for script, want := range map[string]proc.Exit{"true": {}, "exit 3": {Code: 3}, "kill -9 $$": {Code: 137}} {
		if got, err := proc.Run(t.Context(), proc.Spec{Argv: sh(script), Sandbox: sandbox.Rules{}}); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"no-interpreter": "#!/no/such/program\n", "plain": "text"})
	for _, spec := range []proc.Spec{
		{Argv: []string{"no-such-program"}}, {Argv: []string{"./no-interpreter"}, Dir: dir}, {Argv: []string{"./plain"}, Dir: dir},
		{Argv: sh("true"), Dir: filepath.Join(dir, "missing")},
	} {
		spec.Sandbox = sandbox.Rules{}
		_, err := proc.Run(t.Context(), spec)
		if _, blamesSandbox := errors.AsType[*sandbox.Error](err); err == nil || blamesSandbox {
			t.Errorf("%q started, or the sandbox got the blame: %v", spec.Argv, err)
		}
	}
}

func TestSandboxLeavesNothingRunningAndKeepsTheDeathSignal(t *testing.T) {
	needSandbox(t)
	self, _ := os.Executable()
	var out bytes.Buffer
	_, err := proc.Run(t.Context(), proc.Spec{
		Argv: sh(`setsid env -i "$(command -v sleep)" 300 & echo $!; exec "$SELF"`), Env: []string{"SELF=" + self, "PROC_TEST_ROLE=death-signal"},
		Sandbox: sandbox.Rules{}, Stdout: &out,
	})
	daemon, signal, _ := strings.Cut(strings.TrimSpace(out.String()), "\n")
	if err != nil || signal != "terminated" || alive(daemon) {
		t.Errorf("%v; the daemon %s must be gone, and the signal is %q", err, daemon, signal)
	}
}

// The signal belongs to the first thread, on which only init is sure to run.
func init() {
	if os.Getenv("PROC_TEST_ROLE") == "death-signal" {
		signal := new(int32)
		_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_GET_PDEATHSIG, uintptr(unsafe.Pointer(signal)), 0)
		fmt.Println(syscall.Signal(*signal))
		os.Exit(0)
	}
}

func BenchmarkStart(b *testing.B) {
	for name, rules := range map[string]sandbox.Rules{"bare": nil, "confined": sandbox.Rules{}.With(sandbox.ReadOnly, b.TempDir()).With(sandbox.Hidden, b.TempDir())} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := proc.Run(b.Context(), proc.Spec{Argv: []string{"true"}, Sandbox: rules}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
