package report

import (
	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/words"
)

// checkRow is a check with its result. Took is empty if it has not run.
type checkRow struct {
	Name, Command string
	Standing      view.Standing
	Took          string
	Digest        string
	Notes         []item
	// Log and Artifacts are files of the package.
	Log       string
	Artifacts []string
	// notDue is set for a check that the change did not call for.
	notDue bool
	// commandFailed is set when the command itself failed, so that its digest tells why.
	commandFailed bool
}

// Unfolded reports whether the page shows the row's output without a click.
func (r checkRow) Unfolded() bool {
	return r.Standing.Tone == view.Bad || r.Standing.Tone == view.Doubt
}

func checkRowOf(checked *state.Checked) checkRow {
	standing := view.CheckStanding(checked)
	row := checkRow{
		Name: checked.Name, Command: checked.Run, Standing: standing, Took: roundedTime(checked.Took.Std()),
		Digest: checked.Text, Log: checked.Log, Artifacts: checked.Artifacts, commandFailed: standing.Tone == view.Bad,
	}
	if standing == view.CouldNotRun {
		row.Digest = checked.Unavailable
	}
	return row
}

// checkRows lists the checks on the final work, the gravest first.
func checkRows(run *state.Run, final *state.Lane, result *state.Result) []checkRow {
	failed := result.Status == state.StatusFail
	if len(run.Slices) == 0 && !failed {
		return nil
	}
	var rows []checkRow
	for _, check := range view.JudgedChecks(run, final, result.Checks) {
		row := checkRow{Command: check.Command, notDue: !failed}
		if check.Checked != nil {
			row = checkRowOf(check.Checked)
		}
		row.Name, row.Standing, row.Notes = check.Name, check.Standing, checkNotes(check)
		rows = append(rows, row)
	}
	return rows
}

func checkNotes(check view.JudgedCheck) []item {
	var notes []item
	if check.Standing == view.NotAccepted {
		notes = append(notes, item{Text: "The command passed, but not every test that had to run and pass was seen to.", Tone: view.Bad})
	}
	if len(check.Known) > 0 {
		notes = append(notes, item{Label: "Failed before the change too", Text: words.List(check.Known), Tone: view.Doubt})
	}
	if len(check.Flaky) > 0 {
		notes = append(notes, item{Label: "Flaky", Text: words.List(check.Flaky), Tone: view.Doubt})
	}
	return notes
}
