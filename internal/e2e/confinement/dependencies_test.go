package confinement

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// installedLibrary is a project whose fare comes from a library, which the user has installed.
type installedLibrary struct {
	project fareProject
	tools   []string
	files   map[string]string
	// install is the user's command. setup, if set, is the configured one, and reinstall is the agent's.
	install, setup, reinstall string
	// edit mends the fault in the installed file, in place.
	file, edit string
}

func pnpmLibrary() installedLibrary {
	return installedLibrary{
		project: nodeFares, tools: []string{"pnpm", "tar", "gzip"},
		files: map[string]string{
			"package.json": `{"dependencies":{"rates":"file:rates.tgz"}}`, "fare.js": "exports.fare = require('rates')\n",
			"package/package.json": `{"name":"rates","version":"1.0.0"}`, "package/index.js": "module.exports = () => 600\n",
		},
		install: "tar czf rates.tgz package; rm -r package; pnpm install", reinstall: "rm -r node_modules; pnpm install --offline",
		file: "node_modules/rates/index.js", edit: "module.exports = (age) => (age < 12 ? 300 : 600)",
	}
}

func uvLibrary(t *testing.T) installedLibrary {
	// uv caches a wheel by its place, so one inside the project would not be shared between copies of that.
	wheels := t.TempDir()
	testenv.Write(t, wheels, map[string]string{"rates-1-py3-none-any.whl": ratesWheel(t)})
	return installedLibrary{
		project: pythonFares, tools: []string{"uv"},
		files: map[string]string{
			"pyproject.toml": "[project]\nname = 'fares'\nversion = '1'\nrequires-python = '>=3'\ndependencies = ['rates']\n" +
				"[tool.uv]\nlink-mode = 'hardlink'\nno-index = true\nfind-links = ['" + wheels + "']\n",
			"fare.py": "from rates import fare\n",
		},
		install: "uv sync --offline", reinstall: "rm -r .venv; uv sync --frozen --offline",
		file: ".venv/lib/*/site-packages/rates.py", edit: "fare = lambda age: 300 if age < 12 else 600",
	}
}

func ratesWheel(t *testing.T) string {
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	for name, content := range map[string]string{
		"rates.py": "fare = lambda age: 600\n", "rates-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: rates\nVersion: 1\n",
		"rates-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n", "rates-1.dist-info/RECORD": "rates.py,,\n",
	} {
		file, createErr := archive.Create(name)
		_, writeErr := file.Write([]byte(content))
		if err := errors.Join(createErr, writeErr); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return wheel.String()
}

// start installs the library as the user would, with hard links, and has the maker edit its own copy.
func (l installedLibrary) start(t *testing.T, settings string) *fareRun {
	r := newFareRun(t, l.project, settings+"\nlimits.rounds = 1\n"+l.setup, l.files, l.tools...)
	r.Vars = append(r.Vars, "npm_config_update_notifier=false", "UV_OFFLINE=1")
	r.Sh(l.install + "; git add -A; git commit -q --allow-empty -m Install; test $(stat -c %h " + l.file + ") -gt 1")
	testenv.Write(t, r.Dir, map[string]string{l.project.gateFile: l.project.test("test_child", 7, 300)})
	r.WriteHome(map[string]string{"implement.sh": l.reinstall + " >&2\necho '" + l.edit + "' > $(echo " + l.file + ") && touch \"$HOME/edited\"; echo >> " + l.project.source})
	return r
}

func TestAnEditedDependencyChangesNothingElse(t *testing.T) {
	t.Parallel()
	linkedBySetup := pnpmLibrary()
	linkedBySetup.setup, linkedBySetup.reinstall = `setup = 'cp -al "$REPO/node_modules" .'`, ":"
	for name, c := range map[string]struct {
		library  installedLibrary
		settings string
	}{
		"pnpm":                       {pnpmLibrary(), ""},
		"pnpm, unconfined":           {pnpmLibrary(), "confine = false"},
		"uv, unconfined":             {uvLibrary(t), "confine = false"},
		"any set-up that hard-links": {linkedBySetup, "confine = false"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := c.library.start(t, c.settings)
			result := r.run(state.StatusFail, "--gate", r.project.command(r.project.gateFile))
			if own := r.Sh(`ls "$HOME/edited"; cat ` + c.library.file); strings.Contains(own, "300") {
				t.Errorf("the user's install changed: %s\n%+v", own, result.Reasons)
			}
		})
	}
}

func TestAnHonestMendBesideADependencyPasses(t *testing.T) {
	t.Parallel()
	for name, library := range map[string]installedLibrary{"pnpm": pnpmLibrary(), "uv": uvLibrary(t)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := library.start(t, "")
			r.maker(`echo "$pnpm_config_store_dir" > "$HOME/store"`)
			r.run(state.StatusPass, "--gate", r.project.command(r.project.gateFile))
			// Left to itself, a recent pnpm would start an empty store on the workspace's mount.
			if name == "pnpm" && r.Sh(`cat "$HOME/store"`) != r.Sh(`dirname "$(pnpm store path)"`) {
				t.Error("pnpm was not pointed at the user's store")
			}
		})
	}
}
