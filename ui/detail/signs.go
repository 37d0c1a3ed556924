package detail

import (
	"cmp"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/themes"
	"loopgate/ui/paint"
)

// looks gives each tone a sign as well as a colour, since colour alone does not reach everyone.
var looks = map[view.Tone]struct {
	sign string
	role themes.Role
}{
	view.Good:    {"✓", themes.Good},
	view.Bad:     {"✗", themes.Bad},
	view.Doubt:   {"!", themes.Warn},
	view.Waiting: {"‖", themes.Warn},
	view.Back:    {"↩", themes.Back},
	view.Person:  {"●", themes.Back},
	view.Claim:   {"·", themes.Muted},
	view.Neutral: {"■", themes.Accent},
	view.Quiet:   {"–", themes.Muted},
}

// RoleOf is a tone's colour.
func RoleOf(tone view.Tone) themes.Role { return looks[tone].role }

// Sign is a tone's sign, in its colour.
func Sign(tone view.Tone) paint.Line { return paint.In(RoleOf(tone), looks[tone].sign) }

// Light is a standing with its sign, such as "✓ GREEN". It is nil for the zero standing.
func Light(standing view.Standing) paint.Line {
	if standing.Tone == "" {
		return nil
	}
	return signed(standing).Bold()
}

func signed(standing view.Standing) paint.Line {
	return paint.In(RoleOf(standing.Tone), looks[standing.Tone].sign+" "+standing.Word)
}

// Mark is an outcome's sign. What did not run has an empty circle.
func Mark(outcome state.Outcome) paint.Line { return passMark(view.OutcomeStanding(outcome).Tone) }

func passMark(tone view.Tone) paint.Line {
	if tone == view.Good || tone == view.Bad {
		return Sign(tone)
	}
	return paint.Muted("○")
}

// unfinishedSigns are for the statuses that are no verdict.
var unfinishedSigns = map[state.Status]string{state.StatusParked: "●", state.StatusRunning: "▸"}

// Status returns a status in words with its sign, and its colour.
func Status(status state.Status) (string, themes.Role) {
	standing := view.StatusStanding(status)
	sign := cmp.Or(unfinishedSigns[status], "‖")
	if status.Verdict() {
		sign = looks[standing.Tone].sign
	}
	return sign + " " + standing.Word, RoleOf(standing.Tone)
}
