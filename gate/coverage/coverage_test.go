package coverage_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loopgate/gate/coverage"
	"loopgate/internal/testenv"
	"loopgate/state"
)

func added(path, content string) state.FileChange {
	return changed(path, content, 1, strings.Count(content, "\n"))
}

func changed(path, content string, first, count int) state.FileChange {
	return state.FileChange{Path: path, Status: state.Modified, After: []byte(content), Hunks: []state.Hunk{{OldStart: first, NewStart: first, NewLines: count}}}
}

func measure(t *testing.T, profiles []string, changes ...state.FileChange) string {
	t.Helper()
	var raw [][]byte
	for _, profile := range profiles {
		raw = append(raw, []byte(profile))
	}
	got, err := coverage.Changed(raw, changes)
	if err != nil {
		t.Fatal(err)
	}
	if got == nil {
		return "nothing"
	}
	text := fmt.Appendf(nil, "%d/%d lines %d/%d branches", got.Lines.Hit, got.Lines.Total, got.Branches.Hit, got.Branches.Total)
	for _, place := range got.Uncovered {
		text = fmt.Appendf(text, " %s:%d", place.File, place.Line)
	}
	return string(text)
}

const (
	sign     = "function sign(n) {\n  if (n < 0)\n    return -1\n  // otherwise\n  return 1\n}\n"
	positive = "DA:1,1\nDA:2,1\nDA:3,0\nDA:4,0\nDA:5,1\nBRDA:2,0,0,-\nBRDA:2,0,1,1\nend_of_record\n"
	negative = "DA:1,1\r\nDA:2,1\r\nDA:3,1e3\r\nDA:5,0\r\nBRDA:2,0,0,1\r\nBRDA:2,0,1,0\r\nend_of_record\r\n"
	half     = "def half(n):\n    if n:\n        return n / 2\n    return 0\n"
	halfXML  = `<?xml version="1.0" ?><coverage><sources><source>/w/src/pkg</source></sources><packages><package><classes>
<class filename="half.py"><lines><line number="1" hits="1"/><line number="2" hits="1" branch="true" condition-coverage="50% (1/2)"/>
<line number="3" hits="1"/><line number="4" hits="0"/></lines></class></classes></package></packages></coverage>`
	one = "package a\n\nfunc One() int {\n\treturn 1\n}\n"
)

