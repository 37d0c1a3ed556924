package detail

import (
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// Finding is a finding in its colour. It is the target of its own line.
type Finding struct {
	view.Finding
	Role themes.Role
}

// NewFinding gives a finding its colour.
func NewFinding(finding view.Finding) Finding {
	return Finding{Finding: finding, Role: RoleOf(finding.Tone)}
}

// Findings returns the latest findings on a slice in their colours, gravest source first.
func Findings(run *state.Run, slice *state.Slice) []Finding {
	var findings []Finding
	for _, finding := range view.Findings(run, slice) {
		findings = append(findings, NewFinding(finding))
	}
	return findings
}

// Describe gives the finding with the person's ruling on it.
func (f Finding) Describe(run *state.Run) paint.Line {
	name, said := paint.In(f.Role, f.Label).Bold(), paint.Markdown(f.Text)
	if ruling, ruled := run.Rulings[f.ID]; ruled {
		if ruling.Overruled {
			name, said = paint.Muted(f.Label), paint.Muted(f.Text)
		}
		name = paint.Dotted(name, paint.In(themes.Back, view.RulingWord(ruling)).Bold())
	}
	return paint.Cat(name, paint.Space(2), said)
}

// Item is the finding as a line of a list.
func (f Finding) Item(run *state.Run) scroll.Item {
	said := paint.Join(paint.Space(2), f.Describe(run), paint.Accent(words.At(f.File, f.Line)))
	return scroll.Item{Lead: paint.In(f.Role, "◆ "), Text: said, Target: f}
}
