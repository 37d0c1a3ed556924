package state

// Journals of format 1 name no lane and no step, since a run then did one thing at a time.
// Both follow from the entries before, so they are worked out as the journal is read.

// WithOrigin returns the entry with its lane and step. The run must have folded all the entries before it.
func (r *Run) WithOrigin(entry Entry) Entry {
	if entry.Step != 0 {
		return entry
	}
	entry.Origin = Origin{Step: r.LastStep + 1}
	if len(r.Lanes) == 0 {
		return entry
	}
	lane := r.Focus()
	entry.Lane = lane.ID()
	switch event := entry.Event.(type) {
	case *Entered:
		if event.Slice > 0 {
			entry.Lane = r.Slices[event.Slice-1].ID
		}
	case *TurnEnded:
		entry.Step = r.Turns[event.N-1].Step
	case *StepStarted, *Prepared, *Detected, *Checked, *Drafted, *Moved, *TestsReverted, *Audited, *Strength:
		if len(lane.Steps) > 0 {
			entry.Step = lane.Steps[0].ID
		}
	}
	return entry
}
