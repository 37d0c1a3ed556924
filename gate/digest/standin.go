package digest

import (
	"bytes"
	_ "embed" // for the scripts
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	//go:embed standin.sh
	standInScript string
	//go:embed goexec.sh
	goExecScript string
	//go:embed loopgate_rest.py
	pytestPlugin string
)

// stoodInFor lists the programs that may be a test runner.
var stoodInFor = strings.Fields("go cargo pytest py.test python python3 uv poetry node")

// passedOverLine is what a stand-in prints when it hides a runner's failure from its caller.
const passedOverLine = "loopgate: going on past a failure, to reach the rest"

// crasher is a test that took its runner down.
type crasher struct {
	runner string
	// pkg is a Go package. With no test, several ran at once, and they must run one at a time to tell which.
	pkg, test string
}

// askRest has the command go on where it stopped before, and leave the crashers out.
func (a *Asked) askRest(crashers []crasher) error {
	var inGo, inCargo, inPytest strings.Builder
	for _, c := range crashers {
		switch c.runner {
		case goRunner:
			inGo.WriteString(c.pkg + " " + goPattern(c.test) + "\n")
		case cargoRunner:
			inCargo.WriteString(c.test + "\n")
		default:
			inPytest.WriteString(c.test + "\n")
		}
	}
	files := map[string]string{
		"goexec.sh": goExecScript, "go-crashers": inGo.String(), "cargo-crashers": inCargo.String(),
		"python/loopgate_rest.py": pytestPlugin, "python/crashers": inPytest.String(),
		"trap-exit": "", // for the preload script
	}
	for _, program := range stoodInFor {
		files["bin/"+program] = standInScript
	}
	for name, content := range files {
		file := filepath.Join(a.scratch, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o700)); err != nil {
			return err
		}
	}
	a.Command = "PATH=" + quote(filepath.Join(a.scratch, "bin")) + `:"$PATH"` + "\n" + a.Command
	if a.jvm {
		a.setenv("MAVEN_OPTS", os.Getenv("MAVEN_OPTS"), "-Dmaven.test.failure.ignore=true")
	}
	return nil
}

// goPattern matches one Go test or subtest and no other.
func goPattern(test string) string {
	if test == "" {
		return ""
	}
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
}

// passedOver counts the failures that stand-ins hid, whether or not the output shows them.
func (a Asked) passedOver() int {
	listed, _ := os.ReadFile(filepath.Join(a.scratch, "passed-over")) // with no file, there were none
	return bytes.Count(listed, []byte("\n"))
}
