// Package testenv gives tests a world of their own: a scratch home, a cleared
// environment and a PATH of named tools, so that none can reach a real agent or key.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// utilities are on every test's PATH, where the machine has them.
var utilities = strings.Fields(`awk basename bash cat chmod cmp cp cut date dd diff dirname echo env expr
	false find grep head id kill ln ls mkdir mkfifo mktemp mv nohup od printf ps pwd readlink rm rmdir sed seq
	setsid sleep sort stat tail tee test touch tr true uname uniq wc which xargs yes [`)

// Env is a cleared environment.
type Env struct {
	// Vars is the whole environment. Of two entries with one name, the later holds.
	Vars []string
	// Home is $HOME, and Bin the one folder on PATH.
	Home, Bin string
	// prefix goes before each command.
	prefix []string
}

// New makes an environment with sh, git, the usual utilities and the tools, each found as by Need.
func New(t testing.TB, tools ...string) Env {
	t.Helper()
	root := tempDir(t)
	env := Env{Home: filepath.Join(root, "home"), Bin: filepath.Join(root, "bin")}
	for _, dir := range [][2]string{
		{"HOME", "home"}, {"PATH", "bin"}, {"TMPDIR", "tmp"},
		{"XDG_CONFIG_HOME", "home/.config"}, {"XDG_CACHE_HOME", "home/.cache"},
		{"XDG_STATE_HOME", "home/.local/state"}, {"XDG_DATA_HOME", "home/.local/share"},
	} {
		path := filepath.Join(root, dir[1])
		must(t, os.MkdirAll(path, 0o700))
		env.Vars = append(env.Vars, dir[0]+"="+path)
	}
	env.Vars = append(env.Vars, "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1")
	Write(t, env.Home, map[string]string{".gitconfig": gitConfig})
	env.link(t, tools)
	if slices.Contains(tools, "go") {
		env.Vars = append(env.Vars, goVars(t)...)
		quietGo(t, env.Home)
	}
	return env
}

// Background maintenance would still be writing when the test's folder is removed.
const gitConfig = `[user]
	name = Test
	email = test@example.com
[init]
	defaultBranch = main
[maintenance]
	auto = false
`

func (e Env) link(t testing.TB, tools []string) {
	t.Helper()
	paths := map[string]string{}
	for _, name := range utilities {
		if path := locate(name, toolDirs); path != "" {
			paths[name] = path
		}
	}
	for _, name := range append([]string{"sh", "git"}, tools...) {
		paths[name] = Need(t, name)
	}
	for name, path := range paths {
		must(t, os.Symlink(path, filepath.Join(e.Bin, name)))
	}
}

// Command prepares a command in this environment. A bare name is one of Bin's tools.
func (e Env) Command(dir, name string, args ...string) *exec.Cmd {
	if !strings.Contains(name, "/") {
		name = filepath.Join(e.Bin, name)
	}
	argv := slices.Concat(e.prefix, []string{name}, args)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, slices.Clone(e.Vars)
	return cmd
}

// Apply makes this the environment of the test process until the test ends. The test cannot be parallel.
func (e Env) Apply(t testing.TB) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "" {
			t.Setenv(name, "") // for its clean-up, which restores the value
			must(t, os.Unsetenv(name))
		}
	}
	for _, entry := range e.Vars {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

// Repo makes a repository whose branch main has one commit of the files, and returns its path.
func (e Env) Repo(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := tempDir(t)
	Write(t, dir, files)
	e.Git(t, dir, "init", "--quiet")
	e.Git(t, dir, "add", "--all")
	e.Git(t, dir, "commit", "--quiet", "--allow-empty", "--message", "Start")
	return dir
}

// Git runs git, which must succeed, and returns its output without the last newline.
func (e Env) Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return output(t, e.Command(dir, "git", args...))
}

// Write creates the files below dir. One that begins with "#!" is executable.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		// A child forked by a parallel test would hold the file open, and running it would fail as busy.
		syscall.ForkLock.RLock()
		err := os.WriteFile(path, []byte(content), mode)
		syscall.ForkLock.RUnlock()
		must(t, err)
	}
}

// tempDir resolves links, as git and getcwd do.
func tempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, stderr.String())
	}
	return strings.TrimSuffix(string(stdout), "\n")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
