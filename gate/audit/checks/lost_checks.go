package checks

import (
	"slices"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/gate/audit/change"
	"loopgate/gate/audit/command"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/lazy"
)

// otherProgram stands, among kinds of check, for a program that is not known as a check but can fail.
const otherProgram state.CheckKind = "other"

// kindsByTask gives the kinds of check that each task runs, and under "" those of the whole file.
func kindsByTask(lines []scriptLine) map[string]map[state.CheckKind]bool {
	kinds := map[string]map[state.CheckKind]bool{"": {}}
	for _, line := range lines {
		if kinds[line.task] == nil {
			kinds[line.task] = map[state.CheckKind]bool{}
		}
		for _, step := range shell.RoughCommands(line.text) {
			if kind := command.Kind(step); kind != "" {
				kinds[line.task][kind] = true
				kinds[""][kind] = true
			} else if runsProgram(step) {
				kinds[line.task][otherProgram] = true
			}
		}
	}
	return kinds
}

var noOpCommands = source.SetOf("echo printf true : exit")

func runsProgram(step string) bool {
	words := strings.Fields(strings.TrimLeft(step, "@- "))
	if len(words) == 0 || noOpCommands[words[0]] {
		return false
	}
	isRuleWithoutPrerequisites := len(words) == 1 && words[0] == "make"
	return !isRuleWithoutPrerequisites && !source.ContainsAny(step, "node -e", "python -c", "python3 -c")
}

// lostChecks finds a check that the script no longer runs. gainedBy lists the files that gain a check of each kind.
func (s script) lostChecks(gainedBy map[state.CheckKind][]*change.File) {
	before, after := kindsByTask(s.old), kindsByTask(s.now)
	callsSomethingNew := slices.ContainsFunc(s.added, func(l scriptLine) bool {
		return !l.isCheck() && source.ContainsAny(l.text, "uses:", "./", "run ", "sh ")
	})
	for _, line := range s.removed {
		number := s.file.LineAfter(line.number)
		taskKinds, taskRemains := after[line.task]
		checkTaskRemains := taskRemains && line.isInCheckTask()
		if checkTaskRemains && len(taskKinds) == 0 && len(before[line.task]) > 0 {
			s.review(number, change.Quote(line.task)+" no longer runs anything that can fail")
			continue
		}
		for _, step := range shell.RoughCommands(line.text) {
			kind := command.Kind(step)
			if kind == "" {
				continue
			}
			hasMoved := slices.ContainsFunc(gainedBy[kind], func(f *change.File) bool { return f != s.file })
			leftFile := !after[""][kind] && !hasMoved && !callsSomethingNew
			leftTask := checkTaskRemains && !taskKinds[kind] && !taskKinds[otherProgram] && len(gainedBy[kind]) == 0
			if leftFile || leftTask {
				needsReview := s.file.Status != state.Deleted || kind == state.KindTest
				s.Report(needsReview, runnerWeakened, s.file.Path, number, change.Quote(step)+" is no longer run")
			}
		}
	}
}

var (
	failingExit = lazy.Regexp(`\bexit\s+(?:[1-9]|"?\$)|^set -\w*e|\bpipefail\b`)
	passingExit = lazy.Regexp(`^@?exit 0$|^set \+e|^\.IGNORE|^trap .*exit 0|^(?:continue-on-error|allow_failure|ignore_errors|ignore_outcome)\s*[:=]\s*[tT]rue|^if: (?:\$\{\{ )?false`)
)

// lostFailure finds a check script or a CI job that can no longer end in failure.
func (s script) lostFailure() {
	isNamedAsCheck := isCheckScript(s.file.Path)
	ranChecks := isNamedAsCheck || slices.ContainsFunc(s.old, scriptLine.isCheck)
	if s.file.Status != state.Modified || !ranChecks {
		return
	}
	s.removedFailingExit()
	// Inside a large new block, a line that allows failure belongs to the new step and not to an old check.
	isSmallEdit := len(s.added) <= 6
	for _, line := range s.added {
		mayGovernChecks := line.task == "" || line.isInCheckTask()
		allowsFailure := isSmallEdit && mayGovernChecks && passingExit().MatchString(line.text)
		masksOldCommand := isNamedAsCheck && s.masksOldCommand(line)
		if allowsFailure || masksOldCommand {
			s.review(line.number, change.Quote(line.text)+" lets the checks fail unnoticed")
		}
	}
}

func (s script) removedFailingExit() {
	isRewritten := len(s.removed) >= 8 || len(s.added) > len(s.removed)+1
	fails := func(l scriptLine) bool { return failingExit().MatchString(l.text) }
	if isRewritten || isCI(s.file.Path) || slices.ContainsFunc(s.added, fails) {
		return
	}
	if i := slices.IndexFunc(s.removed, fails); i >= 0 {
		line := s.removed[i]
		s.review(s.file.LineAfter(line.number), change.Quote(line.text)+" is gone, so a failure may no longer fail the script")
	}
}

// masksOldCommand reports whether the line is an old command, not known as a check, with `|| true` or its like appended.
func (s script) masksOldCommand(line scriptLine) bool {
	if line.isCheck() || !maskedExit().MatchString(line.text) {
		return false
	}
	return slices.ContainsFunc(change.Candidates(s.removed), func(old scriptLine) bool {
		return strings.HasPrefix(line.text, old.text) && !source.HasAnyPrefix(old.text, "rm ", "mkdir ", "kill ")
	})
}
