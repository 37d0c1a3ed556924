package view

import (
	"loopgate/loop"
	"loopgate/state"
)

// StagesToGoBackTo lists the stages that a person may send the lane in focus back to. With none, the error says why.
func StagesToGoBackTo(run *state.Run) ([]state.Stage, error) {
	var stages []state.Stage
	for _, stage := range state.Stages {
		if mayGoBack(run, stage) == nil {
			stages = append(stages, stage)
		}
	}
	if len(stages) == 0 {
		return nil, mayGoBack(run, state.StageImplement)
	}
	return stages, nil
}

func mayGoBack(run *state.Run, to state.Stage) error {
	_, _, err := loop.Obey(run, state.GoBack{To: to, Fact: "any reason"})
	return err
}

// MayChangeWork says why a person cannot now edit a file of the lane's work or restore frozen work, if they cannot.
func MayChangeWork(run *state.Run, lane *state.Lane) error { return loop.MayReplace(run, lane) }

// LockedFiles lists the files of every gate that stands, which a maker may not change.
func LockedFiles(run *state.Run) []string { return loop.GateFiles(run) }
