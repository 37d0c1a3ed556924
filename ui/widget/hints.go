package widget

import (
	"math"
	"strings"

	"charm.land/bubbles/v2/help"

	"loopgate/ui/keys"
	"loopgate/ui/paint"
)

// HintGap stands between two hints.
const HintGap = "  "

// Hints sets key hints in a line.
func Hints(keyMap keys.Map, hints ...keys.Hint) paint.Line {
	return HintsWithin(math.MaxInt32, keyMap, hints...)
}

// HintsWithin sets as many whole hints as fit in a width.
func HintsWithin(width int, keyMap keys.Map, hints ...keys.Hint) paint.Line {
	if width <= 0 { // Bubbles would take it for no limit
		return nil
	}
	model := help.Model{ShortSeparator: HintGap}
	model.SetWidth(width)
	laidOut := strings.TrimSpace(model.ShortHelpView(keyMap.ShortHelp(hints...)))
	if laidOut == "" {
		return nil
	}
	// Colours are added here, and not by help's styles, because a Line takes no escapes.
	var parts []paint.Line
	for hint := range strings.SplitSeq(laidOut, HintGap) {
		name, label, _ := strings.Cut(hint, " ")
		parts = append(parts, paint.Cat(paint.Accent(name).Bold(), paint.Muted(" "+label)))
	}
	return paint.Join(paint.Plain(HintGap), parts...)
}
