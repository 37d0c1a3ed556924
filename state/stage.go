// Package state is loopgate's vocabulary: the events of a run, what agents
// reply, and the Run that the events fold into. It holds no rule of the method.
package state

import "slices"

// Stage is one of the method's five stages.
type Stage string

// The stages, in order.
const (
	StageFrame     Stage = "frame"
	StageModel     Stage = "model"
	StageGate      Stage = "gate"
	StageImplement Stage = "implement"
	StageVerify    Stage = "verify"
)

// Stages lists the stages in order.
var Stages = []Stage{StageFrame, StageModel, StageGate, StageImplement, StageVerify}

// Number is the stage's place from 1, or 0 for no stage.
func (s Stage) Number() int { return slices.Index(Stages, s) + 1 }

// Role is who takes the stage's turns.
func (s Stage) Role() Role {
	switch s {
	case StageGate:
		return Tester
	case StageImplement:
		return Maker
	case StageVerify:
		return Checker
	default:
		return Planner
	}
}

// Role is a job that an agent does. Roles share no conversation.
type Role string

// The roles.
const (
	Planner Role = "planner"
	Tester  Role = "tester"
	Maker   Role = "maker"
	Checker Role = "checker"
)

// AllRoles lists the roles in the order in which they first act.
var AllRoles = []Role{Planner, Tester, Maker, Checker}

// Writes reports whether the role's edits are kept.
func (r Role) Writes() bool { return r == Tester || r == Maker }

// Cause says why a turn is taken. Command agents get it as LOOPGATE_REASON.
type Cause string

// The causes.
const (
	CauseFirst      Cause = "first"
	CauseRetry      Cause = "retry"
	CauseAnswered   Cause = "answered"
	CauseSplit      Cause = "split"
	CauseRegression Cause = "regression"
)
