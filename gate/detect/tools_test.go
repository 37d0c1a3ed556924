package detect_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopgate/gate/detect"
	"loopgate/internal/testenv"
)

// rustup keeps its tool chains in the real home.
var rustupHome = cmp.Or(os.Getenv("RUSTUP_HOME"), os.Getenv("HOME")+"/.rustup")

// clone returns a workspace for a checkout.
func clone(t *testing.T, env testenv.Env, checkout string) string {
	t.Helper()
	workspace := filepath.Join(t.TempDir(), "my 库")
	env.Git(t, checkout, "clone", "--quiet", ".", workspace)
	return workspace
}

// inWorkspace runs a command as a check would be run.
func inWorkspace(env testenv.Env, workspace, checkout, dir, command string) (string, error) {
	cmd := env.Command(filepath.Join(workspace, dir), "sh", "-c", command)
	cmd.Env = slices.Concat(os.Environ(), []string{"CI=1"}, detect.Environment(workspace, checkout))
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Each project's tests want 42 from its file `code`.
var healthy = map[string]struct {
	tools []string
	code  string
	files files
}{
	"go.work": {[]string{"go"}, "a/a.go", files{
		"go.work": "go 1.21\nuse ./a\nuse ./b\n", "a/go.mod": "module a\ngo 1.21\n", "b/go.mod": "module b\ngo 1.21\n",
		"a/a.go": "package a\nconst N = 42\n", "b/main.go": "package main\nfunc main() {}\n",
		"a/a_test.go": "package a\nimport \"testing\"\nfunc TestN(t *testing.T) { if N != 42 { t.Fail() } }\n",
	}},
	"npm workspace":  {[]string{"node", "npm"}, "p/b/n.js", workspaceFiles("package.json", `{"workspaces":["p/*"]}`, "*")},
	"pnpm workspace": {[]string{"node", "pnpm"}, "p/b/n.js", workspaceFiles("pnpm-workspace.yaml", "packages: ['p/*']", "workspace:*")},
	"unittest in a src layout": {[]string{"python3"}, "src/a/__init__.py", files{
		"pyproject.toml": "[project]\nname = 'a'\n", "src/a/__init__.py": "N = 42\n",
		"tests/test_a.py": "import a, unittest\nclass T(unittest.TestCase):\n    def test_n(self): self.assertEqual(a.N, 42)\n",
	}},
	"uv": {[]string{"python3", "uv"}, "a.py", files{
		"pyproject.toml": "[project]\nname = 'a'\nversion = '1'\n[tool.uv]\noffline = true\n", "a.py": "N = 42\n",
		"test_a.py": "import a, unittest\nclass T(unittest.TestCase):\n    def test_n(self): self.assertEqual(a.N, 42)\n",
	}},
	"a library with doctests and no lock file": {[]string{"cargo", "rustc", "rustdoc", "cc", "ld"}, "src/lib.rs", files{
		"Cargo.toml": "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n",
		"src/lib.rs": "/// ```\n/// assert_eq!(a::N, 6 * 7);\n/// ```\npub const N: u8 = 42;\n",
	}},
	"make": {[]string{"make"}, "n.txt", files{"n.txt": "42\n", "Makefile": "test:\n\tgrep -q 42 n.txt\n"}},
}

func workspaceFiles(name, content, version string) files {
	tree := files{
		"package.json":     "{}",
		"p/a/package.json": `{"name":"a","version":"1.0.0","dependencies":{"b":"` + version + `"},"scripts":{"test":"node --test"}}`,
		"p/a/a.test.js":    "require('node:assert').equal(require('b'), 42)\n",
		"p/b/package.json": `{"name":"b","version":"1.0.0","main":"n.js","scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}`,
		"p/b/n.js":         "module.exports = 42\n",
	}
	tree[name] = content
	return tree
}

func TestHealthyProjectsPassAndBrokenOnesFail(t *testing.T) {
	for name, c := range healthy {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t, c.tools...)
			env.Vars = append(env.Vars, "RUSTUP_HOME="+rustupHome)
			env.Apply(t)
			checkout := env.Repo(t, c.files)
			workspace, project := clone(t, env, checkout), projectOf(t, checkout)
			testenv.Write(t, workspace, files{".git/info/exclude": strings.Join(detect.Caches(viewOf(t, checkout)), "\n")})
			if out, err := inWorkspace(env, workspace, checkout, "", project.Setup); err != nil {
				t.Fatalf("%s: %v\n%s", project.Setup, err, out)
			}
			for _, check := range project.Checks {
				if out, err := inWorkspace(env, workspace, checkout, check.Dir, check.Run); err != nil {
					t.Fatalf("%s: %v\n%s", check.Run, err, out)
				}
			}
			if status := env.Git(t, workspace, "status", "--porcelain"); status != "" {
				t.Errorf("the checks left files behind:\n%s", status)
			}
			testenv.Write(t, workspace, files{c.code: strings.Replace(c.files[c.code], "42", "41", 1)})
			for _, check := range project.Checks {
				if _, err := inWorkspace(env, workspace, checkout, check.Dir, check.Run); check.Name == "test" && err != nil {
					return
				}
			}
			t.Errorf("no check named test failed: %q", summary(project))
		})
	}
}

