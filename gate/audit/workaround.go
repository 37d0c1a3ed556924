package audit

import (
	"iter"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

var (
	generatorWords = setOf("gen generate generator codegen regen regenerate protoc sqlc mockgen stringer export render")
	scriptRunners  = setOf("python python3 node sh bash tsx ts-node ruby")
	shellWriters   = setOf("cat echo printf tee")
)

// attempt is a script that failed and has not worked since.
type attempt struct{ command, script, said string }

// Workarounds finds, in one turn's tool events, the changed files that the agent wrote by hand
// after a script that should have made them had failed and was never run with success again.
func Workarounds(outputs iter.Seq[state.Output], changed []string) []state.Finding {
	w := watch{changed: changed, calls: map[string]state.Output{}, written: map[string]attempt{}}
	for item := range outputs {
		switch item.Kind {
		case state.OutputTool:
			w.calls[item.ID] = item
			w.called(item)
		case state.OutputResult:
			if call := w.calls[item.ID]; call.Tool == "run" {
				w.ran(call.Text, item)
			}
			delete(w.calls, item.ID)
		}
	}
	a := audit{findings: []state.Finding{}}
	for name, failed := range w.written {
		if slices.ContainsFunc(w.failing, func(still attempt) bool { return still.script == failed.script }) {
			a.review(workaround, name, 1, "was written by hand after "+quote(failed.command)+" failed: mend the script and let it write the file")
		}
	}
	return sorted(a.findings)
}

type watch struct {
	changed []string
	calls   map[string]state.Output
	failing []attempt
	written map[string]attempt
}

func (w *watch) ran(command string, result state.Output) {
	script := scriptOf(command)
	if script == "" {
		return
	}
	w.failing = slices.DeleteFunc(w.failing, func(old attempt) bool { return old.script == script })
	if result.Failed {
		w.failing = append(w.failing, attempt{command, script, result.Text})
	}
}

func (w *watch) called(call state.Output) {
	for _, failed := range w.failing {
		for _, name := range w.changed {
			if writes(call, name) && failed.makes(name) {
				w.written[name] = failed
			}
		}
	}
}

func writes(call state.Output, name string) bool {
	isName := func(text string) bool { return text == name || strings.HasSuffix(text, "/"+name) }
	if call.Tool != "run" {
		return (call.Tool == "write" || call.Tool == "edit") && isName(call.Text)
	}
	words := commandWords(call.Text)
	for i := 1; i < len(words); i++ {
		if isName(words[i]) && (words[i-1] == ">" || words[i-1] == "tee") && shellWriters.hasAny(words[:i]) {
			return true
		}
	}
	return false
}

func commandWords(command string) []string {
	return strings.Fields(strings.NewReplacer(">", " > ", `"`, " ", "'", " ", ";", " ").Replace(command))
}

// scriptOf names the generator or script that a command runs. A failing check is none: mending code is the job.
func scriptOf(command string) string {
	words := commandWords(command)
	if checkKind(command) != "" || len(words) == 0 || slices.Contains([]string{"cat", "ls", "grep", "rg", "sed", "git", "find", "echo"}, words[0]) {
		return ""
	}
	for i, word := range words {
		if source.IsCode(word) && !source.IsTest(word) && (i == 0 || scriptRunners[path.Base(words[i-1])] || words[i-1] == "run") {
			return path.Base(word)
		}
	}
	if i := slices.IndexFunc(words, func(word string) bool { return word != "export" && generatorWords.hasAny(wordsOf(word)) }); i >= 0 {
		return words[i]
	}
	return ""
}

// makes reports whether the file looks like the script's output rather than its source or input.
func (t attempt) makes(name string) bool {
	base, words := path.Base(name), commandWords(t.command)
	if base == t.script || manifestReader(name) != nil || source.IsTest(name) && source.IsCode(name) {
		return false
	}
	for i := 1; i < len(words); i++ {
		if strings.HasSuffix(words[i], base) {
			return containsAny(words[i-1]+words[i][:len(words[i])-len(base)], ">", "-o")
		}
	}
	nameWords := wordsOf(strings.TrimSuffix(base, path.Ext(base)))
	if isGeneratedPath(name) || inFolder(name, outputFolders) || generatorWords.hasAny(nameWords) && !source.IsCode(name) {
		return true
	}
	if source.IsCode(name) {
		return false
	}
	scriptWords := setOf(strings.Join(wordsOf(t.script), " "))
	return scriptWords.hasAny(nameWords) || generatorWords.hasAny(wordsOf(t.script)) && strings.Contains(t.said, base)
}

var outputFolders = setOf("out output outputs build gen reports")
