package digest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loopgate/state"
)

// Asked is a command prepared so that its runner names every test.
type Asked struct {
	Command string
	// Env holds NAME=value pairs to add to the command's environment. Each
	// includes the value that this process has.
	Env []string
	// Profile is where go test will write a cover profile, or "".
	Profile string

	dir, scratch string
	jvm          bool      // Maven or Gradle may leave JUnit XML in dir
	since        time.Time // older reports are not this command's
}

// Ask prepares a shell command that will run in dir, so that its runner names
// every test, passing ones too, and where it can be told so goes on past a
// failure. Reports go to scratch, an empty private folder outside the
// workspace, which the command must be able to read and write.
// What passes and what fails stays the same.
func Ask(command, dir, scratch string) Asked {
	a := Asked{Command: command, dir: dir, scratch: scratch, since: time.Now().Truncate(time.Second)}
	a.jvm = containsAny(command, "mvn", "gradle") || hasAny(dir, "pom.xml", "build.gradle", "build.gradle.kts")
	nodeOptions := a.preload()
	c, plain := plainCall(command)
	switch {
	case plain && c.is("go", "test"):
		a.askGo(c)
	case plain && c.is("cargo", "test"):
		a.Command = askCargo(c)
	case plain && c.index("unittest") > 0 && c.args[c.index("unittest")-1] == "-m":
		a.Command = askUnittest(c)
	case plain && isNodeTest(c.resolve(dir)):
		a.Command, nodeOptions = askNode(c, nodeOptions)
	}
	if !plain || !c.is("go", "test") {
		// Only go test knows its flags by these names, so other go commands ignore them.
		a.setenv("GOFLAGS", "-test.v=true -test.count=1", goFlags())
	}
	a.setenv("PYTEST_ADDOPTS", os.Getenv("PYTEST_ADDOPTS"), "--maxfail=0 -rfEp -o verbosity_test_cases=1")
	a.setenv("NODE_OPTIONS", os.Getenv("NODE_OPTIONS"), nodeOptions)
	return a
}

func (a *Asked) setenv(name string, values ...string) {
	if value := strings.TrimSpace(strings.Join(values, " ")); value != "" {
		a.Env = append(a.Env, name+"="+value)
	}
}

// Finish is r.Finish, with the report files that were asked for.
func (a Asked) Finish(r *Reader, exit int) state.Digest {
	a.readReports(r, exit)
	return r.judge(exit)
}

func (a Asked) readReports(r *Reader, exit int) {
	r.close()
	if a.scratch != "" {
		r.readNodeReports(a.scratch)
	}
	if a.jvm {
		r.readJUnitReports(a.dir, a.since, exit)
	}
}

func hasAny(dir string, files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		_, err := os.Stat(filepath.Join(dir, file))
		return err == nil
	})
}

// askCargo has every target run and every test listed.
func askCargo(c call) string {
	if c.hasFlag("--no-fail-fast") {
		return c.edit(0, "", "-q", "--quiet")
	}
	return c.edit(c.index("test"), "--no-fail-fast", "-q", "--quiet")
}

func askUnittest(c call) string {
	after := c.index("unittest")
	if c.index("discover") == after+1 {
		after++
	}
	return c.edit(after, "-v", "-q", "--quiet")
}
