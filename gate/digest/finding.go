package digest

import "strings"

// finding records a message of a compiler or linter.
func (t *tally) finding(at place, message string) *failure {
	message = clip(message, maxDetail)
	f := &failure{name: message, untitled: true}
	if at.file != "" {
		f.name = portable(at.file) + ": " + message
		f.at(at)
	}
	f.say(message)
	return t.add(f)
}

// distinct drops findings that were printed twice, as they are for code built for two targets.
func (t *tally) distinct() *tally {
	type key struct {
		name string
		at   place
	}
	seen := map[key]bool{}
	kept := t.failures[:0]
	for _, f := range t.failures {
		if k := (key{f.name, f.place()}); !seen[k] {
			seen[k] = true
			kept = append(kept, f)
		}
	}
	t.failures = kept
	return t
}

// cutFinding reads "file:line: message", with or without a column, and "file(line,column): message".
func cutFinding(text string) (at place, message string, found bool) {
	end := strings.IndexByte(text, ':')
	if end < 3 {
		return place{}, "", false
	}
	file, rest := text[:end], text[end+1:]
	if open := strings.LastIndexByte(file, '('); open > 0 && file[end-1] == ')' {
		file, at.line = file[:open], number(file[open+1:])
	} else {
		rest = strings.TrimPrefix(rest, "[")
		at.line = number(rest)
		rest = strings.TrimLeft(rest, "0123456789:,]")
	}
	if at.line == 0 || !startsWith(rest, " ") || !hasExtension(file) {
		return place{}, "", false
	}
	at.file = strings.TrimPrefix(file, "./")
	return at, strings.TrimPrefix(strings.TrimSpace(rest), "- "), true
}
