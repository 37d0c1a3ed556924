package probe_test

import (
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/gate/probe"
	"loopgate/state"
)

func pages(t *testing.T) (probe.Spec, map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "pages.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return site(t, files, "chromium"), files
}

// onAPhone gives probes one viewport, to halve their time.
func onAPhone(probes string) string {
	return strings.ReplaceAll(probes, "[[probe]]", "[[probe]]\nviewports = ['390x844']")
}

func TestSoundPagesPass(t *testing.T) {
	spec, files := pages(t)
	spec.App.Ignore = []string{"analytics"}
	wantEach(t, run(t, spec, onAPhone(files["sound.toml"])))
}

func TestFaultyPagesFail(t *testing.T) {
	spec, files := pages(t)
	spec.App.Wait = state.Duration(150 * time.Millisecond)
	result := run(t, spec, onAPhone(files["faulty.toml"]))
	wantEach(t, result)
	want(t, result, state.Failed)
}

func TestEachViewportHasItsOwnStorageAndScreenshot(t *testing.T) {
	spec, _ := pages(t)
	result := run(t, spec, `probe = [{ name = "../log in", path = "/form.html", steps = [{ expect = "#visits", text = "visit 1" }, { expect = "#show", inside = "#field" }] }]`)
	want(t, result, state.Failed, "FAIL ../log in > 390x844", "#show (x 330..380, y 0..30) is outside #field (x 0..300, y 0..30)", "console log: ready")
	if !slices.Equal(result.Passed, []string{"../log in > 1280x800"}) {
		t.Errorf("passed: %q", result.Passed)
	}
	for _, seen := range result.Probes {
		file, err := os.Open(filepath.Join(spec.Screenshots, filepath.Base(seen.Screenshot)))
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.DecodeConfig(file)
		_ = file.Close()
		if width, height, _ := state.ViewportSize(seen.Viewport); err != nil || picture.Width != width || picture.Height != height {
			t.Errorf("%s: %+v, %v", seen.Viewport, picture, err)
		}
		if len(seen.Steps) != 3 || !strings.HasSuffix(seen.URL, "/form.html") {
			t.Errorf("%+v", seen)
		}
	}
}

func TestAProbeThatNoPageCouldSatisfyIsBroken(t *testing.T) {
	result := run(t, site(t, nil, "chromium"), onAPhone(`
[[probe]]
path = "/"
steps = [{ expect = "#missing" }, { click = "text=Log in" }]
[[probe]]
path = "/"
steps = [{ press = "Any" }]`))
	want(t, result, state.Broken, "text=Log in is not a CSS selector", "FAIL / (2) > 390x844", `"Any" is not a key`)
}
