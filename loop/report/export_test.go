package report

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Write(t, dir, files)
	return dir
}

func TestAnExportReplacesOnlyItsOwn(t *testing.T) {
	out := folderOf(t, map[string]string{"notes.txt": "mine"})
	first := folderOf(t, map[string]string{pageFile: "first", "checks/1.log": "stale", "checks/2.log": "log"})
	second := folderOf(t, map[string]string{pageFile: "second", "shots/a.png": "picture"})
	if err := Export(first, out); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, out, map[string]string{"checks/2.log": "annotated"})
	for range 2 {
		if err := Export(second, out); err != nil {
			t.Fatal(err)
		}
	}
	got := filesIn(t, out)
	delete(got, manifestName)
	if want := map[string]string{"notes.txt": "mine", pageFile: "second", "shots/a.png": "picture", "checks/2.log": "annotated"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnExportWithAnythingInTheWayWritesNothing(t *testing.T) {
	pack := folderOf(t, map[string]string{pageFile: "page", "checks/1.log": "log"})
	write := func(name string) func(string) error {
		return func(out string) error { testenv.Write(t, out, map[string]string{name: "mine"}); return nil }
	}
	for name, obstruct := range map[string]func(out string) error{
		"a file of that name": write(pageFile),
		"a folder for a file": write(pageFile + "/a"),
		"a file for a folder": write("checks"),
		"a foreign receipt":   write(manifestName),
		"a link for a file":   func(out string) error { return os.Symlink("absent", filepath.Join(out, pageFile)) },
		"a link that leaves":  func(out string) error { return os.Symlink(t.TempDir(), filepath.Join(out, "checks")) },
		"an edited export":    func(out string) error { _ = Export(pack, out); return write(pageFile)(out) },
	} {
		out := t.TempDir()
		if err := obstruct(out); err != nil {
			t.Fatal(err)
		}
		before := filesIn(t, out)
		if err := Export(pack, out); state.HintOf(err) == "" || !maps.Equal(before, filesIn(t, out)) {
			t.Errorf("%s: got %v, and the files %v", name, err, filesIn(t, out))
		}
	}
}

func TestAnExportOfNoPackageMakesNoFolder(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	err := Export(filepath.Join(t.TempDir(), "absent"), out)
	if _, statErr := os.Stat(out); state.HintOf(err) == "" || statErr == nil {
		t.Errorf("got %v, and the folder: %v", err, statErr)
	}
}
