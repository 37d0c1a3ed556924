package ui_test

import (
	"maps"
	"testing"
	"time"

	"loopgate/internal/e2e"
	"loopgate/internal/terminal"
	"loopgate/internal/testenv"
)

const (
	enter = "\r"
	esc   = "\x1b"
	// armed is in a decision's border once it takes keys.
	armed = " enter "
	// pace is a person's time between two keys. The screen takes faster ones for a paste.
	pace = 60 * time.Millisecond
)

const configuration = `
[roles]
default = "mine"
[agents.mine]
command = ["./agent.sh"]
`

// user is a person at a terminal, in a repository of their own.
type user struct {
	*terminal.Terminal
	*e2e.User
}

// newUser makes a small shell project with the given agent, further configuration and files.
func newUser(t testing.TB, agent, settings string, more map[string]string) *user {
	t.Helper()
	u := &user{User: e2e.NewUser(t)}
	u.Vars = append(u.Vars, "TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8")
	files := map[string]string{
		"agent.sh": agent, "loopgate.toml": configuration + settings,
		"cart.sh": "# The cart.\ntotal() {\n\techo $1\n}\n", "check.sh": "test -f fixed\n",
	}
	maps.Copy(files, more)
	u.Commit(files)
	return u
}

func (u *user) start(look terminal.Look, args ...string) { u.exec(look, testenv.Binary(u.T), args...) }

func (u *user) exec(look terminal.Look, program string, args ...string) {
	u.T.Helper()
	started, err := terminal.Start(u.Command(u.Dir, program, args...), look)
	u.Must(err)
	u.Terminal = started
	u.T.Cleanup(started.Close)
}

func (u *user) see(texts ...string) {
	u.T.Helper()
	u.Must(u.Await(texts...))
}

func (u *user) press(keys ...string) {
	for _, key := range keys {
		time.Sleep(pace)
		u.Type(key)
	}
}

// decide waits for a decision that shows the texts, and answers it with a key.
func (u *user) decide(key string, texts ...string) {
	u.T.Helper()
	u.see(append(texts, "● YOU", armed, "recommended")...)
	u.press(key)
}

func (u *user) exits(want int) {
	u.T.Helper()
	status, err := u.Exit()
	u.Must(err)
	if status != want || u.AltScreen() {
		u.T.Fatalf("exit status %d, want %d; alternate screen %v; showing:\n%s", status, want, u.AltScreen(), u.Screen())
	}
}

var small = terminal.Look{Width: 80, Height: 24}
