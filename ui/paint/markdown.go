package paint

import (
	"strings"

	"loopgate/themes"
)

// Markdown honours headings, bold and code, which agents use most.
func Markdown(line string) (styled Line) {
	if len(line) > maxText {
		return Plain(line)
	}
	if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
		return Strong(title[1:])
	}
	for i, part := range splitPairs(line, "`") {
		if i%2 == 1 {
			styled = append(styled, In(themes.Type, part)...)
			continue
		}
		for j, words := range splitPairs(part, "**") {
			if j%2 == 1 {
				styled = append(styled, Strong(words)...)
			} else {
				styled = append(styled, Plain(words)...)
			}
		}
	}
	return styled
}

// splitPairs splits at a mark, so that the parts with odd indexes are those between two marks.
// Text with an unclosed mark is left whole.
func splitPairs(s, mark string) []string {
	if strings.Count(s, mark)%2 == 1 {
		return []string{s}
	}
	return strings.Split(s, mark)
}
