package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"loopgate/internal/testenv"
)

func TestNothingLeadsOutside(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "work")
	testenv.Write(t, outer, map[string]string{"private": "beyond\n", "work/.git/config": "x\n", "work/image": "beyond\x00"})
	for _, err := range []error{
		os.Symlink("../private", dir+"/link"), os.Symlink(outer, dir+"/up"), os.Symlink("../new", dir+"/dangling"), syscall.Mkfifo(dir+"/pipe", 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{"../private", outer + "/private", "link", "up/private", "up/new", "dangling", "pipe", ".."} {
		text, readErr := Read(t.Context(), dir, path, 0)
		found, _ := Search(t.Context(), dir, path, "beyond")
		if writeErr := Write(dir, path, "changed", ""); readErr == nil || writeErr == nil || text+found != "" {
			t.Errorf("%s: read %q (%v), found %q, wrote (%v)", path, text, readErr, found, writeErr)
		}
	}
	if found, err := Search(t.Context(), dir, ".", "beyond|x"); found != "" || err != nil {
		t.Errorf("found %q, %v", found, err)
	}
	if Write(dir, ".git/config", "", "") == nil {
		t.Error("wrote git's configuration")
	}
}

func TestLongFileIsReadWholeInPages(t *testing.T) {
	dir, want := t.TempDir(), strings.Repeat("一行 of text\n", 9000)
	testenv.Write(t, dir, map[string]string{"long": want})
	var got string
	for from := 1; from > 0; {
		page, err := Read(t.Context(), dir, "long", from)
		if err != nil || len(page) > MaxOutput+100 {
			t.Fatalf("%d bytes, %v", len(page), err)
		}
		text, next, _ := strings.Cut(page, "[the file goes on: from_line ")
		got, from = got+text, 0
		_, _ = fmt.Sscanf(next, "%d", &from)
	}
	if got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
	if found, _ := Search(t.Context(), dir, ".", "text"); len(found) > MaxOutput+500 || !strings.Contains(found, "narrower") {
		t.Errorf("a search gave %d bytes", len(found))
	}
}

func TestReplaceNeedsOneOccurrence(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"f": "a b b"})
	for old, ok := range map[string]bool{"a": true, "b": false, "c": false} {
		if err := Write(dir, "f", "z", old); (err == nil) != ok {
			t.Errorf("replacing %s: %v", old, err)
		}
	}
	if text, _ := Read(t.Context(), dir, "f", 0); text != "z b b" {
		t.Errorf("the file has %q", text)
	}
}
