package golang

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// instrument has a plain go test print JSON events, which a test's own output cannot pass for.
// Behind make or a script, go test is only made verbose.
func instrument(cmd *runners.Command) {
	call := cmd.Call
	if !call.Is("go", "test") {
		// Only go test knows its flags by these names, so other go commands ignore them.
		cmd.Setenv("GOFLAGS", "-test.v=true -test.count=1", userFlags())
		return
	}
	given := runners.Call{Args: slices.Concat(call.Args, strings.Fields(userFlags()), call.Assignments)}
	if given.HasFlag("-c", "-list", "-n", "-h", "-help") { // no test will run
		return
	}
	var flags []string
	if !given.HasFlag("-json") {
		flags = append(flags, "-json")
	}
	if !given.HasFlag("-count", "-test.count") {
		flags = append(flags, "-count=1")
	}
	if cmd.Scratch != "" && mayCover(given.Args, filepath.Join(cmd.Dir, call.Dir)) {
		cmd.Profile = filepath.Join(cmd.Scratch, "cover.out")
		flags = append(flags, shell.Quote("-coverprofile="+cmd.Profile))
	}
	cmd.Rewrite(call.Edit(flagsFollow(call), strings.Join(flags, " ")))
}

// flagsFollow returns the argument after which flags can be added. Go wants -C and its folder first.
func flagsFollow(call runners.Call) int {
	test := call.Index("test")
	switch rest := call.Args[test+1:]; {
	case len(rest) == 0, !strings.HasPrefix(rest[0], "-C"):
		return test
	case rest[0] == "-C":
		return test + 2
	}
	return test + 1
}

// mayCover reports whether counting coverage is cheap and cannot change a result.
func mayCover(args []string, dir string) bool {
	if scan.Contains(strings.Join(args, " ")+" ", "-cover", "-bench", "-fuzz", "-race", "-exec", "-overlay", "-toolexec", "-C", ".go ") {
		return false
	}
	return !mayLackCoverTool() && !noticesCoverage(dir)
}

// mayLackCoverTool reports whether go has downloaded a toolchain that cannot cover packages with no tests.
func mayLackCoverTool() bool {
	home, _ := os.UserHomeDir()
	goPath := cmp.Or(os.Getenv("GOPATH"), filepath.Join(home, "go"))
	cache := cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(goPath, "pkg", "mod"))
	downloaded, _ := filepath.Glob(filepath.Join(cache, "golang.org", "toolchain@*go1.25*"))
	return len(downloaded) > 0
}

var errMayNotice = errors.New("a test may notice coverage")

// noticesCoverage reports whether any test counts allocations or runs its own binary.
// A tree too large to read quickly is taken to have such a test.
func noticesCoverage(dir string) bool {
	budget := 20_000
	err := filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		budget--
		if err != nil || budget < 0 {
			return errMayNotice
		}
		if entry.IsDir() && file != dir && holdsNoOwnTests(entry.Name()) {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() || !strings.HasSuffix(file, "_test.go") {
			return nil
		}
		source, err := os.ReadFile(file)
		if scan.Contains(string(source), "AllocsPer", "os.Args[0]", "os.Executable(", "testing.CoverMode") {
			return errMayNotice
		}
		return err
	})
	return err != nil
}

func holdsNoOwnTests(folder string) bool {
	return folder[0] == '.' || slices.Contains([]string{"vendor", "node_modules", "testdata"}, folder)
}

// userFlags is the user's GOFLAGS: from the environment, or else as "go env -w" saved it.
func userFlags() string {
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
