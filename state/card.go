package state

import "loopgate/state/lazy"

// Card holds the lists of a task card or a Markdown plan. They bind the run, whatever the planner makes of the text.
// Package card reads them.
type Card struct {
	// Criteria are its open checkboxes, and the items under a heading of criteria.
	Criteria     []string `json:"criteria,omitempty"`
	Prohibitions []string `json:"prohibitions,omitempty"`
}

var doNotChange = lazy.Regexp("(?i)^(?:(?:do not|don.t|never|must not) (?:touch|change|modify|edit) |(?:禁止|不要|不得)(?:修改|改动|改|动)\\s*)`([^`\\s]+)`[.。]?$")

// ProhibitedPath returns the path in a sentence that says nothing but "do not change `path`", or else "".
func ProhibitedPath(sentence string) string {
	match := doNotChange().FindStringSubmatch(sentence)
	if match == nil {
		return ""
	}
	return match[1]
}

// Untouchable lists the paths that the prohibitions forbid changing.
func (c Card) Untouchable() []string {
	var paths []string
	for _, prohibition := range c.Prohibitions {
		if path := ProhibitedPath(prohibition); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
