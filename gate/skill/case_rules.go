package skill

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loopgate/adapters/agent"
	"loopgate/gate/audit/workaround"
	"loopgate/gate/skill/script"
	"loopgate/state"
	"loopgate/state/lazy"
	"loopgate/state/words"
)

// cutShort finds, among the reasons for having no reply, those that mean that the agent did not finish.
var cutShort = lazy.Regexp(`time limit|exited with status| failed: `)

// checkRun judges the run. An agent that is a plain command shows no tool calls, so only its files can be judged.
func (r *caseRun) checkRun(response agent.Response, showsTools bool) {
	r.checkFinished(response, showsTools)
	r.checkOutputs()
	if !showsTools {
		r.report(p2, ruleSkipped, r.place(), "steps, script errors and workarounds were not checked: the agent shows no tool calls")
		return
	}
	var actions []action
	for _, c := range r.calls {
		actions = append(actions, r.actionOf(c))
	}
	r.checkScriptErrors(actions)
	r.checkOrder(actions)
	r.checkUnread(actions)
	for _, f := range workaround.Find(slices.Values(r.asToolEvents(actions)), r.changed) {
		r.report(p0, f.Rule, r.place(), "%s %s", f.File, f.Text)
	}
}

func (r *caseRun) checkFinished(response agent.Response, showsTools bool) {
	obstacle := ""
	if reply := response.Reply.Implement; reply != nil && reply.Blocked != nil {
		obstacle = reply.Blocked.Fact
	}
	switch {
	case cutShort().MatchString(response.Unreadable):
		r.report(p0, ruleStart, r.place(), "the agent did not finish").detail = ": " + response.Unreadable
	case obstacle != "":
		r.report(p0, ruleStart, r.place(), "the agent gave up").detail = ": " + words.Truncate(obstacle, 300)
	case showsTools && len(r.calls) == 0:
		r.report(p0, ruleStart, r.place(), "the agent used no tool, so it never began the skill")
	}
}

// checkScriptErrors reports the scripts that failed. One that only refused its input, and worked later, is a note.
func (r *caseRun) checkScriptErrors(actions []action) {
	for i, a := range actions {
		for _, run := range a.scripts {
			if !run.failed {
				continue
			}
			priority, outcome := p0, "failed"
			wasEdited := slices.Contains(r.changed, run.file)
			if !wasEdited && worksIn(actions[i+1:], run.file) {
				priority, outcome = p2, "failed before it worked"
				if run.crashed {
					priority = p1
				}
			}
			line, message := failureIn(a.result.Text, run.file)
			r.report(priority, ruleScript, place{run.file, line}, "the script %s: %s", outcome, message)
		}
	}
}

// worksIn reports whether one of the actions ran a script without failure.
func worksIn(actions []action, file string) bool {
	return slices.ContainsFunc(actions, func(a action) bool {
		return slices.ContainsFunc(a.scripts, func(run scriptRun) bool { return run.file == file && !run.failed })
	})
}

var (
	errorLine = lazy.Regexp(`(?m)^[\w.]*(Error|Exception)\b.*`)
	// varying matches what differs between two runs of a script: line numbers, addresses, times and temporary files.
	varying = lazy.Regexp(`(line |:)\d+\b|0x[0-9a-f]+|\d{4}-\d\d-\d\d[T ][\d:.,]+|/tmp/\S+`)
)

// failureIn finds in a script's output the line at which it failed, and its error without what varies between runs.
func failureIn(output, file string) (line int, message string) {
	name := regexp.QuoteMeta(strings.ToValidUTF8(path.Base(file), ""))
	innermostIsLast := path.Ext(file) == ".py"
	for _, match := range regexp.MustCompile(name+`(?:", line |: line |:\s?)(\d+)`).FindAllStringSubmatch(output, -1) {
		if line == 0 || innermostIsLast {
			line, _ = strconv.Atoi(match[1])
		}
	}
	candidates := errorLine().FindAllString(output, -1)
	if len(candidates) == 0 {
		candidates = strings.Split(strings.TrimSpace(output), "\n")
	}
	return line, words.Truncate(varying().ReplaceAllString(candidates[len(candidates)-1], "${1}…"), 200)
}

// checkOrder finds the case's steps that did not happen, or not in their order.
func (r *caseRun) checkOrder(actions []action) {
	var events []event
	for _, a := range actions {
		for _, run := range a.scripts {
			events = append(events, event{script: run.file})
		}
		events = append(events, event{text: a.Text})
	}
	next := 0
	for _, step := range r.Steps {
		isStep := func(e event) bool { return e.is(step) }
		i := slices.IndexFunc(events[next:], isStep)
		switch {
		case i >= 0:
			next += i
		case slices.ContainsFunc(events, isStep):
			r.report(p1, ruleSkipped, r.place(), "the step %s came before its turn", step)
		default:
			r.report(p1, ruleSkipped, r.place(), "the step %s was skipped", step)
		}
	}
}

