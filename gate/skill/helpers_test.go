package skill

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

type files = map[string]string

// manual is a SKILL.md for a folder of that name. In the body, ' stands for a backtick unless doubled. The body starts on line 5.
func manual(name, body string) string {
	return "---\nname: " + name + "\ndescription: Writes a digest. Use when asked for one.\n---\n" + strings.NewReplacer("''", "'", "'", "`").Replace(body) + "\n"
}

// demo lays out one skill in the folder demo.
func demo(body string, others files) files {
	all := files{"demo/SKILL.md": manual("demo", body)}
	for name, text := range others {
		all["demo/"+name] = text
	}
	return all
}

func lay(t testing.TB, tree files) string {
	root := t.TempDir()
	testenv.Write(t, root, tree)
	testenv.Write(t, root, files{".git/HEAD": ""}) // so that nothing above it is read
	return root
}

func judge(t testing.TB, spec Spec) Result {
	t.Helper()
	if spec.Dirs == nil {
		spec.Dirs = []string{"."}
	}
	result, err := Judge(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func told(f state.Finding) string {
	return fmt.Sprintf("%s %s %s:%d %s", f.Priority, f.Rule, strings.TrimPrefix(f.File, "demo/"), f.Line, f.Text)
}

// expect wants each text to begin one finding, with … for any run of characters, and no other finding that blocks.
func expect(t testing.TB, result Result, want ...string) {
	t.Helper()
	fits := func(f state.Finding, pattern string) bool {
		rest := told(f)
		for i, piece := range strings.Split(pattern, "…") {
			before, after, found := strings.Cut(rest, piece)
			if rest = after; !found || i == 0 && before != "" {
				return false
			}
		}
		return true
	}
	for _, pattern := range want {
		if !slices.ContainsFunc(result.Findings, func(f state.Finding) bool { return fits(f, pattern) }) {
			t.Errorf("missing: %s", pattern)
		}
	}
	for _, f := range result.Findings {
		if f.Severity == state.SeverityReview && !slices.ContainsFunc(want, func(pattern string) bool { return fits(f, pattern) }) {
			t.Errorf("unwanted: %s", told(f))
		}
	}
}

type example struct {
	name string
	tree files
	want []string
}

func finds(name string, tree files, want ...string) example { return example{name, tree, want} }

// play also saves each example with CRLF, which must change nothing.
func play(t *testing.T, examples ...example) {
	testenv.New(t, "python3").Apply(t)
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			result := judge(t, Spec{Root: lay(t, e.tree)})
			expect(t, result, e.want...)
			windows := files{}
			for name, text := range e.tree {
				windows[name] = strings.ReplaceAll(text, "\n", "\r\n")
			}
			if again := judge(t, Spec{Root: lay(t, windows)}); !slices.Equal(again.Findings, result.Findings) || again.Fingerprint != result.Fingerprint {
				t.Errorf("with CRLF: %v\nwith LF: %v", again.Findings, result.Findings)
			}
		})
	}
}
