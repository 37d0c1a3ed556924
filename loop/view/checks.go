package view

import (
	"maps"
	"slices"

	"loopgate/state"
)

// IsSealed reports whether a check ran hidden cases that had not joined the work. No output may show what it printed.
func IsSealed(checked *state.Checked) bool { return checked.Overlay.HiddenTurn != 0 }

// CheckName names one run of a check.
func CheckName(checked *state.Checked) string {
	if checked.Repeat > 0 {
		return checked.Name + ", again"
	}
	return checked.Name
}

// CheckStanding is how one run of a check fared by itself.
func CheckStanding(checked *state.Checked) Standing {
	standing := OutcomeStanding(checked.Outcome)
	if checked.Unavailable != "" && standing.Tone != Bad {
		return CouldNotRun
	}
	return standing
}

// VerifiedTone is the tone of a check once the method has compared it with the baseline.
func VerifiedTone(check state.CheckResult) Tone {
	switch {
	case !check.Green:
		return Bad
	case check.Excused(), len(check.Known) > 0, len(check.Flaky) > 0:
		return Doubt
	}
	return Good
}

// ProbeStanding is how a probe fared in one viewport.
func ProbeStanding(probe state.ProbeResult) Standing {
	if len(probe.Problems) > 0 {
		return OutcomeStanding(state.Failed)
	}
	return OutcomeStanding(state.Passed)
}

// NotAccepted is the standing of a command that passed while the method did not see it run all that it had to.
var NotAccepted = Standing{Tone: Bad, Word: "not accepted"}

// JudgedCheck is a check on a lane's work as the method judged it, which its exit status alone does not tell.
type JudgedCheck struct {
	Name, Command string
	Standing      Standing
	// Checked is nil if the check has not run on the work.
	Checked *state.Checked
	// Known and Flaky name the failures that do not count.
	Known, Flaky []string
}

// JudgedChecks lists the project's checks and all others that ran on the lane's work, the gravest first.
// outcomes are the method's, by name, as a Result has them.
func JudgedChecks(run *state.Run, lane *state.Lane, outcomes map[string]state.Outcome) []JudgedCheck {
	byName := checksByName(run, lane)
	var judged []JudgedCheck
	for _, check := range run.Project.Checks {
		if byName[check.Name] == nil {
			judged = append(judged, JudgedCheck{Name: check.Name, Command: check.Run, Standing: OutcomeStanding("")})
		}
	}
	listed := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		checked := byName[name]
		check := JudgedCheck{Name: name, Command: checked.Run, Standing: CheckStanding(checked), Checked: checked}
		check.applyOutcome(run, outcomes[name])
		check.applyVerified(lane)
		judged = append(judged, check)
		listed[checked.Run] = true
	}
	for _, checked := range slices.Backward(run.Checks) { // the gates of other slices
		if judgesWork(checked, lane) && !listed[checked.Run] {
			judged = append(judged, JudgedCheck{Name: checked.Name, Command: checked.Run, Standing: CheckStanding(checked), Checked: checked})
			listed[checked.Run] = true
		}
	}
	slices.SortStableFunc(judged, func(a, b JudgedCheck) int { return CompareTones(a.Standing.Tone, b.Standing.Tone) })
	return judged
}

// judgesWork leaves out a narrowed check, which counts only once it has become the gate.
func judgesWork(checked *state.Checked, lane *state.Lane) bool {
	return checked.Tree == lane.Tree && len(checked.Only) == 0
}

// checksByName finds the results on the lane's work. One command runs once whatever it is called, so a name is looked up by its command.
func checksByName(run *state.Run, lane *state.Lane) map[string]*state.Checked {
	byName := map[string]*state.Checked{}
	for _, checked := range run.Checks {
		if judgesWork(checked, lane) {
			byName[checked.Name] = checked
		}
	}
	lookUp := func(name string, request state.CheckRequest) {
		if checked := run.Checked(request); checked != nil {
			byName[name] = checked
		}
	}
	if gate := lane.Gate(); gate != nil {
		lookUp("gate", gate.On(lane.Tree))
	}
	for _, check := range run.Project.Checks {
		lookUp(check.Name, state.CheckRequest{Check: check, Tree: lane.Tree})
	}
	return byName
}

// applyOutcome corrects the standing where the method's outcome differs from the command's.
func (c *JudgedCheck) applyOutcome(run *state.Run, outcome state.Outcome) {
	isGate := c.Name == "gate"
	switch {
	case isGate && gatePartFails(run, c.Checked.Tree) && c.Standing.Tone == Good:
		// The part that fails is listed by itself.
	case c.Standing.Tone == Good && OutcomeStanding(outcome).Tone == Bad:
		c.Standing = NotAccepted
	case isGate && c.Standing.Tone == Bad && outcome == state.Passed:
		c.Standing = NoNewFailure
	}
}

// applyVerified corrects the standing by what the method found when it compared the check with the baseline.
func (c *JudgedCheck) applyVerified(lane *state.Lane) {
	if lane.Slice == nil {
		return
	}
	verified := lane.Slice.Verified
	if verified == nil || verified.Tree != lane.Tree {
		return
	}
	for _, result := range verified.Checks {
		if result.Name != c.Name {
			continue
		}
		c.Known, c.Flaky = result.Known, result.Flaky
		switch {
		case result.Green && c.Standing.Tone == Bad:
			c.Standing = NoNewFailure
		case !result.Green && c.Standing.Tone == Good:
			c.Standing = NotAccepted
		}
	}
}

// gatePartFails reports whether the gate's probes or hidden cases are red on a tree.
func gatePartFails(run *state.Run, tree string) bool {
	return slices.ContainsFunc(run.Checks, func(checked *state.Checked) bool {
		isPart := checked.Name == "gate-probes" || checked.Name == "hidden"
		return isPart && checked.Tree == tree && OutcomeStanding(checked.Outcome).Tone == Bad
	})
}
