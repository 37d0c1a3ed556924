package digest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/internal/testenv"
	"loopgate/state"
)

func TestInstrumentRewritesOnlyPlainCalls(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("NODE_OPTIONS", "")
	for command, want := range map[string]string{
		"go test ./...":                       "go test -json -count=1 '-coverprofile=SCRATCH/cover.out' ./...",
		"cd 'my app' && X=1 go test -cover .": "cd 'my app' && X=1 go test -json -count=1 -cover .",
		"go test -C api -count=3 -race":       "go test -C api -json -count=3 -race",
		"go test -c":                          "",
		"go test ./... | grep -c ok":          "",
		"go test ./... > out.txt":             "",
		"go vet ./... && go test ./...":       "",
		"cargo test -q -- --exact a":          "cargo test --no-fail-fast -- --exact a",
		"python3 -m unittest discover -s t":   "python3 -m unittest discover -v -s t",
		"uv run python -m unittest -q t":      "uv run python -m unittest -v t",
		"node --test 'a b.js' 2>&1":           "node --test-reporter=tap --test 'a b.js' 2>&1",
		"node --test --test-reporter=dot":     "",
		"make test":                           "",
		"go test 'unclosed":                   "",
		"":                                    "",
	} {
		if want == "" {
			want = command
		}
		scratch := t.TempDir()
		if got := strings.ReplaceAll(Instrument(command, t.TempDir(), scratch).Command, scratch, "SCRATCH"); got != want {
			t.Errorf("Instrument(%q) = %q, want %q", command, got, want)
		}
	}
}

func TestInstrumentLeavesCoverageAloneWhereTestsWouldNotice(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a_test.go"), []byte("testing.AllocsPerRun(1, f)"), 0o600); err != nil {
		t.Fatal(err)
	}
	if run := Instrument("go test", dir, t.TempDir()); run.Profile != "" {
		t.Errorf("got %q", run.Command)
	}
}

func TestInstrumentKeepsTheUsersSettings(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "env")
	if err := os.WriteFile(saved, []byte("GOFLAGS=-tags=slow\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOENV", saved)
	t.Setenv("GOFLAGS", "")
	t.Setenv("PYTEST_ADDOPTS", "--strict-markers")
	t.Setenv("NODE_OPTIONS", "--no-warnings")
	env := strings.Join(Instrument("make test", t.TempDir(), t.TempDir()).Env, "\n")
	for _, want := range []string{"-tags=slow", "--strict-markers", "--no-warnings"} {
		if !strings.Contains(env, want) {
			t.Errorf("%s is lost from\n%s", want, env)
		}
	}
}

// Each project in testdata/projects has a test that passes and prints a forged
// result, one that fails, and one that is skipped.
func TestInstrumentNamesTestsWithRealTools(t *testing.T) {
	goNames := [2]string{"shop > TestCart > empty", "shop > TestCart > tax"}
	plain := [2]string{"cart > is empty", "cart > adds tax"}
	in := func(file string) [2]string { return [2]string{file + " > " + plain[0], file + " > " + plain[1]} }
	for _, c := range []struct {
		project, tool, command string
		names                  [2]string
	}{
		{"go", "go", "go test ./...", goNames},
		{"go", "make", "make test", goNames},
		{"node", "node", "node --test cart.test.js", plain},
		{"node", "npm", "npm test", plain},
		{"node", "mocha", "mocha -R dot cart.mocha.js", plain},
		{"node", "jest", "npm run -s jest || true", in("cart.jest.js")},
		{"node", "vitest", "sh -c 'vitest run --globals cart.spec'", in("cart.spec.js")},
		{"node", "playwright", "playwright test -c e2e", in("e2e/cart.test.js")},
		{"python", "pytest", "pytest -q -ra", [2]string{"test_cart.py > Cart > test_empty", "test_cart.py > Cart > test_tax"}},
		{"python", "python3", "python3 -m unittest", [2]string{"test_cart > Cart > test_empty", "test_cart > Cart > test_tax"}},
		{"rust", "cargo", "cargo test -q", [2]string{"cart > tests > empty", "cart > tests > tax"}},
	} {
		t.Run(c.tool, func(t *testing.T) {
			t.Parallel()
			got := runOnce(t, project(t, c.project, c.tool), c.command)
			i := slices.IndexFunc(got.Failures, func(f state.Failure) bool { return f.Name == c.names[1] })
			if got.Outcome != state.Failed || !slices.Equal(got.Passed, c.names[:1]) || len(got.Skipped) != 1 || i < 0 {
				t.Fatalf("got %+v, want %q passed and %q failed", got, c.names[0], c.names[1])
			}
			if f := got.Failures[i]; f.Line == 0 || !strings.Contains(f.Text, "41") || !strings.Contains(f.Text, "50") {
				t.Errorf("the failure lacks its place or values: %+v", f)
			}
		})
	}
}

func TestInstrumentSeesARunnerThatIsMadeToExit(t *testing.T) {
	for tool, command := range map[string]string{"mocha": "mocha quit.js", "jest": "jest --testMatch '**/quit.js'", "pytest": "pytest -q quit.py"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			if got := runOnce(t, project(t, "quit", tool), command); got.Outcome != state.Failed || !got.CutShort {
				t.Errorf("got %+v, want failed and cut short", got)
			}
		})
	}
}

func TestOnlyFreshJUnitReportsAreRead(t *testing.T) {
	dir := project(t, "maven", "sh")
	got := runOnce(t, dir, "touch target/surefire-reports/TEST-cart.xml; touch -t 202001010000 target/surefire-reports/TEST-old.xml; exit 1")
	want := state.Failure{Name: "shop > CartTest > tax", Test: true, File: "CartTest.java", Line: 9, Text: "java.lang.AssertionError: expected:<50> but was:<41>"}
	if !slices.Equal(got.Passed, []string{"shop > CartTest > empty"}) || !slices.Equal(got.Failures, []state.Failure{want}) || len(got.Skipped) != 1 {
		t.Errorf("got %+v", got)
	}
}

// project unpacks a sample beside the Node packages that tool was installed with, if any.
func project(t *testing.T, name, tool string) string {
	t.Helper()
	program, err := exec.LookPath(tool)
	if err != nil {
		testenv.Missing(t, tool+" is not on PATH")
	}
	archive, err := txtar.ParseFile(filepath.Join("testdata", "projects", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "my 项目")
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	program, _ = filepath.EvalSymlinks(program)
	if before, _, found := strings.Cut(program, "/node_modules/"); found {
		if err := os.Symlink(before+"/node_modules", filepath.Join(dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func runOnce(t *testing.T, dir, command string) state.Digest {
	t.Helper()
	scratch := filepath.Join(t.TempDir(), "scratch pad")
	if err := os.Mkdir(scratch, 0o700); err != nil {
		t.Fatal(err)
	}
	suite := NewSuite(command, dir, scratch, dryRun(t))
	run, err := suite.Instrument()
	if err != nil {
		t.Fatal(err)
	}
	reader, exit := execute(t, dir, run)
	if _, err := os.Stat(run.Profile); run.Profile != "" && err != nil {
		t.Errorf("no cover profile: %v", err)
	}
	suite.Add(run, reader, exit)
	return suite.Digest()
}

func execute(t *testing.T, dir string, run Instrumented) (reader *Reader, exit int) {
	t.Helper()
	reader = New(dir)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", run.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, reader, reader
	cmd.Env = slices.Concat(os.Environ(), run.Env, []string{"CI=1", "NO_COLOR=1", "npm_config_update_notifier=false"})
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return reader, cmd.ProcessState.ExitCode()
}
