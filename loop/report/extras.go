package report

import "loopgate/state/words"

// Extras are what a pull request holds, or its proof had, beyond the run's own commits.
type Extras struct {
	// Files are the carried ones that it needs, and Commits the author's unpushed ones.
	Files, Commits []string
	// Withheld counts the local files that hold a secret.
	Withheld int
}

// Markdown ends a pull request's body. It is "" when there are no extras.
func (e Extras) Markdown() string {
	var m markdown
	for _, part := range []struct {
		heading string
		names   []string
	}{
		{"Uncommitted files that the change needs", e.Files},
		{"Earlier commits that the change needs", e.Commits},
	} {
		if len(part.names) > 0 {
			m.line("\n### %s\n", part.heading)
		}
		start := m.Len()
		for i, name := range part.names {
			if m.Len()-start > extrasLength {
				m.line("- and %d more", len(part.names)-i)
				break
			}
			m.item(code(words.Truncate(visible(name), 200)))
		}
	}
	if e.Withheld > 0 {
		m.line("\nLeft out, for holding a secret: %s. The checks had any that git does not track.", words.Plural(e.Withheld, "local file"))
	}
	return m.String()
}

// extrasLength lets both lists fit between the summary and GitHub's limit.
const extrasLength = 2200
