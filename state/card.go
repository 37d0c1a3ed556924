package state

import (
	"regexp"
	"strings"
	"sync"
)

// Card is what a task card or a Markdown plan asks for in lists. It holds whatever the planner makes of it.
type Card struct {
	// Criteria are its open checkboxes, and the items under a heading of criteria.
	Criteria     []string `json:"criteria,omitempty"`
	Prohibitions []string `json:"prohibitions,omitempty"`
}

var cardForms = sync.OnceValue(func() (forms struct{ heading, item, criteria, prohibitions, hands *regexp.Regexp }) {
	forms.heading = regexp.MustCompile(`^(?:#+\s*(.+)|\*\*([^*]+)\*\*\s*[:：]?|【(.+)】|([^-*+\d].{0,40})[:：])$`)
	forms.item = regexp.MustCompile(`^(?:[-*+•]\s+|\d+[.)]\s+|\d+[、）]\s*)(?:\[([ xX])\]\s*)?(.+)`)
	forms.criteria = regexp.MustCompile(`(?i)criteria|acceptance|done when|definition of done|验收|完成标准|完成定义`)
	forms.prohibitions = regexp.MustCompile(`(?i)out of scope|non-?goals?|do not|don.t|must not|never|prohibit|forbid|constraints?|禁止|不要|不得|不做|范围外|约束`)
	forms.hands = regexp.MustCompile("(?i)^(?:(?:do not|don.t|never|must not) (?:touch|change|modify|edit) |(?:禁止|不要|不得)(?:修改|改动|改|动)\\s*)`([^`\\s]+)`[.。]?$")
	return forms
})

// ReadCard finds the lists in a request. Text in code blocks is not read.
func ReadCard(request string) Card {
	if !strings.Contains(request, "\n") {
		return Card{}
	}
	var card Card
	var section string
	fenced, forms := false, cardForms()
	for line := range strings.Lines(request) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") {
			fenced = !fenced
		}
		item := forms.item.FindStringSubmatch(line)
		switch {
		case fenced:
		case item == nil && forms.heading.MatchString(line):
			section = line
		case item == nil, strings.EqualFold(item[1], "x"):
		case forms.prohibitions.MatchString(section), forms.hands.MatchString(item[2]):
			card.Prohibitions = append(card.Prohibitions, item[2])
		case item[1] == " " || forms.criteria.MatchString(section):
			card.Criteria = append(card.Criteria, item[2])
		}
	}
	return card
}

// Untouchable lists the paths of the prohibitions that say nothing but "do not change `path`".
func (c Card) Untouchable() []string {
	var paths []string
	for _, prohibition := range c.Prohibitions {
		if path := cardForms().hands.FindStringSubmatch(prohibition); path != nil {
			paths = append(paths, path[1])
		}
	}
	return paths
}
