package ui_test

import (
	"maps"
	"testing"
	"time"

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
	t    testing.TB
	env  testenv.Env
	repo string
}

// newUser makes a small shell project with the given agent, further configuration and files.
func newUser(t testing.TB, agent, settings string, more map[string]string) *user {
	t.Helper()
	env := testenv.New(t)
	env.Vars = append(env.Vars, "TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8")
	files := map[string]string{
		"agent.sh": agent, "loopgate.toml": configuration + settings,
		"cart.sh": "# The cart.\ntotal() {\n\techo $1\n}\n", "check.sh": "test -f fixed\n",
	}
	maps.Copy(files, more)
	return &user{t: t, env: env, repo: env.Repo(t, files)}
}

func (u *user) start(look terminal.Look, args ...string) { u.exec(look, testenv.Binary(u.t), args...) }

func (u *user) exec(look terminal.Look, program string, args ...string) {
	u.t.Helper()
	started, err := terminal.Start(u.env.Command(u.repo, program, args...), look)
	u.must(err)
	u.Terminal = started
	u.t.Cleanup(started.Close)
}

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) see(texts ...string) {
	u.t.Helper()
	u.must(u.Await(texts...))
}

func (u *user) press(keys ...string) {
	for _, key := range keys {
		time.Sleep(pace)
		u.Type(key)
	}
}

// decide waits for a decision that shows the texts, and answers it with a key.
func (u *user) decide(key string, texts ...string) {
	u.t.Helper()
	u.see(append(texts, "● YOU", armed, "recommended")...)
	u.press(key)
}

func (u *user) exits(want int) {
	u.t.Helper()
	status, err := u.Exit()
	u.must(err)
	if status != want || u.AltScreen() {
		u.t.Fatalf("exit status %d, want %d; alternate screen %v; showing:\n%s", status, want, u.AltScreen(), u.Screen())
	}
}

var small = terminal.Look{Width: 80, Height: 24}
