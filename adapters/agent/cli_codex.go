package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/adapters/agent/reply"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/adapters/shell"
	"loopgate/state"
)

var codex = cli{
	name: "codex", title: "Codex",
	install:    "npm install -g @openai/codex",
	login:      "run `codex login`, or correct its API key",
	keys:       []string{"OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "AZURE_OPENAI_API_KEY"},
	ownSandbox: true,
	efforts:    state.EffortLevels,
	launch:     launchCodex,
	reader: func(t *transcript) reader {
		return &codexReader{transcript: t, running: map[string]bool{}}
	},
}

func launchCodex(request Request, model string) (proc.Spec, error) {
	schema, err := reply.Strict.Schema(request.Stage)
	if err != nil {
		return proc.Spec{}, err
	}
	file, err := request.writeScratch(string(request.Stage)+".schema.json", string(schema))
	args := []string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--output-schema", file,
		"-c", `approval_policy="never"`, "-c", "features.unbounded_connection_retries=false",
		"-c", "features.memories=false", // or one role's notes could reach the next
	}
	if request.effort != "" {
		args = append(args, "-c", `model_reasoning_effort="`+string(request.effort)+`"`)
	}
	args = slices.Concat(args, modelFlag(model), codexSandbox(request), []string{"-"})
	return proc.Spec{Argv: args, Stdin: strings.NewReader(request.Prompt)}, err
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
	// sandboxed is set once a command has run.
	sandboxed bool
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
			r.retry(causeOf(0, reason), r.attempts, strings.TrimSuffix(reason, ")"))
		}
	case "turn.completed":
		usage := tokens(event.Get("usage"), "input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
		usage.Input = max(0, usage.Input-usage.CacheRead-usage.CacheWrite)
		r.usage = r.usage.Plus(usage)
		r.retrying = nil
		r.conclude()
	case "turn.failed":
		r.retrying = nil
		r.serviceFailed(0, event.Get("error.message").Str)
		r.conclude()
	}
}

func (r *codexReader) item(item gjson.Result, completed bool) {
	kind := item.Get("type").Str
	if kind == "error" {
		r.warn(item.Get("message").Str)
		return
	}
	r.progress()
	r.attempts = 0
	switch kind {
	case "agent_message":
		if completed {
			r.sayUnlessReply(item.Get("text").Str)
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

// tool emits the call, once, and on completion its result.
func (r *codexReader) tool(item gjson.Result, completed bool, verb, subject, output string) {
	id := item.Get("id").Str
	if !r.running[id] {
		r.emitCall(id, verb, subject)
	}
	if !completed {
		r.running[id] = true
		return
	}
	delete(r.running, id)
	status := item.Get("status").Str
	r.emitResult(id, output, status == "failed" || status == "declined")
}

func (r *codexReader) fileChange(item gjson.Result, completed bool) {
	verb := "write"
	var paths []string
	for _, change := range item.Get("changes").Array() {
		paths = append(paths, r.relative(change.Get("path").Str))
		if change.Get("kind").Str != "add" {
			verb = "edit"
		}
	}
	r.tool(item, completed, verb, strings.Join(paths, ", "), "")
}

// checkSandbox detects a sandbox that cannot start. Codex reports that as a failed command, and exits with 0.
// Once any command has run, such output is the project's own.
func (r *codexReader) checkSandbox(failed bool, output string) {
	fromSandbox := strings.HasPrefix(output, "bwrap: ") || strings.HasPrefix(output, "sandbox-exec: sandbox_apply")
	if !failed || !fromSandbox {
		r.sandboxed = true
	}
	if !r.sandboxed {
		r.giveUp(causeSandbox, output)
	}
}

// unwrapShell returns the script of `/bin/bash -lc 'script'`, and any other command as it is.
func unwrapShell(command string) string {
	words, err := shell.Arguments(command)
	if err == nil && len(words) == 3 && isScriptFlag(words[1]) {
		return words[2]
	}
	return command
}
