package report

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"loopgate/adapters/git"
	"loopgate/internal/e2e"
	"loopgate/internal/testenv"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/state/secret"
)

// shop is the scenarios' project and agent, for the real program to run on.
type shop struct {
	env        testenv.Env
	work, repo string
	result     state.Result
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newShop lays the shop out, with some files added or replaced.
func newShop(t testing.TB, own map[string]string) *shop {
	t.Helper()
	s := &shop{env: testenv.New(t), work: t.TempDir()}
	files := map[string]string{}
	for _, file := range must(txtar.ParseFile("../../testdata/shop.txtar")).Files {
		files[file.Name] = strings.ReplaceAll(string(file.Data), "@WORK@", s.work)
	}
	maps.Copy(files, own)
	testenv.Write(t, s.work, files)
	s.repo = filepath.Join(s.work, "repo")
	s.env.Vars = append(s.env.Vars, "WORK="+s.work, "XDG_CONFIG_HOME="+s.work+"/home/config")
	for _, args := range [][]string{{"init", "-q"}, {"add", "-A"}, {"commit", "-qm", "Start"}} {
		s.env.Git(t, s.repo, args...)
	}
	return s
}

// run runs loopgate, and returns the files of the package.
func (s *shop) run(t testing.TB, want state.Status, args ...string) map[string]string {
	t.Helper()
	user := e2e.User{Env: s.env, T: t, Dir: s.repo}
	end := user.Loopgate(append(args, "--json")...)
	s.result = e2e.Last[state.Result](end)
	if s.result.Status != want {
		t.Fatalf("want %s, got:\n%s\n%s", want, end.LastLine(), end.Stderr)
	}
	return filesIn(t, s.result.Package)
}

func (s *shop) runDir() string { return filepath.Dir(s.result.Package) }

// amend adds events to the run's journal, and returns a function that writes its package again.
func (s *shop) amend(t testing.TB, mask *secret.Mask, events ...state.Event) func() {
	t.Helper()
	repo := must(git.Open(t.Context(), s.repo))
	log, entries, err := journal.Runs(repo.CommonDir).Open(s.result.Run)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for _, event := range events {
		entries = append(entries, state.Entry{At: time.Now(), Event: event})
		if err := log.Append(entries[len(entries)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return func() {
		if err := Write(t.Context(), repo, state.Fold(entries), &s.result, s.runDir(), mask); err != nil {
			t.Fatal(err)
		}
	}
}

func filesIn(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// echoJSON is a line of a scripted agent that gives the reply.
func echoJSON(reply any) string {
	return "cat <<'END'\n" + string(must(json.Marshal(reply))) + "\nEND\n"
}

func wantAll(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%.6000s", phrase, text[max(strings.Index(text, "<body>"), 0):])
		}
	}
}