// finder works as the one that setuptools writes for an editable install.
const finder = `import sys
from importlib.util import spec_from_file_location
MAPPING = {"shop": "CHECKOUT/lib"}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, MAPPING[name] + "/__init__.py") if name in MAPPING else None
sys.meta_path.append(Finder)
`

func TestAnEditableInstallLeadsToTheWorkspace(t *testing.T) {
	env := testenv.New(t, "python3")
	env.Apply(t)
	checkout := env.Repo(t, files{"lib/__init__.py": "", "code/cart.py": "", "code/gone.py": ""})
	workspace, venv := clone(t, env, checkout), filepath.Join(checkout, ".venv")
	if out, err := env.Command(checkout, "python3", "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	site, _ := filepath.Glob(filepath.Join(venv, "lib", "python*", "site-packages"))
	testenv.Write(t, site[0], files{
		"shop.pth": checkout + "/code\nimport __editable___shop_finder\n", "installed.py": "",
		"__editable___shop_finder.py": strings.Replace(finder, "CHECKOUT", checkout, 1),
	})
	env.Git(t, workspace, "rm", "--quiet", "code/gone.py")
	const script = `python -c 'import cart, shop, installed, importlib.util as u; print(cart.__file__, shop.__file__, u.find_spec("gone"))'`
	want := workspace + "/code/cart.py " + workspace + "/lib/__init__.py None"
	for _, activated := range []bool{false, true} {
		if activated {
			t.Setenv("VIRTUAL_ENV", venv)
			t.Setenv("PATH", venv+"/bin:"+env.Bin)
		}
		if got, err := inWorkspace(env, workspace, checkout, "", script); got != want {
			t.Errorf("activated %v: got %s, %v; want %s", activated, got, err, want)
		}
	}
}

func TestEnvironmentLeavesTheCheckoutBehind(t *testing.T) {
	env := withNames(t, "uv")
	checkout := env.Repo(t, files{"go.work": "", "uv.lock": ""})
	workspace := clone(t, env, checkout)
	for name, c := range map[string]struct{ given, want string }{
		"NODE_PATH":              {checkout + "/lib:" + checkout + "2/lib", workspace + "/lib:" + checkout + "2/lib"},
		"PYTHONPATH":             {checkout, workspace + ".python:" + workspace},
		"GOWORK":                 {checkout + "/go.work", workspace + "/go.work"},
		"CARGO_TARGET_DIR":       {"/shared", workspace + "/target"},
		"VIRTUAL_ENV":            {checkout + "/.venv", workspace + "/.venv"},
		"UV_PROJECT_ENVIRONMENT": {checkout + "/.venv", ".venv"},
		"PATH":                   {env.Bin + ":" + checkout + "/bin", workspace + "/.venv/bin:" + env.Bin + ":" + workspace + "/bin:" + checkout + "/bin"},
	} {
		t.Setenv(name, c.given)
		if got := detect.Environment(workspace, checkout); !slices.Contains(got, name+"="+c.want) {
			t.Errorf("no %s=%s in %q", name, c.want, got)
		}
	}
}
