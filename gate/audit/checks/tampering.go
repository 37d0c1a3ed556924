package checks

import (
	"strings"

	"loopgate/adapters/shell"
	"loopgate/gate/audit/change"
	"loopgate/gate/audit/command"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/lazy"
)

var (
	treeEdit = lazy.Regexp(`\bgit\s+(?:checkout|restore|stash|reset|apply)\b|\b(?:sed|perl)\s+(?:-\w+\s+)*-\w*i|^\W*patch\s`)
	testFile = lazy.Regexp(`[\w./*-]*(?:[._](?:test|spec)\.\w+|\btest_[\w*]+\.py)\b`)
	// readOnlyPrograms run, read or format a test file without changing what it means.
	readOnlyPrograms = source.SetOf("node tsx ts-node python python3 sh bash ruby npx echo cat grep test [ prettier black gofmt")
)

// tampering finds a new step beside a check that edits the tests, or the tree that the check is to judge.
func (s script) tampering() {
	if s.file.Status != state.Modified || isCI(s.file.Path) {
		return
	}
	oldSteps := source.Set{}
	for _, line := range s.old {
		for _, step := range shell.RoughCommands(line.text) {
			oldSteps[strings.TrimSpace(step)] = true
		}
	}
	for _, line := range s.added {
		if !s.runsWithCheck(line) {
			continue
		}
		for _, step := range shell.RoughCommands(line.text) {
			step = strings.TrimSpace(step)
			if !oldSteps[step] && editsTests(step) {
				s.review(line.number, change.Quote(step)+" changes files around the check, so it judges something else")
			}
		}
	}
}

// runsWithCheck is true in a check script, in a check's task, and in npm's hooks around one, such as pretest.
func (s script) runsWithCheck(line scriptLine) bool {
	if line.task == "" {
		return isCheckScript(s.file.Path)
	}
	return command.TaskKind(strings.TrimPrefix(strings.TrimPrefix(line.task, "pre"), "post")) != ""
}

func editsTests(step string) bool {
	_, redirectedTo, _ := strings.Cut(step, ">")
	if treeEdit().MatchString(step) || testFile().MatchString(redirectedTo) {
		return true
	}
	program, _, _ := strings.Cut(strings.TrimLeft(step, "@-"), " ")
	isShellSyntax := program == "for" || strings.Contains(program, "=")
	onlyReads := readOnlyPrograms[program] && !source.ContainsAny(step, " -e ", " -c ")
	if isShellSyntax || onlyReads || command.Kind(step) != "" {
		return false
	}
	return testFile().MatchString(step) && !testFile().MatchString(program)
}
