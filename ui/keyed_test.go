package ui_test

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"loopgate/internal/terminal"
	"loopgate/internal/testenv"
	"loopgate/state"
	"loopgate/ui"
)

//go:embed testdata/agent.sh
var winding string

const (
	// fixer makes check.sh pass in one round, and approves of that.
	fixer = "#!/bin/sh\ncat >/dev/null\necho round $LOOPGATE_ROUND >fixed\necho '{\"approved\":true}'\n"
	// staller says so and then works for ever.
	staller = "#!/bin/sh\ncat >/dev/null\necho thinking hard $LOOPGATE_TURN\nexec sleep 600\n"
)

var gated = []string{"run", "--gate", "sh check.sh", "make the check pass"}

func TestEveryDecisionByKey(t *testing.T) {
	t.Parallel()
	u := newUser(t, winding, "[[check]]\nname = 'lint'\nrun = 'echo old fault; exit 1'\n[limits]\nrounds = 3\n", nil)
	u.start(small, "run", "count quantities")

	u.decide("a", "Baseline", "old fault")
	u.decide(enter, "Whole units only?", "sh has no fractions", "购物车")
	u.see("The plan", "two at 3 cost 6")
	u.press("/", "none cost", enter, "e", " at all", enter)
	u.decide("a", "The plan", "none cost 0 at all")
	u.decide("B", "Contradiction", "echo $1")
	u.decide("a", "The gate", "✗ RED", "✗ counts quantities")
	u.decide("r", "Dependency", "calculator", "put back")
	u.decide("E", "Escape hatch", "split", "downgrade", "guide", "switch", "retry", "stop")
	u.decide("a", "Limit", "3 rounds")
	u.see("New limit")
	u.press("9", enter)
	u.decide("E", "Escape hatch")
	u.decide(enter, "Going back", "the comment is noise")

	u.see("Verdict", "✓ GREEN", "cart.sh", "▲")
	u.press(".")
	u.see("name the arguments", "o overrule")
	u.press("o")
	u.see("overruled")
	u.press("c", "say why", enter, "S", enter)
	u.decide("a", "Verdict", "round 6")

	u.see("✓ PASS", "Summary", "Next")
	u.press("q")
	u.exits(0)
	if written := u.Written(); strings.Contains(written, "\x1b]0;owned") || strings.Contains(written, "\xff") {
		t.Error("the agent's control sequences reached the terminal")
	}
	if branch := u.Git("log", "--branches=loopgate", "-1", "--format=%s"); branch != "Count quantities" {
		t.Errorf("the branch ends in %q", branch)
	}
}

func TestTheEditorsChangeIsVerifiedAndDelivered(t *testing.T) {
	t.Parallel()
	u := newUser(t, fixer, "", nil)
	testenv.Write(t, u.Bin, map[string]string{"nano": "#!/bin/sh\necho \"by hand $1 $2\" >>\"$3\"\n"})
	u.Vars = append(u.Vars, "EDITOR=nano --quiet")
	u.start(small, gated...)
	u.see("Verdict", "round 1", armed)
	u.press("e")
	u.decide("a", "Verdict", "by hand --quiet +1")
	u.see("Summary")
	u.press("q")
	u.exits(0)
	branch := u.Git("for-each-ref", "--format=%(refname)", "refs/heads/loopgate")
	if got := u.Git("show", branch+":fixed"); got != "round 1\nby hand --quiet +1" {
		t.Errorf("the branch has %q", got)
	}
}

func TestAFieldGoesToTheEditorAndBack(t *testing.T) {
	t.Parallel()
	u := newUser(t, staller, "", nil)
	testenv.Write(t, u.Bin, map[string]string{"nano": "#!/bin/sh\necho ' the cents' >>\"$2\"\n"})
	u.Vars = append(u.Vars, "EDITOR=nano")
	u.start(small, gated...)
	u.see("thinking hard 1")
	u.press("n", "mind", "\x0f")
	u.see("▸ mind the cents")
	u.press("\x03")
	u.exits(130)
}

func TestSteeringATurn(t *testing.T) {
	t.Parallel()
	u := newUser(t, staller, "", nil)
	u.start(small, gated...)
	u.see("thinking hard 1", "AGENT")
	u.press("n", "mind the cents", enter)
	u.see("1 note for the next turn")
	u.press("i", enter)
	u.see("‖ PAUSED", "cut short")
	u.press("p")
	u.see("thinking hard 2")
	u.press("q")
	u.see("An agent is working")
	u.press("q")
	u.exits(130)
	u.see("loopgate resume")
}

func TestTheTerminalIsGivenBack(t *testing.T) {
	for name, end := range map[string]func(*user){
		"ctrl+c":  func(u *user) { u.press("\x03") },
		"SIGINT":  func(u *user) { u.Must(u.Cmd.Process.Signal(os.Interrupt)) },
		"SIGTERM": func(u *user) { u.Must(u.Cmd.Process.Signal(syscall.SIGTERM)) },
		"SIGHUP":  func(u *user) { u.Must(u.Cmd.Process.Signal(syscall.SIGHUP)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, staller, "", nil)
			u.start(small, gated...)
			u.see("thinking hard")
			raw, err := term.GetState(u.PTY.Fd())
			u.Must(err)
			end(u)
			u.exits(130)
			written := u.Written()
			for set, reset := range map[string]string{ansi.SetModeMouseButtonEvent: ansi.ResetModeMouseButtonEvent, ansi.HideCursor: ansi.ShowCursor} {
				if strings.LastIndex(written, reset) < strings.LastIndex(written, set) {
					t.Errorf("%q is still in force", set)
				}
			}
			if now, err := term.GetState(u.PTY.Fd()); err == nil && *now == *raw {
				t.Error("the terminal is still raw")
			}
		})
	}
}

