package detect_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loopgate/adapters/git"
	"loopgate/gate/detect"
	"loopgate/internal/testenv"
	"loopgate/state"
)

type files = map[string]string

func viewOf(t *testing.T, dir string) *git.View {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	view, err := repo.View(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func projectOf(t *testing.T, dir string) state.Project {
	t.Helper()
	project, err := detect.Project(t.Context(), viewOf(t, dir))
	if err != nil {
		t.Fatal(err)
	}
	return project
}

// withNames makes an environment in which the tools are on PATH, though they do nothing.
func withNames(t *testing.T, tools ...string) testenv.Env {
	t.Helper()
	env := testenv.New(t)
	for _, tool := range tools {
		testenv.Write(t, env.Bin, files{tool: "#!/bin/sh\n"})
	}
	env.Apply(t)
	return env
}

func summary(project state.Project) []string {
	var lines []string
	if project.Setup != "" {
		lines = append(lines, "setup = "+project.Setup)
	}
	for _, check := range project.Checks {
		line := check.Name + " = " + check.Run
		if check.Dir != "" {
			line += " in " + check.Dir
		}
		if check.After != nil {
			line += fmt.Sprint(" after ", check.After)
		}
		lines = append(lines, line)
	}
	return lines
}

const (
	npmCI    = "setup = npm ci --prefer-offline --no-audit --no-fund"
	unitTest = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
	bareTest = "def test_a(): pass\n"
	nodeTest = "require('node:test')('a', () => {})\n"
)

var shapes = map[string]struct {
	files files
	want  []string
}{
	"empty":       {files{}, nil},
	"go, no code": {files{"go.mod": ""}, nil},
	"go": {
		files{"go.mod": "", "a.go": "", "cmd/x/main.go": "", ".golangci.yml": "", "testdata/m/go.mod": "", "tools/go.mod": "", "tools/tools.go": ""},
		[]string{"vet = go vet ./...", "test = go test ./...", "build = go build -buildvcs=false -o /dev/null ./..."},
	},
	"go in subfolders": {
		files{"a/go.mod": "", "a/a.go": "", "b c/go.mod": "", "b c/b_test.go": ""},
		[]string{"vet = go vet ./... in a", "vet:b c = go vet ./... in b c", "test = go test ./... in a", "test:b c = go test ./... in b c"},
	},
	"go.work": {
		files{"go.work": "use (\n\t./a\n\t// ./old\n\t\"./b c\"\n)\n", "a/go.mod": "", "a/a.go": "", "b c/go.mod": "", "old/go.mod": ""},
		[]string{"vet = go vet ./a/... './b c/...'", "test = go test ./a/... './b c/...'"},
	},
	"npm": {
		files{"package-lock.json": "", "package.json": `{"devDependencies":{"a":"1"},"scripts":{"test":"vitest","lint":"eslint .","type-check":"tsc","build":"vite build"}}`},
		[]string{npmCI, "lint = npm run lint", "typecheck = npm run type-check", "test = npm test", "build = npm run build"},
	},
	"scripts that fix or watch": {
		files{"package.json": `{"scripts":{"test":"jest --watch","test:ci":"jest","lint":"npm run fmt","fmt":"prettier -w .","build":"tsc","prebuild":"eslint --fix"}}`},
		[]string{"test = npm run test:ci"},
	},
	"a script that another runs": {files{"package.json": `{"scripts":{"test":"npm run lint && jest --watchAll=false","lint":"eslint"}}`}, []string{"test = npm test"}},
	"placeholder":                {files{"package.json": `{"scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}`}, nil},
	"tests with no script":       {files{"package.json": "\ufeff{}", "test/a.js": nodeTest}, []string{"test = node --test"}},
	"tests with no manifest":     {files{"a.test.js": nodeTest}, []string{"test = node --test"}},
	"tests of the build": {
		files{"package.json": `{"scripts":{"test":"node --test","build":"tsc"}}`, "test/a.js": "require('../dist/a')"},
		[]string{"build = npm run build", "test = npm test after [build]"},
	},
	"yarn berry": {
		files{"yarn.lock": "", "package.json": `{"packageManager":"yarn@4.1.0","dependencies":{"a":"1"},"scripts":{"test":"jest"}}`},
		[]string{"setup = yarn install --immutable", "test = yarn test"},
	},
	"bun": {
		files{"bun.lock": "", "package.json": `{"dependencies":{"a":"1"},"scripts":{"test":"vitest"}}`},
		[]string{"setup = bun install --frozen-lockfile", "test = bun run test"},
	},
	"pnpm workspace": {
		files{
			"pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages:\n  - 'p/*'\n  - '!p/old'\n", "package.json": "{}",
			"p/a/package.json":   `{"name":"a","dependencies":{"b":"workspace:*"},"scripts":{"test":"vitest"}}`,
			"p/b/package.json":   `{"name":"b","main":"dist/b.js","scripts":{"test":"vitest","build":"tsc"}}`,
			"p/c/package.json":   `{"name":"c","scripts":{"test":"echo none && exit 1"}}`,
			"p/old/package.json": `{"name":"old","scripts":{"test":"vitest"}}`,
		},
		[]string{
			"setup = pnpm install --frozen-lockfile", "build = pnpm --filter ./p/b --workspace-concurrency=1 --no-bail run build",
			"test = pnpm --filter ./p/b --filter ./p/a --workspace-concurrency=1 --no-bail run test after [build]",
		},
	},
	"go with a front end": {
		files{
			"go.mod": "", "a.go": "", "docs/package.json": `{"scripts":{"build":"x"}}`,
			"my web/package-lock.json": "", "my web/package.json": `{"dependencies":{"a":"1"},"scripts":{"test":"jest"}}`,
		},
		[]string{"setup = (cd './my web' && npm ci --prefer-offline --no-audit --no-fund)", "vet = go vet ./...", "test = go test ./...", "test:my web = npm test in my web"},
	},
	"unittest":              {files{"a.py": "", "test_a.py": unitTest}, []string{"test = python3 -m unittest discover"}},
	"unittest in a folder":  {files{"tests/test_a.py": unitTest}, []string{"test = python3 -m unittest discover -s tests"}},
	"pytest by style":       {files{"tests/test_a.py": bareTest}, []string{"test = python3 -m pytest"}},
	"tools that are absent": {files{"pyproject.toml": "[tool.ruff]\n[tool.mypy]\n[tool.pytest.ini_options]\n", "test_a.py": unitTest}, []string{"test = python3 -m pytest"}},
	"uv": {
		files{
			"uv.lock": "", "src/a/__init__.py": "", "tests/test_a.py": bareTest,
			"pyproject.toml": "[project.optional-dependencies]\ntest = ['pytest>=8']\n[dependency-groups]\nlint = ['ruff', 'mypy']\n[tool.ruff]\n[tool.mypy]\n",
		},
		[]string{
			"setup = uv sync --frozen --extra test --group lint", "lint = uv run --no-sync ruff check --no-fix",
			"typecheck = uv run --no-sync mypy src", "test = uv run --no-sync python -m pytest",
		},
	},
	"cargo workspace": {files{"Cargo.toml": "[workspace]\n", "a/Cargo.toml": ""}, []string{"test = cargo test --no-fail-fast --workspace"}},
	"maven":           {files{"pom.xml": "", "mvnw": "#!/bin/sh", "a/pom.xml": ""}, []string{"test = ./mvnw --batch-mode --fail-at-end test"}},
	"gradle":          {files{"build.gradle": "", "gradlew": ""}, []string{"test = sh ./gradlew --console=plain --continue test"}},
	"make alone": {
		files{"Makefile": ".PHONY: test\nall: app\napp: a.c\n\tcc -o app a.c\ncheck: app ## run\n\t./app\nlint:\n\tabsent a.c\n"},
		[]string{"test = make check", "build = make all"},
	},
	"make with flags of its own": {
		files{"go.mod": "", "a.go": "", "Makefile": "GO ?= go\ntest:\n\t@$(GO) test \\\n\t  -tags sqlite ./...\nlint:\n\tgofmt -w .\n"},
		[]string{"vet = go vet ./...", "test = make test"},
	},
	"make that adds nothing": {files{"Cargo.toml": "", "Makefile": "test:\n\t@echo testing\n\tcargo test\n"}, []string{"test = cargo test --no-fail-fast"}},
	"make through a script": {
		files{"test_a.py": unitTest, "Makefile": "test: ; sh run.sh\n", "run.sh": "python3 -m unittest\n"}, []string{"test = make test"},
	},
	"make with other tests": {
		files{"Cargo.toml": "", "Makefile": "test:\n\tsh smoke.sh\n"}, []string{"test = make test", "test:cargo = cargo test --no-fail-fast"},
	},
	"make with containers": {files{"Cargo.toml": "", "Makefile": "test: up\n\tcargo test -q\nup:\n\tdocker compose up\n"}, []string{"test = cargo test --no-fail-fast"}},
}

func TestProject(t *testing.T) {
	env := withNames(t, "make", "uv", "go", "gofmt", "cargo", "python3")
	for name, shape := range shapes {
		if got := summary(projectOf(t, env.Repo(t, shape.files))); !slices.Equal(got, shape.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, shape.want)
		}
	}
}

func TestArrange(t *testing.T) {
	checks := []state.Check{
		{Name: "commit", Run: "pre-commit run"},
		{Name: "bundle", Run: "vite"},
		{Name: "e2e", Run: "sh lint-then-run.sh", After: state.Names{"bundle"}},
		{Name: "smoke", Run: "./smoke.sh"},
		{Name: "static", Run: "npx tsc --noEmit"},
		{Name: "tidy", Run: "eslint src/ test/"},
		{Name: "mine", Run: "pytest", Kind: state.KindLint},
	}
	var got []string
	for _, check := range detect.Arrange(checks) {
		got = append(got, check.Name+" "+string(check.Kind))
	}
	if want := []string{"tidy lint", "mine lint", "static types", "bundle build", "e2e test", "smoke test", "commit hook"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if checks[0].Kind != "" {
		t.Error("the caller's list was changed")
	}
}

func TestInstall(t *testing.T) {
	env := withNames(t, "uv")
	for want, c := range map[string]struct {
		files    files
		packages []string
	}{
		"go get golang.org/x/text@v0.20.0 && go mod vendor": {files{"go.mod": "", "vendor/modules.txt": ""}, []string{"golang.org/x/text@v0.20.0"}},
		"pnpm add '@a/b@^1' zod":                            {files{"package.json": "{}", "pnpm-lock.yaml": ""}, []string{"@a/b@^1", "zod"}},
		"uv add 'httpx[http2]>=0.27,<1'":                    {files{"pyproject.toml": "", "uv.lock": ""}, []string{"httpx[http2]>=0.27,<1"}},
		"cargo add serde@1":                                 {files{"Cargo.toml": ""}, []string{"serde@1"}},
		"go get a.io/b && (cd ./web && yarn add c)":         {files{"go.mod": "", "web/package.json": "{}", "web/yarn.lock": ""}, []string{"c", "a.io/b"}},
	} {
		if got, err := detect.Install(t.Context(), viewOf(t, env.Repo(t, c.files)), c.packages); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	all := viewOf(t, env.Repo(t, files{"go.mod": "", "package.json": "{}", "Cargo.toml": "", "pyproject.toml": "", "uv.lock": ""}))
	for _, name := range []string{"", "-g", "--registry=x", "a b", "a;b", "$(a)", "a\nb", "../a", "user/repo", "a@file:../b", "git+ssh://a/b", "a.tgz"} {
		if got, err := detect.Install(t.Context(), all, []string{name}); state.HintOf(err) == "" {
			t.Errorf("%q gave %q", name, got)
		}
	}
	if got, err := detect.Install(t.Context(), viewOf(t, env.Repo(t, files{"requirements.txt": ""})), []string{"httpx"}); state.HintOf(err) == "" {
		t.Errorf("%q would change the user's environment", got)
	}
}

func TestSetupInputs(t *testing.T) {
	tree := files{"go.sum": "", "a.go": "", "web/package.json": "", "requirements/dev.txt": "", "notes.txt": "", "testdata/go.mod": ""}
	got := detect.SetupInputs(viewOf(t, withNames(t).Repo(t, tree)))
	if want := []string{"go.sum", "requirements/dev.txt", "web/package.json"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCachesAsGitReadsThem(t *testing.T) {
	env := withNames(t)
	dir := env.Repo(t, files{"lib [1]/Cargo.toml": "", "app/Cargo.toml": "", "app/Cargo.lock": ""})
	testenv.Write(t, dir, files{".git/info/exclude": strings.Join(detect.Caches(viewOf(t, dir)), "\n")})
	cached := []string{"lib [1]/Cargo.lock", "lib [1]/target/x", "web/node_modules/x", ".venv/x"}
	others := []string{"app/Cargo.lock", "app/src/target/mod.rs", "dist/a.js", "__pycache__/a.pyc"}
	got := env.Git(t, dir, slices.Concat([]string{"check-ignore", "--no-index"}, cached, others)...)
	if want := strings.Join(cached, "\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