func TestChanged(t *testing.T) {
	for name, c := range map[string]struct {
		profiles []string
		changes  []state.FileChange
		want     string
	}{
		"lcov":               {[]string{"TN:\nSF:src/a.js\n" + positive}, []state.FileChange{added("src/a.js", sign)}, "3/4 lines 1/2 branches src/a.js:3"},
		"only changed lines": {[]string{"SF:a.js\n" + positive}, []state.FileChange{changed("a.js", sign, 4, 2)}, "1/1 lines 0/0 branches"},
		"only a comment":     {[]string{"SF:a.js\n" + positive}, []state.FileChange{changed("a.js", sign, 4, 1)}, "nothing"},
		"merged": {
			[]string{"SF:/w/my 库/a.js\n" + positive, "\ufeffSF:.\\a.js\r\n" + negative},
			[]state.FileChange{added("my 库/a.js", sign)}, "4/4 lines 2/2 branches",
		},
		"cobertura": {[]string{halfXML}, []state.FileChange{added("src/pkg/half.py", half)}, "3/4 lines 1/2 branches src/pkg/half.py:4"},
		"same name elsewhere": {
			[]string{"SF:/w/a/x.js\n" + positive}, []state.FileChange{changed("b/x.js", sign, 5, 1)}, "0/1 lines 0/0 branches b/x.js:5",
		},
		"same name deeper": {
			[]string{"SF:/w/x.js\n" + negative + "SF:/w/lib/x.js\n" + positive}, []state.FileChange{changed("x.js", sign, 3, 1)}, "1/1 lines 0/0 branches",
		},
		"one name in two packages": {
			[]string{"SF:src/x.js\n" + positive, "SF:src/x.js\n" + negative},
			[]state.FileChange{changed("a/src/x.js", sign, 5, 1), changed("b/src/x.js", sign, 3, 1)}, "2/2 lines 0/0 branches",
		},
		"omitted file": {
			[]string{halfXML},
			[]state.FileChange{added("new.py", "\"\"\"Doc.\"\"\"\nfrom a import (\n    b,\n)\ndef f():\n    return b\n")}, "0/2 lines 0/0 branches new.py:5 new.py:6",
		},
		"omitted types": {
			[]string{"SF:a.js\n" + positive},
			[]state.FileChange{added("t.ts", "export interface A {\n  n: number\n}\nexport type B =\n  | 1\n  | 2\nexport * from './a'\n")}, "nothing",
		},
		"other languages, tests and settings": {
			[]string{"SF:a.js\n" + positive},
			[]state.FileChange{added("half.py", half), added("a.test.js", sign), added("vite.config.js", sign), added("README.md", "x\n")}, "nothing",
		},
		"go module in a subfolder": {
			[]string{"mode: set\nexample.com/m/one.go:3.16,5.2 1 1\n"}, []state.FileChange{added("backend/one.go", one)}, "1/1 lines 0/0 branches",
		},
		"go file of another package": {
			[]string{"mode: set\nexample.com/m/b/one.go:3.16,5.2 1 1\n"},
			[]state.FileChange{added("a/one.go", one), added("a/one_plan9.go", one)}, "0/1 lines 0/0 branches a/one.go:4",
		},
		"rust's inline tests": {
			[]string{"SF:/w/src/lib.rs\nDA:1,1\nDA:3,0\n"},
			[]state.FileChange{added("src/lib.rs", "fn f() { g() }\n#[test]\nfn t() { f() }\n")}, "1/1 lines 0/0 branches",
		},
		"no profile": {[]string{""}, []state.FileChange{added("a.js", sign)}, "nothing"},
	} {
		if got := measure(t, c.profiles, c.changes...); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestProfilesOfRealTools(t *testing.T) {
	const signGo = "package sign\n\nfunc Sign(n int) int {\n\tif n < 0 {\n\t\t// below\n\t\treturn -1\n\t}\n\treturn 1\n}\n"
	for _, c := range []struct {
		command, file, want string
		files               map[string]string
	}{
		{"go test -coverprofile=cover.out ./...", "sign/sign.go", "2/3 lines 0/0 branches sign/sign.go:6", map[string]string{
			"go.mod": "module example.com/m\n\ngo 1.21\n", "sign/sign.go": signGo,
			"sign/sign_test.go": "package sign\nimport \"testing\"\nfunc TestSign(t *testing.T) { Sign(1) }\n",
		}},
		{"node --test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info", "sign.js", " sign.js:3", map[string]string{
			"sign.js":      "exports.sign = (n) => {\n  if (n < 0) {\n    return -1\n  }\n  return 1\n}\n",
			"sign.test.js": "require('node:test')('sign', () => require('./sign').sign(1))\n",
		}},
	} {
		words := strings.Fields(c.command)
		t.Run(words[0], func(t *testing.T) {
			t.Parallel()
			env, dir := testenv.New(t, words[0]), t.TempDir()
			testenv.Write(t, dir, c.files)
			if out, err := env.Command(dir, words[0], words[1:]...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			profile, err := os.ReadFile(coverage.Find(dir))
			if err != nil {
				t.Fatal(err)
			}
			if got := measure(t, []string{string(profile)}, added(c.file, c.files[c.file])); !strings.HasSuffix(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestUnreadableProfiles(t *testing.T) {
	for _, profile := range []string{"TOTAL 80%", "mode: set\na.go:1.1,2", "SF:a.js\nDA:x,1", "<coverage><packages>", "<report/>"} {
		if _, err := coverage.Changed([][]byte{[]byte(profile)}, nil); state.HintOf(err) == "" {
			t.Errorf("%q: got %v", profile, err)
		}
	}
}

func TestFindPassesOverOtherFiles(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"coverage.txt": "TOTAL 80%", "coverage.xml/x": ""})
	if got := coverage.Find(dir); got != "" {
		t.Errorf("found %s", got)
	}
	testenv.Write(t, dir, map[string]string{"c.out": "mode: set\nm/a.go:1.1,2.2 1 1\n"})
	if got := coverage.Find(dir); got != filepath.Join(dir, "c.out") {
		t.Errorf("found %q", got)
	}
}

func FuzzChanged(f *testing.F) {
	f.Add("SF:a.js\n"+positive, sign)
	f.Add(halfXML, half)
	f.Add("mode: count\nm/a/one.go:3.16,5.2 1 7\n", one)
	f.Fuzz(func(t *testing.T, profile, content string) {
		changes := []state.FileChange{added("a.js", content), added("src/pkg/half.py", content), added("a/one.go", content)}
		got, _ := coverage.Changed([][]byte{[]byte(profile)}, changes)
		if got != nil && (got.Lines.Total-got.Lines.Hit != len(got.Uncovered) || got.Branches.Hit > got.Branches.Total || got.Branches.Hit < 0) {
			t.Fatalf("figures do not add up: %+v", got)
		}
	})
}
