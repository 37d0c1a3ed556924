package agent

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"loopgate/adapters/agent/reply"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

var claude = cli{
	name: "claude", title: "Claude Code",
	install: "npm install -g @anthropic-ai/claude-code",
	login:   "run `claude` and log in, or correct ANTHROPIC_API_KEY",
	keys: []string{
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_FOUNDRY_API_KEY",
		"AWS_BEARER_TOKEN_BEDROCK", "CLAUDE_CODE_OAUTH_TOKEN",
	},
	launch: launchClaude,
	reader: func(t *transcript) reader { return &claudeReader{transcript: t} },

	efforts:            []state.Effort{state.EffortLow, state.EffortMedium, state.EffortHigh, state.EffortXHigh, state.EffortMax},
	takesDefaultEffort: claudeTakesDefaultEffort,
}

func launchClaude(request Request, model string) (proc.Spec, error) {
	schema, err := reply.Lenient.Schema(request.Stage)
	args := []string{
		"-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages",
		"--no-session-persistence", "--json-schema", string(schema),
		// An earlier turn may have written the project's hooks and MCP servers, so they do not run.
		// That drops CLAUDE.md too, which --add-dir and its variable below bring back.
		"--setting-sources", "user", "--strict-mcp-config", "--add-dir", request.Dir,
	}
	args = append(args, modelFlag(model)...)
	if fileIn(request.Dir, "CLAUDE.md") == "" && fileIn(request.Dir, "AGENTS.md") != "" {
		args = append(args, "--append-system-prompt-file", "AGENTS.md")
	}
	env := []string{
		"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1",
		// A background command would outlast the reply. So a slow test suite must be waited for instead.
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		"BASH_DEFAULT_TIMEOUT_MS=" + cmp.Or(os.Getenv("BASH_DEFAULT_TIMEOUT_MS"), fmt.Sprint(commandLimit.Milliseconds())),
	}
	if request.effort != "" {
		env = append(env, claudeEffortVariable+"="+string(request.effort))
	}
	return proc.Spec{Argv: append(args, claudePermissions(request)...), Env: env, Stdin: strings.NewReader(request.Prompt)}, err
}

// claudeEffortVariable is used in place of --effort, since a release that lacks the flag would refuse to start.
const claudeEffortVariable = "CLAUDE_CODE_EFFORT_LEVEL"

// claudeTakesDefaultEffort holds unless the user has chosen an effort in Claude Code, which the variable would
// override, or another service, which may refuse the level. Claude Code fits the level to each of its own models.
func claudeTakesDefaultEffort() bool {
	home, _ := os.UserHomeDir()
	folder := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	settings, _ := os.ReadFile(filepath.Join(folder, "settings.json")) // without the file, nothing is chosen there
	// A key counts at any depth, since it may stand under a model or under env.
	inSettings := func(key string) bool { return strings.Contains(string(settings), `"`+key+`"`) }
	isSet := func(variable string) bool { return os.Getenv(variable) != "" || inSettings(variable) }
	return !inSettings("effortLevel") && !isSet(claudeEffortVariable) && !isSet("ANTHROPIC_BASE_URL")
}

func claudePermissions(request Request) []string {
	if !request.Role.Writes() {
		return []string{"--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"}
	}
	args := []string{"--permission-mode", "acceptEdits", "--allowedTools", "Bash"}
	var rules []string
	for _, denied := range deniedCommands(request.Allow) {
		rules = append(rules, "Bash("+denied+" *)")
	}
	if len(rules) > 0 {
		args = append(args, "--disallowedTools", strings.Join(rules, ","))
	}
	return args
}

// claudeReplyTool is the tool through which the model gives its reply.
const claudeReplyTool = "StructuredOutput"

var claudeVerbs = map[string]string{
	"Bash": "run", "Read": "read", "Edit": "edit", "NotebookEdit": "edit", "Write": "write", "Grep": "search", "Glob": "search",
}

type claudeReader struct {
	*transcript
	// streamed is set when the text block under way has come in pieces.
	streamed bool
	// message is the id of the last message that was counted, and replyCall that of the last call of the reply tool.
	message, replyCall string
	// errorCode is the CLI's name for the last API error.
	errorCode string
}

func (r *claudeReader) read(event gjson.Result) {
	switch event.Get("type").Str {
	case "stream_event":
		r.retrying = nil
		if piece := event.Get("event.delta.text").Str; piece != "" {
			r.streamed = true
			r.say(piece)
		}
	case "assistant":
		r.assistant(event)
	case "user":
		event.Get("message.content").ForEach(r.toolResult)
	case "system":
		if event.Get("subtype").Str == "api_retry" {
			r.apiRetry(event)
		}
	case "rate_limit_event":
		r.rateLimit(event.Get("rate_limit_info"))
	case "result":
		r.readResult(event)
	}
}

