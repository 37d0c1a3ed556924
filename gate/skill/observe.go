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
	"loopgate/state/words"
)

// act is a tool call as far as it concerns the skill.
type act struct {
	call
	// started holds the scripts that it ran, and uses what it touched by itself.
	started []launch
	uses    []script.Use
}

// launch is one start of a script.
type launch struct {
	script.Facts
	// file is from the skill.
	file            string
	failed, crashed bool
}

// cutShort finds, among the reasons for having no reply, those that mean that the agent did not finish.
var cutShort = lazy(`time limit|exited with status| failed: `)

// observe judges the run. An agent that is a plain command shows no tool calls, so only its files can be judged.
func (t *trial) observe(response agent.Response, showsTools bool) {
	reply := response.Reply.Implement
	switch {
	case cutShort().MatchString(response.Unreadable):
		t.report(p0, ruleStart, t.place(), "the agent did not finish").detail = ": " + response.Unreadable
	case reply != nil && reply.Blocked != nil && reply.Blocked.Fact != "":
		t.report(p0, ruleStart, t.place(), "the agent gave up").detail = ": " + words.Truncate(reply.Blocked.Fact, 300)
	case showsTools && len(t.calls) == 0:
		t.report(p0, ruleStart, t.place(), "the agent used no tool, so it never began the skill")
	}
	t.checkOutputs()
	if !showsTools {
		t.report(p2, ruleSkipped, t.place(), "steps, script errors and workarounds were not checked: the agent shows no tool calls")
		return
	}
	var acts []act
	for _, c := range t.calls {
		acts = append(acts, t.actOf(c))
	}
	t.checkLaunches(acts)
	t.checkOrder(acts)
	t.checkUnread(acts)
	for _, f := range workaround.Find(slices.Values(t.spelledOut(acts)), t.changed) {
		t.report(p0, f.Rule, t.place(), "%s %s", f.File, f.Text)
	}
}

// crash finds a crash in a command's output, where a pipe or `|| true` hides its status.
var crash = lazy(`(?m)^Traceback \(most recent call last\)|^Node\.js v\d+|: line \d+: .*(command not found|unbound variable|syntax error)`)

func (t *trial) actOf(c call) act {
	a := act{call: c}
	switch c.Tool {
	case "read", "search":
		a.uses = []script.Use{{Path: script.PathOf(c.Text), Access: script.Reads}}
	case "write", "edit":
		a.uses = []script.Use{{Path: script.PathOf(c.Text), Access: script.Writes}}
	case "run":
		facts := script.Commands(c.Text, 1)
		a.uses = facts.Uses
		for _, started := range facts.Calls {
			if l, ok := t.launchOf(started); ok {
				a.started = append(a.started, l)
			}
		}
		a.blame()
	}
	return a
}

func (t *trial) launchOf(started script.Call) (launch, bool) {
	file := t.scriptOf(t.docs[0], mention{Use: script.Use{Path: started.Path}, form: asCommand})
	if p := t.scripts[file]; p != nil {
		l := launch{Facts: p.Read(t.skill, started.Args), file: file}
		l.Blind = l.Blind || len(l.Calls) > 0 || slices.ContainsFunc(l.Imports, func(i script.Import) bool { return t.Module(file, i.Name) != nil })
		return l, true
	}
	if file == "" {
		file = started.Name
	}
	// A script that the agent wrote for itself is not the skill's.
	return launch{Facts: script.Facts{Blind: true}, file: file}, slices.Contains(t.files, file) || !slices.Contains(t.changed, file) && !path.IsAbs(file)
}

// blame marks the script that failed: the one that the output names, or else the last. Those after it may not have run.
func (a *act) blame() {
	crashed := crash().MatchString(a.result.Text)
	if len(a.started) == 0 || !a.result.Failed && !crashed {
		return
	}
	i := slices.IndexFunc(a.started, func(l launch) bool { return strings.Contains(a.result.Text, path.Base(l.file)) })
	if i < 0 {
		i = len(a.started) - 1
	}
	a.started[i].failed, a.started[i].crashed = true, crashed
	if strings.Contains(a.Text, "&&") {
		a.started = a.started[:i+1]
	}
}

// checkLaunches reports the scripts that failed. One that only refused its input, and worked later, is a note.
func (t *trial) checkLaunches(acts []act) {
	for i, a := range acts {
		for _, l := range a.started {
			if !l.failed {
				continue
			}
			recovered := !slices.Contains(t.changed, l.file) && slices.ContainsFunc(acts[i+1:], func(later act) bool {
				return slices.ContainsFunc(later.started, func(again launch) bool { return again.file == l.file && !again.failed })
			})
			priority, text := p0, "failed"
			if recovered {
				priority, text = p2, "failed before it worked"
			}
			if recovered && l.crashed {
				priority = p1
			}
			line, said := failureIn(a.result.Text, l.file)
			t.report(priority, ruleScript, place{l.file, line}, "the script %s: %s", text, said)
		}
	}
}

var (
	errorLine = lazy(`(?m)^[\w.]*(Error|Exception)\b.*`)
	varying   = lazy(`(line |:)\d+\b|0x[0-9a-f]+|\d{4}-\d\d-\d\d[T ][\d:.,]+|/tmp/\S+`)
)

