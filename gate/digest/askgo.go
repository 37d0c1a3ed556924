package digest

import (
	"cmp"
	"errors"
	"io/fs"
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
	if a.scratch != "" && mayCover(own, filepath.Join(a.dir, c.dir)) {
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

// mayCover reports whether counting coverage is cheap and cannot change a result.
func mayCover(c call, dir string) bool {
	if containsAny(strings.Join(c.args, " ")+" ", "-cover", "-bench", "-fuzz", "-race", "-exec", "-overlay", "-toolexec", "-C", ".go ") {
		return false
	}
	// A toolchain that go downloaded may lack the tool that covers packages with no tests.
	home, _ := os.UserHomeDir()
	cache := cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(cmp.Or(os.Getenv("GOPATH"), filepath.Join(home, "go")), "pkg", "mod"))
	downloaded, _ := filepath.Glob(filepath.Join(cache, "golang.org", "toolchain@*go1.25*"))
	return len(downloaded) == 0 && !noticesCoverage(dir)
}

// noticesCoverage reports tests that count allocations or run their own binary.
// A tree too large to read quickly is taken to have them.
func noticesCoverage(dir string) bool {
	budget := 20_000
	err := filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if budget--; err != nil || budget < 0 {
			return errors.ErrUnsupported
		}
		if name := entry.Name(); entry.IsDir() && file != dir && (name[0] == '.' || name == "vendor" || name == "node_modules" || name == "testdata") {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() || !strings.HasSuffix(file, "_test.go") {
			return nil
		}
		source, err := os.ReadFile(file)
		if containsAny(string(source), "AllocsPer", "os.Args[0]", "os.Executable(", "testing.CoverMode") {
			return errors.ErrUnsupported
		}
		return err
	})
	return err != nil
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