func (r *claudeReader) assistant(event gjson.Result) {
	message := event.Get("message")
	r.errorCode = event.Get("error").Str
	if r.errorCode != "" {
		r.endText()
		r.warn(message.Get("content.0.text").Str)
		return
	}
	r.progress()
	// Every block repeats its message's usage. The sum is used only if no result comes.
	if id := message.Get("id").Str; id != r.message {
		r.message = id
		r.usage = r.usage.Plus(claudeTokens(message.Get("usage")))
	}
	message.Get("content").ForEach(func(_, block gjson.Result) bool {
		switch block.Get("type").Str {
		case "text":
			if !r.endText() {
				r.sayLine(block.Get("text").Str)
			}
		case "tool_use":
			r.toolUse(block)
		}
		return true
	})
}

// endText closes a text block, and reports whether it has already been text in pieces.
func (r *claudeReader) endText() (streamed bool) {
	r.endLine()
	streamed, r.streamed = r.streamed, false
	return streamed
}

func (r *claudeReader) toolUse(block gjson.Result) {
	id, name := block.Get("id").Str, block.Get("name").Str
	if name == claudeReplyTool {
		r.replyCall = id
		return
	}
	r.emitCallWith(id, cmp.Or(claudeVerbs[name], name), block.Get("input"))
}

func (r *claudeReader) toolResult(_, block gjson.Result) bool {
	id, failed, content := block.Get("tool_use_id").Str, block.Get("is_error").Bool(), block.Get("content")
	parts := []string{content.Str}
	for _, part := range content.Get("#.text").Array() {
		parts = append(parts, part.Str)
	}
	text := strings.Join(parts, "")
	switch {
	case id == "":
	case id != r.replyCall:
		r.emitResult(id, text, failed)
	case failed:
		r.warn(text)
	}
	return true
}

func (r *claudeReader) apiRetry(event gjson.Result) {
	status, attempt := int(event.Get("error_status").Int()), int(event.Get("attempt").Int())
	delay := time.Duration(event.Get("retry_delay_ms").Int()) * time.Millisecond
	why, detail := causeNetwork, "no response"
	if code := event.Get("error").Str; status != 0 {
		why, detail = claudeCause(code, status), fmt.Sprintf("%d %s", status, code)
	}
	r.endText()
	r.warn(fmt.Sprintf("%s; retry %d of %d in %s", detail, attempt, event.Get("max_retries").Int(), delay.Round(100*time.Millisecond)))
	r.retry(why, attempt, detail)
	if delay > longestWait {
		r.resetAt = cmp.Or(r.resetAt, time.Now().Add(delay))
		r.giveUp(why, detail)
	}
}

// rateLimit ends nothing by itself: an account with extra usage goes on past a rejection.
func (r *claudeReader) rateLimit(info gjson.Result) {
	r.resetAt = time.Time{}
	if info.Get("resetsAt").Int() == 0 {
		return
	}
	reset := time.Unix(info.Get("resetsAt").Int(), 0)
	switch info.Get("status").Str {
	case "rejected":
		r.resetAt = reset
	case "allowed_warning":
		r.warn("the usage limit is near; it " + resetsAt(reset))
	}
}

func (r *claudeReader) readResult(event gjson.Result) {
	r.endText()
	r.conclude()
	r.usage = claudeUsage(event)
	text := event.Get("result").Str
	if !event.Get("is_error").Bool() {
		r.retrying, r.failure = nil, ""
		if output := event.Get("structured_output"); output.IsObject() {
			r.setAnswer(output.Raw)
		} else if r.answer.Len() == 0 {
			r.setAnswer(text)
		}
		return
	}
	reason, status := event.Get("terminal_reason").Str, int(event.Get("api_error_status").Int())
	why := claudeCause(r.errorCode, status)
	switch {
	case reason == "prompt_too_long", r.errorCode == "max_output_tokens", reason != "api_error" && why == causeOther:
		r.failure = cmp.Or(event.Get("errors.0").Str, text, reason, event.Get("subtype").Str, "no reason given")
		return
	case why == causeLimit && !r.resetAt.IsZero():
		text, _, _ = strings.Cut(text, " · resets")
	case status == 0 && r.retrying != nil && why != causeLogin:
		why = causeNetwork
	}
	r.refuse(why, text)
}

func claudeCause(code string, status int) cause {
	switch code {
	case "authentication_failed":
		return causeLogin
	case "billing_error":
		return causeCredit
	case "rate_limit":
		return causeLimit
	case "overloaded", "server_error":
		return causeOverload
	}
	return causeOfStatus(status)
}

// claudeUsage prefers the totals by model, which include sub-agents and earlier results.
func claudeUsage(result gjson.Result) state.Usage {
	var usage state.Usage
	result.Get("modelUsage").ForEach(func(_, model gjson.Result) bool {
		usage = usage.Plus(tokens(model, "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"))
		return true
	})
	if usage.Tokens() == 0 {
		usage = claudeTokens(result.Get("usage"))
	}
	usage.CostUSD = reply.Price(result.Get("total_cost_usd"))
	return usage
}

func claudeTokens(usage gjson.Result) state.Usage {
	return tokens(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
}