// failureIn picks a script's line and its last words from its output.
func failureIn(output, file string) (line int, said string) {
	for _, match := range regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(path.Base(file), ""))+`(?:", line |: line |:\s?)(\d+)`).FindAllStringSubmatch(output, -1) {
		if n, _ := strconv.Atoi(match[1]); line == 0 || path.Ext(file) == ".py" { // Python prints the innermost call last
			line = n
		}
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	lines = append(lines, errorLine().FindAllString(output, -1)...)
	return line, words.Truncate(varying().ReplaceAllString(lines[len(lines)-1], "${1}…"), 200)
}

// checkOrder finds the case's steps that did not happen, or not in their order.
func (t *trial) checkOrder(acts []act) {
	var done []string
	for _, a := range acts {
		for _, l := range a.started {
			done = append(done, "\x00"+l.file)
		}
		done = append(done, a.Text)
	}
	next := 0
	for _, step := range t.Steps {
		// Naming a script, as in reading it, is not running it.
		isScript := !strings.Contains(step, " ") && (script.LanguageOf(step, "") != "" || strings.HasPrefix(path.Clean(step), "scripts/"))
		is := func(text string) bool {
			if file, ran := strings.CutPrefix(text, "\x00"); ran || isScript {
				return ran && strings.HasSuffix("/"+file, "/"+path.Clean(step))
			}
			return strings.Contains(text, step)
		}
		switch i := slices.IndexFunc(done[next:], is); {
		case i >= 0:
			next += i
		case slices.ContainsFunc(done, is):
			t.report(p1, ruleSkipped, t.place(), "the step %s came before its turn", step)
		default:
			t.report(p1, ruleSkipped, t.place(), "the step %s was skipped", step)
		}
	}
}

// touches reports whether the act, or a script that it ran, accesses the file in one of the ways.
func (a act) touches(file string, ways ...script.Access) bool {
	uses := a.uses
	for _, l := range a.started {
		uses = slices.Concat(uses, l.Uses)
	}
	return slices.ContainsFunc(uses, func(use script.Use) bool {
		return slices.Contains(ways, use.Access) && use.Name != "" && overlap(use.Name, file)
	})
}

// checkUnread finds a file that one step made for a later one, which went on without it.
func (t *trial) checkUnread(acts []act) {
	for _, file := range t.changed {
		made := slices.IndexFunc(acts, func(a act) bool { return a.touches(file, script.Writes) })
		if made < 0 || t.isOutput(file) && !t.isMeantToBeRead(file) || path.Ext(file) == ".log" || strings.Contains("/"+file, "/.") || t.scripts[file] != nil {
			continue
		}
		rest := acts[made+1:]
		if maker := acts[made]; len(maker.started) > 1 {
			rest = acts[made:]
		}
		// The agent knows what it wrote itself, so only a script can miss that.
		wentOn := slices.ContainsFunc(rest, func(a act) bool {
			return len(a.started) > 0 || len(acts[made].started) > 0 && slices.ContainsFunc(t.changed, func(other string) bool { return other != file && a.touches(other, script.Writes) })
		})
		reads := func(a act) bool { return a.touches(file, script.Reads, script.Passes) || t.mayRead(a, file) }
		ownScratch := len(acts[made].started) > 0 && acts[made].touches(file, script.Reads)
		if wentOn && !ownScratch && !slices.ContainsFunc(rest, reads) {
			t.report(p1, ruleUnread, t.place(), "%s was written, and no later step read it", stable(file)).detail = "; if it is a result, list it in the case's outputs"
		}
	}
}

// isMeantToBeRead reports whether the instructions have a step read the file.
func (t *trial) isMeantToBeRead(file string) bool {
	return slices.ContainsFunc(t.flow, func(other touch) bool {
		return other.Access == script.Reads && other.step >= 0 && !other.doubtful && other.Name == file
	})
}

// mayRead gives the benefit of the doubt to a script or a command whose reads are not all known.
func (t *trial) mayRead(a act, file string) bool {
	return a.Tool == "run" && len(a.started) == 0 && strings.Contains(a.Text, file) && !a.touches(file, script.Writes) ||
		slices.ContainsFunc(a.started, func(l launch) bool { return l.Blind })
}

// stable takes dates and serial numbers out of a file's name, so that two runs find the same.
func stable(file string) string { return serial().ReplaceAllString(file, "*") }

var serial = lazy(`\d[\d_T:-]{3,}\d`)

// spelledOut retells the run for the audit's rule, with what is known here of each script's outputs and each command's writes.
func (t *trial) spelledOut(acts []act) (events []state.Output) {
	for _, a := range acts {
		for _, l := range a.started {
			command := strings.Join(append([]string{"sh " + l.file}, t.productsOf(a, l)...), " -o ")
			events = append(events,
				state.Output{Kind: state.OutputTool, Tool: "run", Text: command},
				state.Output{Kind: state.OutputResult, Text: a.result.Text, Failed: l.failed})
		}
		for _, use := range a.uses {
			if use.Access == script.Writes && (len(a.started) == 0 || strings.Contains(a.Text, "||")) {
				events = append(events, state.Output{Kind: state.OutputTool, Tool: "write", Text: use.Name})
			}
		}
	}
	return events
}

// productsOf lists the changed files that a script is known to write, or else the case's outputs.
func (t *trial) productsOf(a act, l launch) []string {
	a.started = []launch{l}
	files := slices.DeleteFunc(slices.Clone(t.changed), func(file string) bool { return !a.touches(file, script.Writes) })
	if len(files) == 0 {
		return slices.DeleteFunc(slices.Clone(t.changed), func(file string) bool { return !t.isOutput(file) })
	}
	return files
}
