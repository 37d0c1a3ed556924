package remote

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASocketIsReachedByAPathTooLongForItsAddress(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("long", 40))
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	listener, err := openSocket(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.remove()
	if filepath.Dir(listener.path) != dir || !listener.intact() {
		t.Fatalf("it listens at %s", listener.path)
	}
	dial := func(path string) error {
		conn, err := net.Dial("unix", path)
		if err != nil {
			return err
		}
		return conn.Close()
	}
	if dial(listener.path) == nil {
		t.Fatal("the path is not too long")
	}
	for name, shorten := range map[string]func(string, func(string) error) error{"this system's way": withShortPath, "a link": throughLink} {
		if err := shorten(listener.path, dial); err != nil {
			t.Errorf("by %s: %v", name, err)
		}
	}
}
