package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

var opencode = cli{
	name: "opencode", title: "OpenCode",
	install: "npm install -g opencode-ai",
	login:   "run `opencode auth login`, or correct the provider's key",
	keys:    []string{"OPENCODE_API_KEY", "OPENCODE_AUTH_CONTENT", "OPENCODE_CONFIG_CONTENT"},
	launch: func(request Request, model string) (proc.Spec, error) {
		// It takes its folder from $PWD, which a wrapper may leave stale. A title saves it a request.
		args := append([]string{"run", "--format", "json", "--dir", request.Dir, "--title", "loopgate"}, modelFlag(model)...)
		args = append(args, request.effortFlag("--variant")...)
		return proc.Spec{Argv: args, Stdin: strings.NewReader(request.Prompt)}, nil
	},
	reader: func(t *transcript) reader {
		r := &opencodeReader{transcript: t}
		t.locked(r.expectStep)
		return r
	},
	efforts:   state.EffortLevels,
	speaksACP: true, env: opencodeEnv, stderr: readOpenCodeLog, instructions: []string{"AGENTS.md", "CLAUDE.md"},
}

var (
	// opencodeRetryTimeout is twice the longest pause that OpenCode makes by itself between retries.
	// After it, OpenCode is waiting out a Retry-After that may be hours.
	opencodeRetryTimeout = time.Minute
	// opencodeAnswerTimeout lets a slow local model read a long prompt.
	opencodeAnswerTimeout = 10 * time.Minute
)

func opencodeEnv(request Request) []string {
	env := []string{
		"OPENCODE_PERMISSION=" + opencodePermissions(request),
		// The project's settings would start servers that an earlier turn wrote, and OpenCode edits them on loading.
		"OPENCODE_DISABLE_PROJECT_CONFIG=1",
		// Only its log shows retries.
		"OPENCODE_PRINT_LOGS=1", "OPENCODE_LOG_LEVEL=ERROR",
	}
	if request.Role == state.Tester {
		env = append(env, "OPENCODE_DB="+copyOpenCodeDatabase(request.Scratch))
	}
	return env
}

// copyOpenCodeDatabase keeps a tester's session, which holds the hidden cases, out of the user's history.
// It is a copy and not a new one, because some logins are in it too.
func copyOpenCodeDatabase(scratch string) string {
	home, _ := os.UserHomeDir()
	own := cmp.Or(os.Getenv("OPENCODE_DB"), "opencode.db")
	if !filepath.IsAbs(own) {
		own = filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "opencode", own)
	}
	private := filepath.Join(scratch, "opencode.db")
	_ = os.Remove(private + "-shm")
	for _, suffix := range []string{"", "-wal"} {
		_ = os.Remove(private + suffix)
		if copyPrivately(own+suffix, private+suffix) != nil {
			_ = os.Remove(private + suffix) // OpenCode makes a new one, as on its first run
		}
	}
	return private
}

