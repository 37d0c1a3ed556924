package shapes

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"loopgate/state"
)

// serveRegistry points npm at a registry of one package, and returns the count of requests for it.
func (u *user) serveRegistry() *atomic.Int32 {
	u.T.Helper()
	var tarball bytes.Buffer
	zipped := gzip.NewWriter(&tarball)
	archive := tar.NewWriter(zipped)
	if err := errors.Join(archive.AddFS(fstest.MapFS{
		"package/package.json": {Data: []byte(`{"name": "shop-cents", "version": "1.0.0"}`), Mode: 0o644},
		"package/index.js":     {Data: []byte("module.exports = (cents) => (cents / 100).toFixed(2)\n"), Mode: 0o644},
	}), archive.Close(), zipped.Close()); err != nil {
		u.T.Fatal(err)
	}
	sum := sha512.Sum512(tarball.Bytes())
	var requests atomic.Int32
	routes := http.NewServeMux()
	routes.HandleFunc("/shop-cents", func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprintf(w, `{"name": "shop-cents", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": {"name": "shop-cents", "version": "1.0.0",
			"dist": {"tarball": "http://%s/shop-cents/-/shop-cents-1.0.0.tgz", "integrity": "sha512-%s"}}}}`, r.Host, base64.StdEncoding.EncodeToString(sum[:]))
	})
	routes.HandleFunc("/shop-cents/-/shop-cents-1.0.0.tgz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(tarball.Bytes())
	})
	server := httptest.NewServer(routes)
	u.T.Cleanup(server.Close)
	u.Setenv("npm_config_registry", server.URL)
	return &requests
}

func TestAllowedDependencyIsInstalled(t *testing.T) {
	t.Parallel()
	u := newUser(t, "dependency/allowed", "node", "npm")
	u.serveRegistry()
	u.start("main")
	d := u.run("Show prices in dollars")
	d.wantTurns("frame gate implement implement verify")
	d.wantChanges("M package-lock.json", "M package.json", "M price.js", "A test/dollars.test.js")
	d.wantFile("package.json", `"shop-cents": "^1.0.0"`)
	d.wantFile("package-lock.json", `"node_modules/shop-cents"`)
}

func TestDeniedDependencyIsDoneWithout(t *testing.T) {
	t.Parallel()
	u := newUser(t, "dependency", "node", "npm")
	requests := u.serveRegistry()
	u.start("main")
	d := u.run("Show prices in dollars")
	d.wantTurns("frame gate implement implement verify")
	d.wantPrompt(4, "shop-cents", state.Deny)
	d.wantChanges("M price.js", "A test/dollars.test.js")
	if n := requests.Load(); n > 0 {
		t.Errorf("the registry was asked for the package %d times", n)
	}
}

func TestUncoveredLinesGoToTheTester(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		profile, uncovered string
		newUser            func(t *testing.T, scenario string, tools ...string) *user
		tools, changes     []string
	}{
		{"go", "cart.go:6", newUser, []string{"go"}, []string{"M cart.go", "A quantity_test.go"}},
		{"lcov", "cart.js:3", newUser, []string{"node", "npm"}, []string{"M cart.js", "A test/quantity.test.js"}},
		{"cobertura", "src/shop/cart.py:3", pythonUser, nil, []string{"M src/shop/cart.py", "A tests/test_quantity.py"}},
	} {
		t.Run(c.profile, func(t *testing.T) {
			t.Parallel()
			u := c.newUser(t, "coverage-"+c.profile, c.tools...)
			u.start("main")
			d := u.run("Count quantities in the cost")
			d.wantTurns("frame gate implement gate verify")
			d.wantPrompt(4, "the floor is 90%", c.uncovered)
			d.wantChanges(c.changes...)
			if covered := d.Result.Coverage; covered == nil || covered.Lines.Total == 0 || covered.Lines.Percent() != 100 {
				t.Errorf("coverage: %+v", covered)
			}
		})
	}
}

// In round 1 the gate is green and the old test of the built file is not. A stale build would hide that.
func TestBuildBeforeTheTestIsNeverStale(t *testing.T) {
	t.Parallel()
	u := newUser(t, "after", "node")
	u.start("main")
	d := u.run("Count quantities in the cost")
	d.wantTurns("frame gate implement implement verify")
	d.wantPrompt(4, "one is the default quantity")
	d.wantProject("", "build: node build.js", "test: node --test test/")
	d.wantChanges("M src/cart.js", "A test/quantity.test.js")
}

func TestCopyAndSetupReachBothWorkspaces(t *testing.T) {
	t.Parallel()
	u := newUser(t, "copy", "node")
	u.start("main")
	d := u.run("Put the currency on a price")
	d.wantTurns(oneSlice)
	d.wantProject("sh scripts/setup.sh", "test: node --test")
	d.wantChanges("M price.js", "A test/currency.test.js")
	if ran := strings.Split(u.Sh("cat ~/setup.log"), "\n"); len(ran) != 2 || ran[0] == ran[1] {
		t.Errorf("the set-up must run once in each workspace, and ran in %q", ran)
	}
	if objects := u.Sh("git cat-file --batch-all-objects --batch | tr -d '\\000'"); strings.Contains(objects, "CURRENCY=EUR") {
		t.Error("a copied file got into git")
	}
}
