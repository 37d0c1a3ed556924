package digest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// askGo has a plain go test print events, which a test's own output cannot pass for.
func (a *Asked) askGo(c call) {
	own := call{args: slices.Concat(c.args, strings.Fields(goFlags()), c.assigned)}
	if own.hasFlag("-c", "-list", "-n", "-h", "-help") {
		return
	}
	var flags []string
	if !own.hasFlag("-json") {
		flags = append(flags, "-json")
	}
	if !own.hasFlag("-count", "-test.count") {
		flags = append(flags, "-count=1")
	}
	if a.scratch != "" && !containsAny(strings.Join(own.args, " "), "-cover", "-bench", "-fuzz", "-race", "-exec", "-overlay", "-toolexec", ".go ") &&
		!strings.HasSuffix(c.args[len(c.args)-1], ".go") {
		a.Profile = filepath.Join(a.scratch, "cover.out")
		flags = append(flags, quote("-coverprofile="+a.Profile))
	}
	after := c.index("test")
	if after+1 < len(c.args) && strings.HasPrefix(c.args[after+1], "-C") { // which must come first
		if after++; c.args[after] == "-C" {
			after++
		}
	}
	a.Command = c.edit(after, strings.Join(flags, " "))
}

// goFlags is the user's GOFLAGS: from the environment, or else as "go env -w" saved it.
func goFlags() string {
	if flags := os.Getenv("GOFLAGS"); flags != "" {
		return flags
	}
	file := os.Getenv("GOENV")
	if file == "" {
		config, _ := os.UserConfigDir()
		file = filepath.Join(config, "go", "env")
	}
	saved, _ := os.ReadFile(file) // with no file, nothing is saved
	for setting := range strings.Lines(string(saved)) {
		if flags, found := strings.CutPrefix(setting, "GOFLAGS="); found {
			return strings.TrimSpace(flags)
		}
	}
	return ""
}
