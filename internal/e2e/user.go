// Package e2e drives the real loopgate program as a user would. The suites below it each bring their own projects and agents.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loopgate/internal/testenv"
)

// Files gives the content of files by their paths.
type Files = map[string]string

// User is a developer with a scratch home, a PATH of named tools and one repository.
type User struct {
	testenv.Env
	T testing.TB
	// Dir is the checkout, in which commands run.
	Dir string
}

// NewUser returns a user who has the tools, and no repository yet.
func NewUser(t testing.TB, tools ...string) *User {
	t.Helper()
	return &User{Env: testenv.New(t, tools...), T: t}
}

// Commit makes the user's repository, with one commit of the files on the branch main.
func (u *User) Commit(files Files) {
	u.T.Helper()
	u.Dir = u.Repo(u.T, files)
}

// Setenv sets a variable for the user's later commands.
func (u *User) Setenv(name, value string) { u.Vars = append(u.Vars, name+"="+value) }

// WriteHome creates files in the user's home. One that begins with "#!" is executable.
func (u *User) WriteHome(files Files) {
	u.T.Helper()
	testenv.Write(u.T, u.Home, files)
}

// Configure writes the user's own configuration.
func (u *User) Configure(config string) {
	u.T.Helper()
	u.WriteHome(Files{".config/loopgate/config.toml": config})
}

// UseAgent gives every role to a script, as the agent "scripted", and adds the further configuration.
func (u *User) UseAgent(script, config string) {
	u.T.Helper()
	u.WriteHome(Files{"agent": script})
	u.Configure(fmt.Sprintf("roles.default = 'scripted'\nagents.scripted.command = [%q]\n%s", filepath.Join(u.Home, "agent"), config))
}

// Must ends the test on an error.
func (u *User) Must(err error) {
	u.T.Helper()
	if err != nil {
		u.T.Fatal(err)
	}
}

// Read returns the content of a file, which must exist.
func (u *User) Read(path ...string) string {
	u.T.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	u.Must(err)
	return string(content)
}

// Git runs git in the checkout. It must succeed.
func (u *User) Git(args ...string) string {
	u.T.Helper()
	return u.Env.Git(u.T, u.Dir, append([]string{"-c", "core.quotePath=false"}, args...)...)
}

// Sh runs a script in the checkout, and returns its trimmed output. It must succeed.
func (u *User) Sh(script string) string {
	u.T.Helper()
	output, err := u.Command(u.Dir, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		u.T.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Program prepares a loopgate command in the checkout, for a test that must start it itself.
func (u *User) Program(args ...string) *exec.Cmd {
	u.T.Helper()
	return u.Command(u.Dir, testenv.Binary(u.T), args...)
}

// Loopgate runs a command to its end. It may fail, but not panic.
func (u *User) Loopgate(args ...string) Ending {
	u.T.Helper()
	return u.Pipe("", args...)
}

// Pipe is Loopgate with something on stdin.
func (u *User) Pipe(stdin string, args ...string) Ending {
	u.T.Helper()
	var stdout, stderr strings.Builder
	command := u.Program(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		u.T.Fatal(err)
	}
	if strings.Contains(stderr.String(), "\ngoroutine ") {
		u.T.Fatalf("%s panicked:\n%s", args, &stderr)
	}
	return Ending{Exit: command.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String(), t: u.T}
}
