package adapters

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/shell"

	"loopgate/adapters/proc"
)

var codex = cli{
	name: "codex", title: "Codex",
	install: "npm install -g @openai/codex",
	login:   "run `codex login`, or correct its API key",
	launch:  launchCodex,
	reader: func(t *transcript) func(gjson.Result) {
		return (&codexReader{transcript: t, running: map[string]bool{}}).read
	},
}

func launchCodex(request Request, model string) (proc.Spec, error) {
	schema, err := strict.replySchema(request.Stage)
	if err != nil {
		return proc.Spec{}, err
	}
	file := filepath.Join(request.Scratch, string(request.Stage)+".schema.json")
	args := []string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--output-schema", file,
		"-c", `approval_policy="never"`, "-c", "features.unbounded_connection_retries=false",
	}
	if model != "" {
		args = append(args, "--model", model)
	}
	args = append(append(args, codexSandbox(request)...), "-")
	if err := os.MkdirAll(request.Scratch, 0o700); err != nil {
		return proc.Spec{}, err
	}
	return proc.Spec{Argv: args, Stdin: strings.NewReader(request.Prompt)}, os.WriteFile(file, schema, 0o600)
}

// codexSandbox opens what test suites need: build caches, and the network, without which nothing can listen on loopback.
func codexSandbox(request Request) []string {
	if !request.Role.Writes() {
		return []string{"--sandbox", "read-only"}
	}
	args := []string{"--sandbox", "workspace-write", "-c", "sandbox_workspace_write.network_access=true"}
	cache, _ := os.UserCacheDir()
	dirs := []string{cache, os.Getenv("GOCACHE"), os.Getenv("CARGO_TARGET_DIR")}
	if home, err := os.UserHomeDir(); err == nil && request.Allow.Install {
		dirs = append(dirs, os.Getenv("GOMODCACHE"), cmp.Or(os.Getenv("GOPATH"), filepath.Join(home, "go")),
			filepath.Join(home, ".npm"), filepath.Join(home, ".cargo", "registry"))
	}
	for _, dir := range dirs {
		// A folder that is missing cannot be made from inside the sandbox.
		if filepath.IsAbs(dir) && os.MkdirAll(dir, 0o700) == nil {
			args = append(args, "--add-dir", dir)
		}
	}
	return args
}

type codexReader struct {
	*transcript
	// running holds the ids of the calls that have been shown and have not ended.
	running map[string]bool
	// attempts counts the retries since the model last answered.
	attempts int
	// answered is set once the model has answered, and sandboxed once a command has run.
	answered, sandboxed bool
}

func (r *codexReader) read(event gjson.Result) {
	switch kind := event.Get("type").Str; kind {
	case "item.started", "item.completed":
		r.item(event.Get("item"), kind == "item.completed")
	case "error":
		message := event.Get("message").Str
		r.warn(message)
		if _, reason, ok := strings.Cut(message, " ("); ok && strings.HasPrefix(message, "Reconnecting") {
			r.attempts++
			r.retry(codexCause(reason), r.attempts, r.answered, strings.TrimSuffix(reason, ")"))
		}
	case "turn.completed":
		usage := tokens(event.Get("usage"), "input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
		usage.Input = max(0, usage.Input-usage.CacheRead-usage.CacheWrite)
		r.usage, r.retrying = r.usage.Plus(usage), nil
	case "turn.failed":
		message := event.Get("error.message").Str
		if r.retrying = nil; strings.Contains(message, "context window") {
			r.failure = message
		} else {
			r.refuse(codexCause(message), message)
		}
	}
}

func (r *codexReader) item(item gjson.Result, completed bool) {
	kind := item.Get("type").Str
	if kind == "error" {
		r.warn(item.Get("message").Str)
		return
	}
	r.answered, r.attempts, r.retrying = true, 0, nil
	switch kind {
	case "agent_message":
		if completed {
			r.answer = item.Get("text").Str
			r.sayUnlessReply(r.answer)
		}
	case "reasoning":
		if completed {
			r.sayLine(item.Get("text").Str)
		}
	case "command_execution":
		output := item.Get("aggregated_output").Str
		r.tool(item, completed, "run", unwrapShell(item.Get("command").Str), output)
		if completed {
			r.checkSandbox(item.Get("exit_code").Int() != 0, output)
		}
	case "file_change":
		r.fileChange(item, completed)
	case "mcp_tool_call":
		r.tool(item, completed, item.Get("tool").Str, item.Get("server").Str, item.Get("error.message").Str)
	case "web_search":
		r.tool(item, completed, "search", item.Get("query").Str, "")
	}
}

// sayUnlessReply keeps bare JSON off the screen, which shows the reply in its own way.
func (r *codexReader) sayUnlessReply(text string) {
	if !strings.HasPrefix(text, "{") || !gjson.Valid(text) {
		r.sayLine(text)
	}
}

// tool emits the call, once, and on completion its result.
func (r *codexReader) tool(item gjson.Result, completed bool, verb, subject, output string) {
	id := item.Get("id").Str
	if !r.running[id] {
		r.call(id, verb, subject)
	}
	if !completed {
		r.running[id] = true
		return
	}
	delete(r.running, id)
	status := item.Get("status").Str
	r.result(id, output, status == "failed" || status == "declined")
}

func (r *codexReader) fileChange(item gjson.Result, completed bool) {
	verb := "write"
	var paths []string
	for _, change := range item.Get("changes").Array() {
		if paths = append(paths, r.relative(change.Get("path").Str)); change.Get("kind").Str != "add" {
			verb = "edit"
		}
	}
	r.tool(item, completed, verb, strings.Join(paths, ", "), "")
}

// checkSandbox sees a sandbox that cannot start, which Codex takes for a failed command and exits 0 on.
// Once any command has run, such output is the project's own.
func (r *codexReader) checkSandbox(failed bool, output string) {
	broken := failed && (strings.HasPrefix(output, "bwrap: ") || strings.HasPrefix(output, "sandbox-exec: sandbox_apply"))
	if broken && !r.sandboxed {
		r.giveUp(causeSandbox, output)
	}
	r.sandboxed = r.sandboxed || !broken
}

var httpStatus = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`status:? (\d{3})\b`) })

// codexCause reads an error's message, because Codex gives no code.
func codexCause(message string) cause {
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(message), phrase) })
	}
	switch match := httpStatus().FindStringSubmatch(message); {
	case mentions("usage limit", "rate limit"):
		return causeLimit
	case mentions("quota exceeded", "out of credits"):
		return causeCredit
	case match != nil:
		status, _ := strconv.Atoi(match[1])
		return causeOfStatus(status)
	case mentions("missing environment variable", "not logged in", "sign in again", "log in again"):
		return causeLogin
	case mentions("at capacity", "high demand"):
		return causeOverload
	case mentions("connection failed", "error sending request", "stream disconnected", "timed out"):
		return causeNetwork
	}
	return causeOther
}

// unwrapShell returns the script of `/bin/bash -lc 'script'`, and any other command as it is.
func unwrapShell(command string) string {
	words, err := shell.Fields(command, func(string) string { return "" })
	if err == nil && len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return command
}
