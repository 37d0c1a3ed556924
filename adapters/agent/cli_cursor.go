package agent

import (
	"cmp"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
)

var cursor = cli{
	name: "cursor", title: "Cursor",
	install: "curl -fsS https://cursor.com/install | bash",
	login:   "run `agent login`, or correct CURSOR_API_KEY",
	keys:    []string{"CURSOR_API_KEY", "CURSOR_AUTH_TOKEN"},
	program: cursorProgram,
	launch:  launchCursor,
	reader:  func(t *transcript) reader { return &cursorReader{transcript: t} },
}

// cursorProgram is sure of a program called agent only if it links to Cursor's own file.
func cursorProgram() (name string, uncertain bool) {
	const own = "cursor-agent"
	short, err := exec.LookPath("agent")
	_, ownErr := exec.LookPath(own)
	if ownErr == nil || err != nil {
		return own, false
	}
	target, _ := filepath.EvalSymlinks(short)
	return short, filepath.Base(target) != own
}

func launchCursor(request Request, model string) (proc.Spec, error) {
	spec := proc.Spec{
		Argv:  append([]string{"-p", "--output-format", "stream-json", "--trust", "--workspace", request.Dir}, modelFlag(model)...),
		Stdin: strings.NewReader(request.Prompt),
	}
	if !request.Role.Writes() {
		spec.Argv = append(spec.Argv, "--mode", "ask")
		return spec, nil
	}
	// Without --force it changes nothing. Deny rules hold under it, but come only from a file.
	spec.Argv = append(spec.Argv, "--force")
	rules := []string{}
	for _, denied := range deniedCommands(request.Allow) {
		rule := strings.Replace(denied, " ", ":", 1)
		rules = append(rules, "Shell("+rule+")")
		if rule != denied {
			rules = append(rules, "Shell("+rule+" *)")
		}
	}
	list, _ := json.Marshal(rules)
	settings := `{"permissions":{"allow":[],"deny":` + string(list) + "}}\n"
	return spec, addIgnoredFiles(request.Dir, ".cursor", "/cli.json", map[string]string{"cli.json": settings})
}

var cursorVerbs = map[string]string{"shell": "run", "ls": "read", "grep": "search", "glob": "search", "semSearch": "search"}

type cursorReader struct {
	*transcript
	succeeded bool
}

func (r *cursorReader) read(event gjson.Result) {
	switch event.Get("type").Str {
	case "assistant":
		var text strings.Builder
		for _, block := range event.Get("message.content.#.text").Array() {
			text.WriteString(block.Str)
		}
		r.sayUnlessReply(text.String())
	case "tool_call":
		r.tool(event)
	case "result":
		r.usage = tokens(event.Get("usage"), "inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens")
		r.succeeded = !event.Get("is_error").Bool()
		if !r.succeeded {
			r.failure = cmp.Or(event.Get("result").Str, "no reason given")
		} else if r.answer.Len() == 0 {
			r.setAnswer(event.Get("result").Str) // all of the turn's text, drafts included
		}
		r.conclude()
	}
}

// tool reads a call, whose kind is the name of a field such as shellToolCall.
func (r *cursorReader) tool(event gjson.Result) {
	id, call := event.Get("call_id").Str, event.Get("tool_call.*ToolCall")
	if event.Get("subtype").Str == "started" {
		name := strings.TrimSuffix(event.Get(`tool_call.@keys.#(%"*ToolCall")`).Str, "ToolCall")
		r.answer.Reset()
		r.emitCallWith(id, cmp.Or(cursorVerbs[name], name, event.Get("tool_call.function.name").Str), call.Get("args"))
		return
	}
	result := call.Get("result.*")
	rejected := call.Get("result").IsObject() && !call.Get("result.success").Exists()
	failed := rejected || result.Get("exitCode").Int() != 0
	r.emitResult(id, result.Get("stdout").Str+result.Get("stderr").Str+result.Get("reason").Str, failed)
}

// exited reads a failure, which Cursor reports only on stderr.
func (r *cursorReader) exited(exit *proc.Exit) {
	failed := exit.Code != 0 && !exit.TimedOut && !r.succeeded
	if failed && causeOf(0, r.stderrError) != causeOther {
		r.serviceFailed(0, r.stderrError)
	}
}
