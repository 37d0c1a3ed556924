package coverage

import "loopgate/state"

// line is an executable line.
type line struct {
	hit bool
	// taken holds lcov's branches by name. Cobertura only counts them.
	taken   map[string]bool
	counted state.Ratio
}

func (l *line) branches() state.Ratio {
	hit := 0
	for _, taken := range l.taken {
		if taken {
			hit++
		}
	}
	return state.Ratio{Hit: max(hit, l.counted.Hit), Total: max(len(l.taken), l.counted.Total)}
}

func (l *line) count(branches state.Ratio) {
	l.counted = state.Ratio{Hit: max(l.counted.Hit, branches.Hit), Total: max(l.counted.Total, branches.Total)}
}

func (l *line) take(branch string, taken bool) {
	if l.taken == nil {
		l.taken = map[string]bool{}
	}
	l.taken[branch] = l.taken[branch] || taken
}

func lineOf(lines map[int]*line, number int) *line {
	if lines[number] == nil {
		lines[number] = &line{}
	}
	return lines[number]
}
