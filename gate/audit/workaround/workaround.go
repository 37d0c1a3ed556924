// Package workaround holds the rule workaround, on a file that an agent wrote by hand after the script that should
// make it had failed. It is the one rule that reads an agent's turn, and not a change.
package workaround

import (
	"iter"
	"path"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/command"
	"loopgate/gate/audit/dependency"
	"loopgate/gate/source"
	"loopgate/state"
)

const workaround = "workaround"

// Find reads one turn's tool events. It reports those of the changed files that the agent
// wrote by hand after a script that makes them had failed, unless the script worked later.
func Find(outputs iter.Seq[state.Output], changed []string) []state.Finding {
	t := turn{changed: changed, writtenAfter: map[string]failure{}}
	calls := map[string]state.Output{}
	for item := range outputs {
		switch item.Kind {
		case state.OutputTool:
			calls[item.ID] = item
			t.noteWrites(item)
		case state.OutputResult:
			if call := calls[item.ID]; call.Tool == "run" {
				t.noteResult(call.Text, item)
			}
			delete(calls, item.ID)
		}
	}
	var findings change.Findings
	for name, failed := range t.writtenAfter {
		if slices.ContainsFunc(t.failing, func(f failure) bool { return f.script == failed.script }) {
			findings.Review(workaround, name, 1,
				"was written by hand after "+change.Quote(failed.command)+" failed: mend the script and let it write the file")
		}
	}
	return findings.SortedFindings()
}

// failure is a run of a script that failed.
type failure struct{ command, script, output string }

// turn is what is known so far of an agent's turn.
type turn struct {
	changed []string
	// failing holds the scripts that have not worked since they last failed.
	failing []failure
	// writtenAfter holds the files that were written by hand, each with the failure before it.
	writtenAfter map[string]failure
}

func (t *turn) noteResult(line string, result state.Output) {
	script := scriptOf(line)
	if script == "" {
		return
	}
	t.failing = slices.DeleteFunc(t.failing, func(old failure) bool { return old.script == script })
	if result.Failed {
		t.failing = append(t.failing, failure{line, script, result.Text})
	}
}

func (t *turn) noteWrites(call state.Output) {
	for _, failed := range t.failing {
		for _, name := range t.changed {
			if writes(call, name) && failed.shouldMake(name) {
				t.writtenAfter[name] = failed
			}
		}
	}
}

var (
	generatorWords = source.SetOf("gen generate generator codegen regen regenerate protoc sqlc mockgen stringer export render")
	interpreters   = source.SetOf("python python3 node sh bash tsx ts-node ruby")
	textWriters    = source.SetOf("cat echo printf tee")
	everydayTools  = source.SetOf("cat ls grep rg sed git find echo")
	outputFolders  = source.SetOf("out output outputs build gen reports")
)

func writes(call state.Output, name string) bool {
	isTheFile := func(text string) bool { return text == name || strings.HasSuffix(text, "/"+name) }
	switch call.Tool {
	case "write", "edit":
		return isTheFile(call.Text)
	case "run":
		words := wordsOf(call.Text)
		for i := 1; i < len(words); i++ {
			isWrittenTo := words[i-1] == ">" || words[i-1] == "tee"
			if isWrittenTo && isTheFile(words[i]) && textWriters.HasAny(words[:i]) {
				return true
			}
		}
	}
	return false
}

var spaceOutRedirections = strings.NewReplacer(">", " > ", `"`, " ", "'", " ", ";", " ")

// wordsOf makes ">" a word of its own. It looks inside quotes, since agents often wrap a command in `bash -c`.
func wordsOf(line string) []string { return strings.Fields(spaceOutRedirections.Replace(line)) }

// scriptOf names the generator or the script that a command runs, or is "". A check is neither: when it fails, editing code is the job.
func scriptOf(line string) string {
	words := wordsOf(line)
	if len(words) == 0 || everydayTools[words[0]] || command.Kind(line) != "" {
		return ""
	}
	for i, word := range words {
		isRun := i == 0 || interpreters[path.Base(words[i-1])] || words[i-1] == "run"
		if isRun && source.IsCode(word) && !source.IsTest(word) {
			return path.Base(word)
		}
	}
	for _, word := range words {
		if word != "export" && generatorWords.HasWordOf(word) {
			return word
		}
	}
	return ""
}

// shouldMake reports whether the file looks like the script's output, rather than its source or its input.
func (f failure) shouldMake(name string) bool {
	base, words := path.Base(name), wordsOf(f.command)
	isTestCode := source.IsTest(name) && source.IsCode(name)
	if base == f.script || isTestCode || dependency.IsManifest(name) {
		return false
	}
	for i := 1; i < len(words); i++ {
		if prefix, isNamed := strings.CutSuffix(words[i], base); isNamed {
			return source.ContainsAny(words[i-1]+prefix, ">", "-o")
		}
	}
	if change.IsGeneratedPath(name) || change.IsInFolder(name, outputFolders) {
		return true
	}
	if source.IsCode(name) {
		return false
	}
	stem := strings.TrimSuffix(base, path.Ext(base))
	isNamedLikeScript := source.SetOf(strings.Join(source.Words(f.script), " ")).HasWordOf(stem)
	isNamedByGenerator := generatorWords.HasWordOf(f.script) && strings.Contains(f.output, base)
	return generatorWords.HasWordOf(stem) || isNamedLikeScript || isNamedByGenerator
}
