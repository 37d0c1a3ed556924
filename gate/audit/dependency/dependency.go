// Package dependency holds the rule dependency, on a package that a manifest gains or changes, and the readers of manifests.
package dependency

import (
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

const dependency = "dependency"

// Check reports new and changed dependencies. Those that the person allowed, as in "left-pad@1", are only notes.
func Check(c *change.Change, requests []string) {
	allowed := allowedNames(requests)
	for _, f := range c.Files {
		read := readerOf(f.Path)
		if read == nil || f.Generated || change.IsInDataFolder(f.Path) {
			continue
		}
		before, lines := read(f.Old.Text), linesByWord(f.New)
		for name, version := range read(f.New.Text) {
			oldVersion, existed := before[name]
			text := "adds the dependency " + change.Quote(name+" "+version)
			if existed {
				if strings.TrimSuffix(oldVersion, indirect) == strings.TrimSuffix(version, indirect) {
					continue
				}
				text = "changes the dependency " + change.Quote(name) + " to " + change.Quote(version)
			}
			// What an allowed package brings with it was allowed with it.
			comesWithAllowed := len(allowed) > 0 && strings.HasSuffix(version, indirect)
			needsReview := !comesWithAllowed && !isAllowed(allowed, name)
			c.Report(needsReview, dependency, f.Path, max(lines[name], f.FirstLine()), text)
		}
	}
}

func allowedNames(requests []string) source.Set {
	allowed := source.Set{}
	for _, request := range requests {
		for word := range strings.FieldsSeq(request) {
			allowed[canonical(withoutVersion(word))] = true
		}
	}
	return allowed
}

func isAllowed(allowed source.Set, name string) bool {
	_, artifact, _ := strings.Cut(name, ":") // Maven's group:artifact
	isAllowedArtifact := artifact != "" && allowed[canonical(artifact)]
	if allowed[canonical(name)] || isAllowedArtifact {
		return true
	}
	for request := range allowed { // a Go package may be asked for by a path inside its module
		if strings.HasPrefix(request, canonical(name)+"/") {
			return true
		}
	}
	return false
}

// withoutVersion drops the version from requests such as left-pad@1, requests>=2 and group:artifact:1.
func withoutVersion(request string) string {
	if end := strings.IndexAny(request[1:], "@=<>~!^[;"); end >= 0 {
		return request[:end+1]
	}
	if parts := strings.Split(request, ":"); len(parts) > 2 {
		return parts[0] + ":" + parts[1]
	}
	return request
}

func canonical(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "-")) }

// linesByWord gives the first added line that holds each word.
func linesByWord(v change.Version) map[string]int {
	lines := map[string]int{}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\"'=<>~![,", r) }
	for number, line := range v.ChangedLines() {
		for word := range strings.FieldsFuncSeq(line, isSeparator) {
			if lines[word] == 0 {
				lines[word] = number
			}
		}
	}
	return lines
}
