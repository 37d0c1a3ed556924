package agent

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/state"
)

func (t *transcript) setAnswer(text string) {
	t.answer.Reset()
	t.answer.WriteString(text)
}

// addToAnswer adds to the answer. It keeps one that begins as bare JSON off the screen, which shows replies in its own way.
func (t *transcript) addToAnswer(piece string) {
	t.answer.WriteString(piece)
	if !strings.HasPrefix(t.answer.String(), "{") {
		t.say(piece)
	}
}

// sayUnlessReply is addToAnswer for a whole message.
func (t *transcript) sayUnlessReply(text string) {
	t.setAnswer(text)
	if !strings.HasPrefix(text, "{") || !gjson.Valid(text) {
		t.sayLine(text)
	}
}

// say shows a piece of prose.
func (t *transcript) say(text string) {
	if text != "" {
		t.midLine = !strings.HasSuffix(text, "\n")
		t.emit(state.Output{Kind: state.OutputText, Text: text})
	}
}

// sayLine says a whole message.
func (t *transcript) sayLine(text string) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	t.say(text)
}

func (t *transcript) endLine() {
	if t.midLine {
		t.say("\n")
	}
}

func (t *transcript) warn(text string) { t.emit(state.Output{Kind: state.OutputError, Text: text}) }

// relative shows a path in the workspace from its root.
func (t *transcript) relative(path string) string {
	return strings.TrimPrefix(path, t.request.Dir+string(filepath.Separator))
}

// emitCall shows that a tool has been called.
func (t *transcript) emitCall(id, tool, subject string) {
	t.endLine()
	t.overflows = 0
	t.emit(state.Output{Kind: state.OutputTool, ID: id, Tool: tool, Text: subject})
}

// subjectKeys are the arguments that may say what a tool is used on, the most telling first.
var subjectKeys = []string{
	"pattern", "globPattern", "search", "file_path", "filePath", "notebook_path", "path", "dir_path", "url", "query", "description",
}

// emitCallWith is emitCall for a tool whose subject is among its arguments, under one of the usual names.
func (t *transcript) emitCallWith(id, tool string, arguments gjson.Result) {
	subject := arguments.Get("command").Str
	for _, key := range subjectKeys {
		subject = cmp.Or(subject, t.relative(arguments.Get(key).Str))
	}
	t.emitCall(id, tool, subject)
}

func (t *transcript) emitResult(id, text string, failed bool) {
	t.emit(state.Output{Kind: state.OutputResult, ID: id, Text: text, Failed: failed})
}
