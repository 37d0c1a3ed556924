package report

import (
	"strings"

	"loopgate/state/words"
)

// Extras are what a pull request holds, or its proof had, beyond the run's own commits.
type Extras struct {
	// Files are the carried ones that it needs, and Commits the author's unpushed ones.
	Files, Commits []string
	// Withheld counts the local files that hold a secret.
	Withheld int
}

// Markdown ends a pull request's body with a fold, whose title says what is in it. It is "" when there are no extras.
func (e Extras) Markdown() string {
	var counts []string
	for _, kind := range []struct {
		count int
		noun  string
	}{{len(e.Files), "uncommitted file"}, {len(e.Commits), "earlier commit"}, {e.Withheld, "withheld file"}} {
		if kind.count > 0 {
			counts = append(counts, words.Plural(kind.count, kind.noun))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	var m markdown
	m.fold(compose("Beyond the run: %s", strings.Join(counts, ", ")), func() {
		m.nameList("Uncommitted files that the change needs", e.Files)
		m.nameList("Earlier commits that the change needs", e.Commits)
		if e.Withheld > 0 {
			m.line("\nLeft out, for holding a secret: %s. The checks had any that git does not track.", words.Plural(e.Withheld, "local file"))
		}
	})
	return m.String()
}

const (
	// nameListLength lets both lists fit between the summary and GitHub's limit.
	nameListLength = 2200
	nameLength     = 200
)

func (m *markdown) nameList(heading string, names []string) {
	if len(names) == 0 {
		return
	}
	m.line("\n### %s\n", heading)
	start := m.Len()
	for i, name := range names {
		if m.Len()-start > nameListLength {
			m.line("- and %d more", len(names)-i)
			return
		}
		m.bullet(code(words.Truncate(visible(name), nameLength)))
	}
}
