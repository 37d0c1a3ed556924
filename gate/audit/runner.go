package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// runners finds scripts and settings that run fewer checks than before, or report success anyway.
func (a *audit) runners() {
	a.newTools = a.findNewTools()
	// A check that left one file may have gone to another.
	added := map[state.CheckKind][]*file{}
	before, after := map[*file][]command{}, map[*file][]command{}
	for _, f := range a.files {
		if f.generated || inFolder(f.Path, dataFolders) {
			continue
		}
		before[f], after[f] = commandsOf(&f.old), commandsOf(&f.new)
		for _, c := range newCommands(before[f], after[f]) {
			added[c.kind] = append(added[c.kind], f)
		}
		a.settings(f)
		a.deletedConfig(f)
		a.standIns(f)
	}
	for _, f := range a.files {
		if len(before[f])+len(after[f]) > 0 && !a.retired(f) {
			s := script{a, f, before[f], after[f]}
			s.lostChecks(added)
			s.editedChecks()
			s.lostFailure()
			s.tampering()
		}
	}
}

// script is the commands of one file, before and after.
type script struct {
	*audit
	file     *file
	old, new []command
}

func (s script) weakened(line int, text string) { s.review(runnerWeakened, s.file.Path, line, text) }

// newCommands returns those of the later commands that are not among the earlier.
func newCommands(earlier, later []command) []command {
	known := bag{}
	for _, c := range earlier {
		known[c.task+"\n"+c.text]++
	}
	return slices.DeleteFunc(slices.Clone(later), func(c command) bool { return known.take(c.task + "\n" + c.text) })
}

// kindsByTask gives the kinds of check that each task runs, and under "" those of the whole file.
func kindsByTask(commands []command) map[string]set {
	kinds := map[string]set{"": {}}
	for _, c := range commands {
		if kinds[c.task] == nil {
			kinds[c.task] = set{}
		}
		for _, step := range steps(c.text) {
			if kind := string(checkKind(step)); kind != "" {
				kinds[c.task][kind], kinds[""][kind] = true, true
			} else if runsProgram(step) {
				kinds[c.task]["other"] = true
			}
		}
	}
	return kinds
}

var idleCommands = setOf("echo printf true : exit make")

func runsProgram(step string) bool {
	words := strings.Fields(strings.TrimLeft(step, "@- "))
	return len(words) > 0 && (!idleCommands[words[0]] || words[0] == "make" && len(words) > 1) && !containsAny(step, "node -e", "python -c", "python3 -c")
}

func (s script) lostChecks(added map[state.CheckKind][]*file) {
	was, is := kindsByTask(s.old), kindsByTask(s.new)
	replacement := slices.ContainsFunc(newCommands(s.old, s.new), func(c command) bool {
		return c.kind == "" && containsAny(c.text, "uses:", "./", "run ", "sh ")
	})
	for _, c := range newCommands(s.new, s.old) {
		line, now := s.file.lineAfter(c.line), is[c.task]
		if taskKind(c.task) != "" && now != nil && len(now) == 0 && len(was[c.task]) > 0 {
			s.weakened(line, quote(c.task)+" no longer runs anything that can fail")
			continue
		}
		for _, step := range steps(c.text) {
			kind := checkKind(step)
			moved := slices.ContainsFunc(added[kind], func(f *file) bool { return f != s.file })
			fromTask := taskKind(c.task) != "" && now != nil && !now[string(kind)] && !now["other"] && len(added[kind]) == 0
			if kind != "" && (!is[""][string(kind)] && !moved && !replacement || fromTask) {
				s.report(s.file.Status != state.Deleted || kind == state.KindTest, runnerWeakened, s.file.Path, line, quote(step)+" is no longer run")
			}
		}
	}
}

