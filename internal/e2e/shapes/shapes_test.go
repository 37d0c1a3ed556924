package shapes

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	oneSlice = "frame gate implement verify"
	npmCI    = "npm ci --prefer-offline --no-audit --no-fund"
)

func TestNpmProjectWithVitestSnapshots(t *testing.T) {
	t.Parallel()
	u := vitestUser(t, "npm")
	u.start("master")
	d := u.run("Show the quantity on a receipt")
	d.wantTurns(oneSlice)
	d.wantProject(npmCI, "test: npm test")
	d.wantChanges("M src/receipt.js", "M test/__snapshots__/receipt.test.js.snap", "A test/数量 quantity.test.js")
	d.wantFile("test/__snapshots__/receipt.test.js.snap", "2 x tea: 6")
}

func TestPnpmWorkspaceWithVitestSnapshots(t *testing.T) {
	t.Parallel()
	u := vitestUser(t, "pnpm", "pnpm")
	u.start("develop")
	d := u.run("Show prices with two decimals")
	d.wantTurns(oneSlice)
	d.wantProject("pnpm install --frozen-lockfile",
		"test: pnpm --filter ./packages/money --filter './packages/小票 receipt' --workspace-concurrency=1 --no-bail run test")
	d.wantChanges("A packages/money/decimals.test.js", "M packages/money/index.js",
		"M packages/小票 receipt/__snapshots__/index.test.js.snap")
	d.wantFile("packages/小票 receipt/__snapshots__/index.test.js.snap", "tea $3.50")
}

func TestGoModuleWithGoldenFilesASubmoduleAndAHook(t *testing.T) {
	t.Parallel()
	u := newUser(t, "go", "go", "gofmt")
	u.start("trunk")
	d := u.run("Show the quantity on a receipt")
	d.wantTurns(oneSlice)
	d.wantProject("", "vet: go vet ./...", "test: go test ./...", "pre-commit: 'CHECKOUT/.git/hooks/pre-commit'")
	d.wantChanges("A more_test.go", "A quantity_test.go", "M receipt.go", "M testdata/小票 one.golden")
	d.wantFile("testdata/小票 one.golden", "2 x tea: $6")
	d.wantIn("what the hook saw", u.Sh("cat ~/hook.log"), "+\treturn fmt.Sprintf(\"%d x %s")
}

func TestPythonSrcLayoutInAnActivatedVenv(t *testing.T) {
	t.Parallel()
	u := pythonUser(t, "venv")
	u.start("main")
	u.activate(filepath.Join(u.Dir, ".venv"))
	d := u.run("Count quantities in the total")
	d.wantTurns(oneSlice)
	d.wantProject("", "test: python3 -m pytest")
	d.wantChanges("M src/shop/cart.py", "A tests/test_more.py", "A tests/test_quantity.py")
	d.want("the user's import", []string{u.Sh(`python3 -Bc 'import shop; print(shop.__path__[0])'`)}, filepath.Join(u.Dir, "src", "shop"))
}

func TestPythonWithUv(t *testing.T) {
	t.Parallel()
	u := pythonUser(t, "uv", "uv")
	u.start("master")
	u.activate(filepath.Join(u.Dir, ".venv"))
	d := u.run("Count quantities in the total")
	d.wantTurns(oneSlice)
	d.wantProject("uv sync --frozen", "test: uv run --no-sync python -m pytest")
	d.wantChanges("M src/shop/cart.py", "A tests/test_quantity.py")
}

func TestRustCrateWithInlineTestsAndDoctests(t *testing.T) {
	t.Parallel()
	u := rustUser(t, "rust")
	u.start("master")
	d := u.run("Count quantities in the total")
	d.wantTurns(oneSlice)
	d.wantProject("", "test: cargo test --no-fail-fast")
	d.wantChanges("M src/lib.rs")
	d.wantFile("src/lib.rs", "price * quantity", "fn counts_quantities", "fn empty_cart_is_free")
	d.wantMutantsCaught()
}

func TestMakefileProject(t *testing.T) {
	t.Parallel()
	u := newUser(t, "make", append(linker, "make")...)
	u.start("release/1.x")
	d := u.run("Count quantities in the total")
	d.wantTurns(oneSlice)
	d.wantProject("", "build: make all", "test: make test")
	d.wantChanges("M src/cart.c", "A tests/quantity_test.c")
	d.wantMutantsCaught()
}

func TestEmptyRepository(t *testing.T) {
	t.Parallel()
	u := newUser(t, "empty", "node", "npm")
	u.start("主线")
	d := u.run("写一个购物车: total a cart")
	d.wantTurns(oneSlice + " gate implement verify")
	d.wantProject("", "test: npm test")
	d.wantChanges("A cart.js", "A package.json", "A test/cart.test.js", "A test/smoke.test.js")
	d.want("commits", strings.Split(u.Git("log", "--reverse", "--format=%s", d.Result.Branch), "\n"),
		"Start the repository", "Set up node --test", "Total a cart")
}
