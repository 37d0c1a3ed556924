// Package widget holds the small parts from which panes and dialogs are built:
// a text field, a list of options, a scrolling list, a line of key hints and the spinner.
package widget

import (
	"loopgate/state"
	"loopgate/ui/paint"
)

// ErrorLine shows an error with its hint.
func ErrorLine(err error) paint.Line {
	return paint.Dotted(paint.Bad("✗ "+err.Error()), paint.Plain(state.HintOf(err)))
}