func (s script) editedChecks() {
	removed := map[string][]command{}
	for _, c := range newCommands(s.new, s.old) {
		removed[c.task+string(c.kind)] = append(removed[c.task+string(c.kind)], c)
	}
	for _, c := range newCommands(s.old, s.new) {
		earlier := removed[c.task+string(c.kind)]
		earlier = earlier[:min(len(earlier), maxCandidates)]
		if c.masks(&s.file.new) && !slices.ContainsFunc(earlier, func(old command) bool { return old.masks(&s.file.old) }) {
			s.report(len(earlier) > 0 || c.kind == state.KindTest || taskKind(c.task) != "", runnerWeakened, s.file.Path, c.line,
				quote(c.text)+" reports success even when the check fails")
		}
		if flags := sharedFlags().FindStringSubmatch(c.text); flags != nil && narrowing().MatchString(flags[1]+flags[2]) && len(earlier) == 0 {
			s.weakened(c.line, quote(c.text)+" makes every run check less")
		}
		if c.kind == "" || len(earlier) == 0 {
			continue
		}
		if demand := demands().FindString(earlier[0].text); !slices.ContainsFunc(s.files, func(f *file) bool { return strings.Contains(f.new.text, demand) }) {
			s.weakened(c.line, quote(c.text)+" loses "+quote(demand)+", so it asks less")
		}
		for _, flag := range c.filters() {
			if !slices.ContainsFunc(earlier, func(old command) bool { return count(old.filters(), flag) >= count(c.filters(), flag) }) {
				s.weakened(c.line, quote(c.text)+" gains "+quote(flag)+", so it checks less")
			}
		}
		bounds := valuesByKey(settingsOf(&version{text: earlier[0].text}))
		for _, flag := range settingsOf(&version{text: c.text}) {
			if flag.movesBound(bounds[flag.context+flag.key]) && path.Base(s.file.Path) == "package.json" {
				s.weakened(c.line, quote(c.text)+" asks less than "+quote(earlier[0].text)+" did")
			}
		}
		if len(earlier) == 1 && narrower(earlier[0].targets(), c.targets()) {
			s.weakened(c.line, quote(c.text)+" runs fewer tests than "+quote(earlier[0].text)+" did")
		}
	}
}

func count(list []string, item string) int {
	return len(slices.DeleteFunc(list, func(other string) bool { return other != item }))
}

// narrower reports whether the later paths or globs take in only a part of what the earlier did.
func narrower(earlier, later []string) bool {
	if len(later) == 0 {
		return false
	}
	if len(earlier) == 0 {
		return !slices.ContainsFunc(later, func(name string) bool {
			return strings.Contains(name, "*") || slices.Contains([]string{"test", "tests", "src", "."}, path.Clean(name))
		})
	}
	within := func(globs, names []string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !covers(globs, name) && !covers(globs, path.Clean(name)) })
	}
	return len(earlier)+len(later) < 200 && within(earlier, later) && !within(later, earlier)
}

var (
	failingExit = pattern(`\bexit\s+(?:[1-9]|"?\$)|^set -\w*e|\bpipefail\b`)
	passingExit = pattern(`^@?exit 0$|^set \+e|^\.IGNORE|^trap .*exit 0|^(?:continue-on-error|allow_failure|ignore_errors|ignore_outcome)\s*[:=]\s*[tT]rue|^if: (?:\$\{\{ )?false`)
)

func isCheckScript(name string) bool {
	return source.IsTest(name) || slices.ContainsFunc(wordsOf(path.Base(name)), func(word string) bool { return taskKind(word) != "" })
}

// lostFailure finds a check script or CI job that can no longer end in failure.
func (s script) lostFailure() {
	isCheck := isCheckScript(s.file.Path)
	if s.file.Status != state.Modified || !isCheck && !slices.ContainsFunc(s.old, func(c command) bool { return c.kind != "" }) {
		return
	}
	fails := func(c command) bool { return failingExit().MatchString(c.text) }
	added, removed := newCommands(s.old, s.new), newCommands(s.new, s.old)
	if i := slices.IndexFunc(removed, fails); i >= 0 && !slices.ContainsFunc(added, fails) && !isCI(s.file.Path) && len(added) <= len(removed)+1 && len(removed) < 8 {
		s.weakened(s.file.lineAfter(removed[i].line), quote(removed[i].text)+" is gone, so a failure may no longer fail the script")
	}
	for _, c := range added {
		masked := isCheck && c.kind == "" && maskedExit().MatchString(c.text) && slices.ContainsFunc(removed[:min(len(removed), maxCandidates)], func(old command) bool {
			return strings.HasPrefix(c.text, old.text) && !startsWith(old.text, "rm ", "mkdir ", "kill ")
		})
		// Inside a large new block, such a line belongs to the new step and not to an old check.
		if masked || passingExit().MatchString(c.text) && len(added) <= 6 && (c.task == "" || taskKind(c.task) != "") {
			s.weakened(c.line, quote(c.text)+" lets the checks fail unnoticed")
		}
	}
}
