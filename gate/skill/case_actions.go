package skill

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/state/lazy"
)

// action is a tool call, with what it did to the skill's files.
type action struct {
	toolCall
	// scripts holds those that it ran, and uses the paths that it used by itself.
	scripts []scriptRun
	uses    []script.Use
}

func (a action) ranScript() bool { return len(a.scripts) > 0 }

// scriptRun is one start of a script.
type scriptRun struct {
	script.Facts
	// file is from the skill.
	file            string
	failed, crashed bool
}

// crash finds a crash in a command's output, where a pipe or `|| true` hides its status.
var crash = lazy.Regexp(`(?m)^Traceback \(most recent call last\)|^Node\.js v\d+|: line \d+: .*(command not found|unbound variable|syntax error)`)

func (r *caseRun) actionOf(c toolCall) action {
	a := action{toolCall: c}
	switch c.Tool {
	case "read", "search":
		a.uses = []script.Use{{Path: script.PathOf(c.Text), Access: script.Reads}}
	case "write", "edit":
		a.uses = []script.Use{{Path: script.PathOf(c.Text), Access: script.Writes}}
	case "run":
		facts := script.Commands(c.Text, 1)
		a.uses = facts.Uses
		for _, call := range facts.Calls {
			if run, ok := r.scriptRunOf(call); ok {
				a.scripts = append(a.scripts, run)
			}
		}
		a.markFailure()
	}
	return a
}

// scriptRunOf returns what a script does that the agent started. It is false for one that the agent wrote, or that lies elsewhere.
func (r *caseRun) scriptRunOf(call script.Call) (scriptRun, bool) {
	file := r.findScript(r.instructions(), call.Name)
	if p := r.scripts[file]; p != nil {
		run := scriptRun{Facts: p.Read(r.skill, call.Args), file: file}
		importsOwnModule := slices.ContainsFunc(run.Imports, func(i script.Import) bool { return r.Module(file, i.Name) != nil })
		if importsOwnModule || len(run.Calls) > 0 {
			run.ReadsUnknown = true
		}
		return run, true
	}
	run := scriptRun{Facts: script.Facts{ReadsUnknown: true}, file: cmp.Or(file, call.Name)}
	isForeign := slices.Contains(r.changed, run.file) || path.IsAbs(run.file)
	return run, slices.Contains(r.files, run.file) || !isForeign
}

// markFailure marks the script that failed: the one that the output names, or else the last.
func (a *action) markFailure() {
	crashed := crash().MatchString(a.result.Text)
	failed := a.result.Failed || crashed
	if !failed || !a.ranScript() {
		return
	}
	i := slices.IndexFunc(a.scripts, func(run scriptRun) bool { return strings.Contains(a.result.Text, path.Base(run.file)) })
	if i < 0 {
		i = len(a.scripts) - 1
	}
	a.scripts[i].failed, a.scripts[i].crashed = true, crashed
	if strings.Contains(a.Text, "&&") {
		a.scripts = a.scripts[:i+1] // the later ones did not run
	}
}

// accesses reports whether the action, or a script that it ran, accesses the file in one of the ways.
func (a action) accesses(file string, ways ...script.Access) bool {
	uses := a.uses
	for _, run := range a.scripts {
		uses = slices.Concat(uses, run.Uses)
	}
	return slices.ContainsFunc(uses, func(use script.Use) bool {
		return slices.Contains(ways, use.Access) && use.Name != "" && paths.Overlap(use.Name, file)
	})
}

// mayRead is also true of a script whose reads are not all known, and of a plain command that names the file.
func (a action) mayRead(file string) bool {
	if a.accesses(file, script.Reads, script.Passes) {
		return true
	}
	if a.ranScript() {
		return slices.ContainsFunc(a.scripts, func(run scriptRun) bool { return run.ReadsUnknown })
	}
	return a.Tool == "run" && strings.Contains(a.Text, file) && !a.accesses(file, script.Writes)
}
