package shapes

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loopgate/internal/testenv"
)

// store returns the path of something that .ci/install prepares.
func store(t *testing.T, variable, what string) string {
	t.Helper()
	path := os.Getenv(variable)
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(t, "$"+variable+" does not name "+what+"; .ci/offline provides it")
	}
	return path
}

// ask puts a question to a tool in the outer environment, where a version manager's shim still works.
func ask(t *testing.T, tool string, args ...string) string {
	t.Helper()
	answer, err := exec.Command(testenv.Need(t, tool), args...).Output()
	if err != nil {
		testenv.Missing(t, fmt.Sprintf("%s %s: %v", tool, strings.Join(args, " "), err))
	}
	return strings.TrimSpace(string(answer))
}

func (u *user) link(name, program string) {
	u.T.Helper()
	if err := os.Symlink(program, filepath.Join(u.Bin, name)); err != nil {
		u.T.Fatal(err)
	}
}

// vitestUser installs packages from an offline store.
func vitestUser(t *testing.T, scenario string, tools ...string) *user {
	t.Helper()
	u := newUser(t, scenario, append(tools, "node", "npm")...)
	u.Setenv("npm_config_userconfig", store(t, "LOOPGATE_TEST_NPMRC", "the settings of an offline npm cache and pnpm store"))
	return u
}

// pythonUser installs packages from a folder of wheels.
func pythonUser(t *testing.T, scenario string, tools ...string) *user {
	t.Helper()
	wheels := store(t, "LOOPGATE_TEST_WHEELS", "a folder with wheels of pytest and setuptools")
	u := newUser(t, scenario, tools...)
	u.link("python3", ask(t, "python3", "-c", "import sys; print(sys.executable)"))
	u.Setenv("PIP_NO_INDEX", "1")
	u.Setenv("PIP_FIND_LINKS", wheels)
	testenv.Write(t, u.Home, map[string]string{
		".config/uv/uv.toml": fmt.Sprintf("offline = true\nno-index = true\nfind-links = [%q]\n", wheels),
	})
	return u
}

// activate does what a virtual environment's activate script does.
func (u *user) activate(venv string) {
	u.Setenv("VIRTUAL_ENV", venv)
	u.Setenv("PATH", filepath.Join(venv, "bin")+":"+u.Bin)
}

var linker = []string{"cc", "as", "ld"}

func rustUser(t *testing.T, scenario string) *user {
	t.Helper()
	u := newUser(t, scenario, linker...)
	toolchain := ask(t, "rustc", "--print", "sysroot")
	for _, tool := range []string{"cargo", "rustc", "rustdoc"} {
		u.link(tool, filepath.Join(toolchain, "bin", tool))
	}
	u.Setenv("CARGO_NET_OFFLINE", "true")
	return u
}