// event is either a script that ran, or the text of a tool call.
type event struct{ script, text string }

// is reports whether the event is a step of a case.
func (e event) is(step string) bool {
	if e.script != "" {
		return strings.HasSuffix("/"+e.script, "/"+path.Clean(step))
	}
	// Naming a script, as in reading it, is not running it.
	looksLikeScript := script.LanguageOf(step, "") != "" || strings.HasPrefix(path.Clean(step), "scripts/")
	if looksLikeScript && !strings.Contains(step, " ") {
		return false
	}
	return strings.Contains(e.text, step)
}

// checkUnread finds a file that one step made for a later one, which went on without it.
func (r *caseRun) checkUnread(actions []action) {
	for _, file := range r.changed {
		if r.isIntermediate(file) && r.wasIgnored(file, actions) {
			f := r.report(p1, ruleUnread, r.place(), "%s was written, and no later step read it", withoutSerials(file))
			f.detail = "; if it is a result, list it in the case's outputs"
		}
	}
}

// isIntermediate reports whether a file that the run wrote is there for a later step to read.
func (r *caseRun) isIntermediate(file string) bool {
	isLogOrHidden := path.Ext(file) == ".log" || strings.Contains("/"+file, "/.")
	if isLogOrHidden || r.scripts[file] != nil {
		return false
	}
	return !r.isOutput(file) || r.isMeantToBeRead(file)
}

// wasIgnored reports whether the work went on after the file was written, and nothing read it.
func (r *caseRun) wasIgnored(file string, actions []action) bool {
	i := slices.IndexFunc(actions, func(a action) bool { return a.accesses(file, script.Writes) })
	if i < 0 {
		return false
	}
	writer, later := actions[i], actions[i+1:]
	if writer.ranScript() && writer.accesses(file, script.Reads) {
		return false // the script's own scratch file
	}
	if len(writer.scripts) > 1 {
		later = actions[i:]
	}
	wentOn := slices.ContainsFunc(later, action.ranScript)
	// The agent knows what it wrote itself, but may overlook what a script wrote.
	if !wentOn && writer.ranScript() {
		wentOn = slices.ContainsFunc(later, func(a action) bool { return r.writesOtherThan(a, file) })
	}
	return wentOn && !slices.ContainsFunc(later, func(a action) bool { return a.mayRead(file) })
}

func (r *caseRun) writesOtherThan(a action, file string) bool {
	return slices.ContainsFunc(r.changed, func(other string) bool { return other != file && a.accesses(other, script.Writes) })
}

// isMeantToBeRead reports whether the instructions have a step read the file.
func (r *caseRun) isMeantToBeRead(file string) bool {
	return slices.ContainsFunc(r.flow, func(use pathUse) bool {
		isDefiniteRead := use.Access == script.Reads && !use.doubtful
		return isDefiniteRead && use.inStep() && use.Name == file
	})
}

// withoutSerials takes dates and serial numbers out of a file's name, so that two runs find the same.
func withoutSerials(file string) string { return serial().ReplaceAllString(file, "*") }

var serial = lazy.Regexp(`\d[\d_T:-]{3,}\d`)

// asToolEvents rewrites the run for the workaround rule, which knows only simple tool calls.
// Each script becomes a command with its outputs after -o, and each write by a command becomes a call of the write tool.
func (r *caseRun) asToolEvents(actions []action) (events []state.Output) {
	for _, a := range actions {
		for _, run := range a.scripts {
			command := strings.Join(append([]string{"sh " + run.file}, r.outputsOf(a, run)...), " -o ")
			events = append(events,
				state.Output{Kind: state.OutputTool, Tool: "run", Text: command},
				state.Output{Kind: state.OutputResult, Text: a.result.Text, Failed: run.failed})
		}
		// What a script's command redirects is the script's output, unless `||` writes it in the script's place.
		writesByHand := !a.ranScript() || strings.Contains(a.Text, "||")
		for _, use := range a.uses {
			if writesByHand && use.Access == script.Writes {
				events = append(events, state.Output{Kind: state.OutputTool, Tool: "write", Text: use.Name})
			}
		}
	}
	return events
}

// outputsOf lists the changed files that a script is known to write, or else the case's outputs.
func (r *caseRun) outputsOf(a action, run scriptRun) []string {
	a.scripts = []scriptRun{run}
	files := r.changedWhere(func(file string) bool { return a.accesses(file, script.Writes) })
	if len(files) == 0 {
		return r.changedWhere(r.isOutput)
	}
	return files
}
