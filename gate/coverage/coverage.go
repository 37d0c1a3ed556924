// Package coverage says how much of a change the tests ran, from the profiles that they wrote.
package coverage

import (
	"maps"
	"slices"

	"loopgate/state"
)

// Changed measures the changed, executable lines of product code against Go profiles, lcov
// and Cobertura files. It returns nil when no profile says anything about the changed code.
func Changed(profiles [][]byte, changes []state.FileChange) (*state.Coverage, error) {
	files := productFiles(changes)
	for _, raw := range profiles {
		profile, err := parse(raw)
		if err != nil {
			return nil, state.Hinted("point the check's `coverage` at a Go profile, an lcov file or Cobertura XML", "unreadable coverage profile: %w", err)
		}
		profile.applyTo(files)
	}
	var total state.Coverage
	for _, file := range files {
		file.addTo(&total)
	}
	if total.Lines.Total == 0 {
		return nil, nil
	}
	return &total, nil
}

// applyTo gives each changed file what the profile holds on it.
func (p profile) applyTo(files []*file) {
	records, languages := p.locate(files), map[string]bool{}
	for name := range p {
		languages[languageOf(name)] = true
	}
	for _, file := range files {
		if record := records[file]; record != nil {
			file.merge(record)
		}
		file.expected = file.expected || languages[languageOf(file.Path)]
	}
}

// addTo counts the file's changed lines. If a profile should have named the file and none did, none of them ran.
func (f *file) addTo(total *state.Coverage) {
	lines := f.lines
	if lines == nil && f.expected {
		lines = map[int]*line{}
		for _, number := range f.guessExecutable() {
			lines[number] = &line{}
		}
	}
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		if !f.changed[number] {
			continue
		}
		line := lines[number]
		total.Lines.Total++
		total.Branches.Total += line.branches().Total
		total.Branches.Hit += line.branches().Hit
		if line.hit {
			total.Lines.Hit++
		} else {
			total.Uncovered = append(total.Uncovered, state.Place{File: f.Path, Line: number})
		}
	}
}