func TestSuspendAndGoOn(t *testing.T) {
	t.Parallel()
	u := newUser(t, fixer, "", nil)
	u.exec(small, "sh", "-mc", `"$0" "$@"; echo suspended; read -r line; fg`, testenv.Binary(t), "run", "--gate", "sh check.sh", "pass")
	u.see("Verdict", armed)
	u.press("\x1a")
	u.see("suspended")
	if u.AltScreen() {
		t.Error("the alternate screen is still up")
	}
	u.press(enter)
	u.decide("a", "Verdict")
	u.see("✓ PASS")
}

func TestMouseResizeAndAHugeLine(t *testing.T) {
	t.Parallel()
	u := newUser(t, "#!/bin/sh\ncat >/dev/null\nhead -c 9000000 /dev/zero | tr '\\0' x | tee fixed\necho\necho the end\nexec sleep 600\n", "", nil)
	u.start(small, gated...)
	u.see("the end", "following")
	u.press("\x1b[<64;20;10M")
	u.see("scrolled")
	u.press("\x1b[<0;55;3M")
	u.see("┏ 4 Implement", "Turns")
	u.press("G", " ")
	u.see("Turn 1 · maker", "xxxxxxxx")
	u.Must(u.Resize(120, 30))
	u.Must(u.Until(func(screen string) bool {
		rows := strings.Split(screen, "\n")
		return len(rows) == 30 && !strings.ContainsFunc(strings.Join(edges(rows[1:29], 120), ""), func(r rune) bool { return !strings.ContainsRune("╮│╯┓┃┛▐", r) })
	}))
}

// edges returns the last cell of each row, or "?" for a row that is not of the width.
func edges(rows []string, width int) (last []string) {
	for _, row := range rows {
		if ansi.StringWidth(row) != width {
			row = "?"
		}
		last = append(last, ansi.TruncateLeft(row, ansi.StringWidth(row)-1, ""))
	}
	return last
}

func TestSettingsAndTheBell(t *testing.T) {
	t.Parallel()
	u := newUser(t, fixer, "[ui]\nascii = true\nmouse = false\ntheme = 'mine'\n[ui.keys]\napprove = 'Y'\n", nil)
	testenv.Write(t, filepath.Join(u.Home, "config"), map[string]string{"loopgate/themes/mine.toml": "[colors]\nwarn = '#010203'\n"})
	u.Vars = append(u.Vars, "XDG_CONFIG_HOME="+filepath.Join(u.Home, "config"))
	u.start(small, gated...)
	u.see("+ * Verdict", "Y  approve", armed)
	written := u.Written()
	if !strings.Contains(written, "38;2;1;2;3") || strings.Contains(written, ansi.SetModeMouseButtonEvent) || !strings.Contains(ansi.Strip(written), "\a") {
		t.Errorf("want the theme's colour, no mouse, and a bell in %q", written)
	}
	u.press("Y")
	u.see("+ PASS")
}

func TestHomeStartsARunAndOpensIt(t *testing.T) {
	t.Parallel()
	u := newUser(t, winding, "", nil)
	u.start(terminal.Look{Width: 100, Height: 30, Light: true})
	u.see("New goal", "No runs")
	u.press("数一数 the quantities", enter)
	u.see("Whole units only?", "数一数 the quantities")
	u.press("q")
	_, err := u.Exit()
	u.Must(err)

	u.start(small)
	u.see("1 run", "数一数 the quantities")
	u.press("\t", enter)
	u.decide(enter, "Whole units only?")
	u.see("The plan")
}

// crashing is a session that panics, either in the runner or in the screen's own work.
type crashing struct{ where string }

func (c crashing) Drive(ctx context.Context, watch state.Watcher) error {
	for _, event := range []state.Event{&state.Started{Request: "crash"}, &state.Prepared{Tree: "a"}} {
		watch.Event(state.Entry{At: time.Now(), Event: event})
	}
	if c.where == "runner" {
		panic("broken invariant")
	}
	<-ctx.Done()
	return ctx.Err()
}

func (crashing) Send(state.Command) error { panic("broken invariant") }
func (crashing) Dir() string              { return "" }

func (crashing) Changes(context.Context, string, string) ([]state.FileChange, error) { return nil, nil }
func (crashing) ReadFile(context.Context, string, string) ([]byte, error)            { return nil, nil }

func TestAPanicGivesTheTerminalBack(t *testing.T) {
	if where := os.Getenv("CRASH_IN"); where != "" {
		t.Fatal(ui.Run(t.Context(), crashing{where}, ui.Options{}))
	}
	t.Parallel()
	self, err := os.Executable()
	for _, where := range []string{"runner", "screen"} {
		u := newUser(t, "", "", nil)
		u.Must(err)
		u.Vars = append(u.Vars, "CRASH_IN="+where)
		u.exec(small, self, "-test.run=^"+t.Name()+"$")
		if where == "screen" {
			u.see("crash", "pause")
			u.press("p")
		}
		u.exits(1)
		if !strings.Contains(u.Written(), "broken invariant") {
			t.Errorf("the panic in the %s is not reported:\n%s", where, u.Screen())
		}
	}
}