func copyPrivately(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// opencodePermissions denies what OpenCode would ask about, since a question ends the turn with no answer.
// Its plan agent is no use for read-only roles: it keeps the shell.
func opencodePermissions(request Request) string {
	rules := `{"external_directory":"deny","doom_loop":"deny","read":{"*.env":"deny","*.env.*":"deny","*.env.example":"allow"},`
	if !request.Role.Writes() {
		return rules + `"edit":"deny","bash":"deny"}`
	}
	commands := map[string]string{}
	for _, denied := range deniedCommands(request.Allow) {
		commands[denied+" *"] = "deny"
	}
	list, _ := json.Marshal(commands)
	return rules + `"bash":` + string(list) + "}"
}

var opencodeVerbs = map[string]string{"bash": "run", "apply_patch": "edit", "grep": "search", "glob": "search", "list": "read"}

type opencodeReader struct {
	*transcript
	// overflow is the last overflow's message, and finished is set when the last event ended the final step.
	overflow string
	finished bool
}

func (r *opencodeReader) read(event gjson.Result) {
	part := event.Get("part")
	switch event.Get("type").Str {
	case "step_start":
		r.progress()
		r.finished, r.failure = false, ""
	case "text":
		r.progress()
		if !part.Get("synthetic").Bool() {
			r.sayUnlessReply(part.Get("text").Str)
		}
	case "tool_use":
		r.tool(part)
	case "step_finish":
		usage := tokens(part.Get("tokens"), "input", "cache.read", "cache.write", "output")
		usage.Output += int(part.Get("tokens.reasoning").Int())
		usage.CostUSD = knownPrice(part.Get("cost"))
		r.usage = r.usage.Plus(usage)
		r.finished = part.Get("reason").Str == "stop"
		if r.finished {
			r.conclude()
		} else {
			r.expectStep()
		}
	case "error":
		r.failed(event.Get("error.name").Str, event.Get("error.data"))
	}
}

// expectStep bounds the wait for a service that never answers, of which OpenCode says nothing.
// Tools run within a step, so they are not cut short.
func (r *opencodeReader) expectStep() {
	r.setTimer(opencodeAnswerTimeout, func() { r.giveUp(causeNetwork, "no answer in "+state.Duration(opencodeAnswerTimeout).String()) })
}

func (r *opencodeReader) tool(part gjson.Result) {
	id, name, call := part.Get("callID").Str, part.Get("tool").Str, part.Get("state")
	r.answer.Reset()
	r.emitCallWith(id, cmp.Or(opencodeVerbs[name], name), call.Get("input"))
	problem := call.Get("error").Str
	r.emitResult(id, cmp.Or(problem, call.Get("output").Str), problem != "" || call.Get("metadata.exit").Int() != 0)
	if strings.HasPrefix(problem, "The user rejected permission") {
		r.failure = `it ended at a permission that is set to "ask"; set it to "allow" or "deny"`
	}
}

func (r *opencodeReader) failed(name string, data gjson.Result) {
	message := cmp.Or(data.Get("message").Str, name)
	r.progress()
	r.finished = false
	r.warn(message)
	switch name {
	case "ContextOverflowError":
		r.overflow = message
		opencodeOverflowed(r.transcript, message)
	case "MessageOutputLengthError", "MessageAbortedError":
		r.failure = message
	case "ProviderAuthError":
		r.refuse(causeLogin, message)
	default:
		r.resetAt = retryAfter(data.Get("responseHeaders.retry-after").Str, time.Now())
		r.serviceFailed(int(data.Get("statusCode").Int()), withCode(message, gjson.Parse(data.Get("responseBody").Str)))
	}
}

// exited ignores the exit status after an overflow from which OpenCode recovered by compacting.
func (r *opencodeReader) exited(exit *proc.Exit) {
	switch {
	case r.overflows >= opencodeOverflows, r.overflow != "" && !r.finished:
		r.failure = cmp.Or(r.overflow, r.failure)
	case r.overflow != "" && exit.Code == 1:
		exit.Code = 0
	}
}

// opencodeOverflows leaves room for one compaction, though an overflow may be reported both as an event and in the log.
const opencodeOverflows = 3

// opencodeOverflowed stops OpenCode where it would compact and overflow again for ever, paying each time.
func opencodeOverflowed(t *transcript, message string) {
	t.overflows++
	if t.overflows >= opencodeOverflows {
		t.failure = message
		t.stop()
	}
}

func readOpenCodeLog(t *transcript, line string) {
	_, message, failed := strings.Cut(line, " error.error=")
	if !failed {
		if !strings.HasPrefix(line, "timestamp=") { // the rest of the log repeats the events, with stack traces
			t.warn(oneLine(line))
		}
		return
	}
	message = strings.TrimPrefix(strings.Trim(message, `"`), "AI_APICallError: ")
	t.warn(oneLine(message))
	why := causeOf(0, message)
	switch {
	case !strings.Contains(line, "small=false") || strings.Contains(line, "mode=subagent"):
		// This is a side request or a sub-agent's, and the log never says whether it recovered.
	case why == causeOverflow:
		opencodeOverflowed(t, message)
	default:
		why = cmp.Or(why, causeOverload) // OpenCode retries only temporary faults
		t.retrying = t.newRefusal(why, message)
		t.setTimer(opencodeRetryTimeout, func() { t.giveUp(why, message) })
	}
}
