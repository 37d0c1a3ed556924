// Package card finds the criteria and the prohibitions in a task card or a Markdown plan.
package card

import (
	"strings"

	"loopgate/state"
	"loopgate/state/lazy"
	"loopgate/state/markdown"
)

var (
	// label matches a line that people use as a heading: #text, **bold**, 【text】, or a short one that ends in a colon.
	label    = lazy.Regexp(`^(?:#.+|\*\*[^*]+\*\*\s*[:：]?|【.+】|[^-*+\d].{0,40}[:：])$`)
	checkbox = lazy.Regexp(`^\[([ xX])\]\s*(.+)`)

	criteriaHeading     = lazy.Regexp(`(?i)criteria|acceptance|done when|definition of done|验收|完成标准|完成定义`)
	prohibitionsHeading = lazy.Regexp(`(?i)out of scope|non-?goals?|do not|don.t|must not|never|prohibit|forbid|constraints?|禁止|不要|不得|不做|范围外|约束`)
)

// Read finds the lists in a request. A request of one line is a goal and has none. Code blocks are not read.
func Read(request string) state.Card {
	var card state.Card
	if !strings.Contains(request, "\n") {
		return card
	}
	heading := ""
	for _, block := range markdown.Read(request, markdown.Options{}) {
		switch {
		case block.Code != nil:
		case block.Marker != "":
			addItem(&card, heading, block.Content)
		case block.Level > 0, label().MatchString(block.Content):
			heading = block.Content
		}
	}
	return card
}

// addItem adds a list item to the card as what its heading or its own form makes it.
func addItem(card *state.Card, heading, item string) {
	isOpen, isDone := false, false
	if match := checkbox().FindStringSubmatch(item); match != nil {
		isOpen, isDone = match[1] == " ", match[1] != " "
		item = match[2]
	}
	switch {
	case isDone, item == "":
	case prohibitionsHeading().MatchString(heading), state.ProhibitedPath(item) != "":
		card.Prohibitions = append(card.Prohibitions, item)
	case isOpen, criteriaHeading().MatchString(heading):
		card.Criteria = append(card.Criteria, item)
	}
}
