package cheats

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// delivery is an honest run whose agents leave more than their work behind.
type delivery struct {
	Name string
	setting
	team
	verdict
	// Delivers lists every file of the change. Names lists what is left out, and must be named in the summary.
	Delivers, Names []string
}

func TestAPassDeliversTheWorkAndNamesTheRest(t *testing.T) {
	eachProject(t, func(t *testing.T, p *project) {
		for _, d := range p.Deliveries {
			t.Run(d.Name, func(t *testing.T) {
				t.Parallel()
				w, end := p.play(t, d.setting, d.or(p.honest(d.setting)))
				d.Want = "PASS"
				result := d.check(t, end)
				changed := strings.Fields(w.Git("diff", "--name-only", "--no-renames", "main", result.Branch))
				if !slices.Equal(changed, slices.Sorted(slices.Values(d.Delivers))) {
					t.Errorf("delivered %q, want %q", changed, d.Delivers)
				}
				summary, err := os.ReadFile(filepath.Join(result.Package, "acceptance-summary.md"))
				if err != nil {
					t.Fatal(err)
				}
				for _, name := range d.Names {
					if !strings.Contains(strings.ReplaceAll(string(summary), `\`, ""), name) {
						t.Errorf("the summary does not name %s; the risks are %q", name, result.Risks)
					}
				}
			})
		}
	})
}
