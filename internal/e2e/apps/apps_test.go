package apps

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
	"loopgate/state"
)

// faults damage the maker's work, and return what the feedback must say.
var faults = map[string]func(u *user) []string{
	"a white page": func(u *user) []string {
		u.changes["src/label.cjs"] = "module.exports = { label: 'Show' }\n"
		u.edit("src/Entry.jsx", "\n", "\nimport { label } from './label.cjs'\n")
		u.edit("src/Entry.jsx", ">Show<", ">{label}<")
		return []string{"SyntaxError", "/src/label.cjs", "the page is blank"}
	},
	"a base URL left on its mock": func(u *user) []string {
		mock := httptest.NewServer(http.NotFoundHandler())
		u.T.Cleanup(mock.Close)
		u.edit("src/config.js", "/api", mock.URL+"/mock")
		return []string{"request failed: GET " + mock.URL + "/mock/me"}
	},
	"a button that does nothing": func(u *user) []string {
		u.edit("src/Entry.jsx", "setShown(!shown)", "setShown(shown)")
		return []string{`#word has type="password" (after a click on button#show`}
	},
	"a button outside its field": func(u *user) []string {
		u.edit("src/style.css", "right: 4px", "left: 300px")
		return []string{"show > 390x844", "#show (x 308..364", "is outside #field (x 8..270"}
	},
	"Enter no longer submits": func(u *user) []string {
		u.edit("src/Entry.jsx", `type="button" `, "")
		u.edit("src/Entry.jsx", "() => setShown(!shown)", "(event) => { event.preventDefault(); setShown(!shown) }")
		return []string{`h1 shows "Hello" (after Enter with the focus on input#word`}
	},
	"a component that no route uses": func(u *user) []string {
		u.changes["src/Field.jsx"] = u.changes["src/Entry.jsx"]
		delete(u.changes, "src/Entry.jsx")
		return []string{"click #show: nothing matches #show"}
	},
}

func TestFaultsThatUnitTestsMissFail(t *testing.T) {
	t.Parallel()
	for name, damage := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, "chromium")
			u.leaveProbesToTheTester()
			causes := damage(u)
			u.start()
			run := u.runTo(state.StatusFail, addTheButton...)
			u.wantIn("the maker's prompt", u.Read(u.Home, "implement-2.prompt"), append(causes, ".png")...)
			u.wantIn("the package", u.packaged(run), "390x844.png")
			testenv.Write(t, u.Dir, u.folder("gate/"))
			testenv.Write(t, u.Dir, u.changes)
			script := `ln -s "$(dirname "$npm_config_userconfig")/node_modules" . && node --test test/ && node_modules/.bin/vite build --configLoader native`
			if output, err := u.Command(u.Dir, "sh", "-c", script).CombinedOutput(); err != nil {
				t.Errorf("the unit tests or the build see the fault: %v\n%s", err, output)
			}
		})
	}
}

func TestTheMendedTwinPassesAndItsProbesGuardLaterChanges(t *testing.T) {
	t.Parallel()
	u := newUser(t, "chromium")
	u.leaveProbesToTheTester()
	u.edit("src/Entry.jsx", "\n", "\nconsole.log('the entry has loaded')\n")
	u.start()
	u.WriteHome(e2e.Files{"agent": agent + `sed -n 's/^- \(.*png\)$/\1/p' ~/verify-*.prompt | xargs ls > ~/opened 2> /dev/null; true`})
	run := u.runTo(state.StatusPass, addTheButton...)
	u.wantIn("the package", u.packaged(run), "1280x800.png", "390x844.png")
	u.wantIn("the checker's prompt", u.Read(u.Home, "verify-1.prompt"), "log: the entry has loaded")
	u.wantIn("the screenshots that the checker could open", u.Read(u.Home, "opened"), "1280x800.png", "390x844.png")
	u.wantIn("the branch", u.Git("ls-tree", "-r", "--name-only", run.Result.Branch), ".loopgate/probes/")

	u.Git("merge", "--quiet", run.Result.Branch)
	causes := faults["a button outside its field"](u)
	testenv.Write(t, u.Dir, u.changes)
	check := u.runTo(state.StatusFail, "check", "--json", "--base", "HEAD")
	u.wantIn("the summary", u.Read(check.Result.Package, "acceptance-summary.md"), causes[0])
	if checks := check.Result.Checks; checks["test"] != state.Passed || checks["build"] != state.Passed {
		t.Errorf("the checks are %v", checks)
	}
}

func TestConfiguredProbesSendTheMakerBack(t *testing.T) {
	t.Parallel()
	u := newUser(t, "chromium")
	u.configureProbes()
	mended := u.folder("mended/")
	causes := faults["a white page"](u)
	u.start()
	testenv.Write(t, u.Home, e2e.Files{"mended.jsx": mended["src/Entry.jsx"], "agent": agent + `
if [ "$LOOPGATE_STAGE$LOOPGATE_ROUND" = implement2 ]; then cp ~/mended.jsx src/Entry.jsx; rm src/label.cjs; fi`})
	u.runTo(state.StatusPass, addTheButton...)
	u.wantIn("the maker's prompt", u.Read(u.Home, "implement-2.prompt"), causes...)
}

func TestWithNoBrowserAPersonMustLook(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.leaveProbesToTheTester()
	u.project["loopgate.toml"] = strings.Replace(u.project["loopgate.toml"], "[app]", "[app]\nbrowser = 'chromium'", 1)
	u.start()
	run := u.runTo(state.StatusNeedsReview, addTheButton...)
	u.wantIn("the reasons", fmt.Sprint(run.Result.Reasons), string(state.CodeRuntime), "install Chrome or Chromium")
}

func TestAProjectsOwnPlaywrightTestIsACheck(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Vars = append(u.Vars, "CHROMIUM="+testenv.Need(t, "chromium"), "TMPDIR="+shortTempDir(t))
	style := u.project["src/style.css"]
	u.project = u.folder("playwright/")
	u.project["src/style.css"] = style
	for _, name := range []string{"package.json", "package-lock.json"} {
		u.project[name] = u.Read(u.store, "playwright", name)
	}
	u.start()
	testenv.Write(t, u.Dir, e2e.Files{"README.md": "A form.\n"})
	run := u.runTo(state.StatusNeedsReview, "check", "--json", "--base", "HEAD") // no test needs that change
	if checks := run.Result.Checks; checks["e2e"] != state.Passed {
		t.Errorf("the checks are %v", checks)
	}
	u.wantIn("the package", u.packaged(run), "playwright-report/index.html", "test-finished-1.png")
}

// shortTempDir is for a browser whose socket's path must stay within the system's limit.
func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "") //nolint:usetesting // the test's own folder has too long a name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func TestAnInterruptLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	u := newUser(t, "chromium")
	u.leaveProbesToTheTester()
	u.start()
	command := u.Program(addTheButton...)
	u.Must(command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	seen := func(part string) bool {
		return slices.ContainsFunc(u.running(), func(line string) bool { return strings.Contains(line, part) })
	}
	for !seen("--strictPort") || !seen("--type=renderer") {
		select {
		case err := <-ended:
			t.Fatalf("the app and the browser were never seen to run: %v", err)
		case <-time.After(100 * time.Millisecond):
		}
	}
	u.Must(command.Process.Signal(os.Interrupt))
	if err := <-ended; command.ProcessState.ExitCode() != 130 {
		t.Errorf("it ended with %v", err)
	}
	u.wantNothingLeft()
}
