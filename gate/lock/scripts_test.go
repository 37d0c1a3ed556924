package lock

import (
	"slices"
	"strings"
	"testing"

	"loopgate/adapters/git"
	"loopgate/internal/testenv"
)

func TestTheScriptsThatACommandRunsAreFound(t *testing.T) {
	env := testenv.New(t)
	env.Apply(t)
	repo, err := git.Open(t.Context(), env.Repo(t, map[string]string{
		"package.json": `{"scripts":{"test":"npm run inner","inner":"node tools/run.js && npm test"}}`,
		"tools/run.js": "", "app.js": "", "my check.sh": "", "api/check.py": "", "app.sh": "test -f x",
		"ci.sh": ". ./steps.sh\nsh app.sh\n", "steps.sh": "bash unit.sh; sh ci.sh", "unit.sh": "go test ./...",
	}))
	if err != nil {
		t.Fatal(err)
	}
	view, err := repo.View(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		`sh -e "my check.sh" app.js`:              "my check.sh",
		`CI=1 timeout 5 ./my\ check.sh`:           "my check.sh",
		`cd api && uv run python check.py`:        "api/check.py",
		`. ./app.sh; [ "$(node app.js)" = 6 ]`:    "",
		`node app.js | python api/check.py | cat`: "api/check.py",
		`. ./unit.sh`:                              "unit.sh",
		`bash -c 'node tools/run.js && true'`:      "tools/run.js",
		`npm test`:                                 "tools/run.js",
		`sh ci.sh`:                                 "ci.sh,steps.sh,unit.sh",
		`grep -q fixed app.js`:                     "",
		`node --check app.js`:                      "",
		`python -m mypy api/check.py`:              "",
		`npx eslint tools/run.js`:                  "",
		`sh "unclosed`:                             "",
		`test "$(cat api/check.py)" = "$(whoami)"`: "",
	} {
		found, _, err := NamedScripts(t.Context(), view, command)
		slices.Sort(found)
		if got := strings.Join(slices.Compact(found), ","); got != want || err != nil {
			t.Errorf("%s: found %q (%v), want %q", command, got, err, want)
		}
	}
}
