package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

var gemini = cli{
	name: "gemini", title: "Gemini CLI",
	install:   "npm install -g @google/gemini-cli",
	login:     "run `gemini` and sign in, or correct GEMINI_API_KEY",
	keys:      []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN"},
	launch:    launchGemini,
	reader:    func(t *transcript) reader { return &geminiReader{transcript: t} },
	speaksACP: true, stderr: readGeminiLog, forget: forgetGeminiProject,
}

func launchGemini(request Request, model string) (proc.Spec, error) {
	policy, err := request.writeScratch("gemini-policy.toml", geminiPolicy(request))
	mode := "default"
	if request.Role.Writes() {
		mode = "auto_edit"
	}
	args := append(modelFlag(model), "--output-format", "stream-json", "--skip-trust", "--approval-mode", mode, "--policy", policy)
	// A policy on the command line takes the place of the user's own, unless they are named too.
	own := filepath.Join(geminiHome(), "policies")
	if _, err := os.Stat(own); err == nil {
		args = append(args, "--policy", own)
	}
	return proc.Spec{
		Argv: append(args, "--prompt", "Follow the instructions above."),
		// With trust from this variable, hooks and MCP servers that an earlier turn wrote would run.
		Env:   []string{"GEMINI_CLI_TRUST_WORKSPACE="},
		Stdin: strings.NewReader(geminiPrompt(request.Prompt)),
	}, err
}

func geminiHome() string {
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), os.Getenv("HOME")), ".gemini")
}

// forgetGeminiProject removes the notes that Gemini keeps for a folder and reads in each later
// session there, and its chats, which hold the hidden cases. It has no setting that stops either.
func forgetGeminiProject(workspace string) {
	projects := filepath.Join(geminiHome(), "tmp")
	entries, _ := os.ReadDir(projects) // there are none before its first turn
	for _, entry := range entries {
		project := filepath.Join(projects, entry.Name())
		root, _ := os.ReadFile(filepath.Join(project, ".project_root"))
		if strings.TrimSpace(string(root)) == workspace {
			_ = errors.Join(os.RemoveAll(filepath.Join(project, "memory")), os.RemoveAll(filepath.Join(project, "chats")))
		}
	}
}

// geminiPrompt escapes the at signs of a prompt that has many, since Gemini searches the workspace for each @word.
// The model sees the backslashes, so a prompt with few is better left as it is.
func geminiPrompt(prompt string) string {
	if strings.Count(prompt, "@") <= 100 {
		return prompt
	}
	return "Below, each at sign has been given a backslash before it, which is no part of the text.\n\n" + strings.ReplaceAll(prompt, "@", `\@`)
}

// geminiPolicy always denies plan mode, because leaving it approves every tool.
func geminiPolicy(request Request) string {
	const deny = "[[rule]]\ndecision = 'deny'\npriority = 999\ntoolName = %s\n"
	policy := fmt.Sprintf(deny, "['enter_plan_mode', 'exit_plan_mode']")
	if !request.Role.Writes() {
		return policy + fmt.Sprintf(deny, "['run_shell_command', 'write_file', 'replace']")
	}
	if denied := deniedCommands(request.Allow); len(denied) > 0 {
		list, _ := json.Marshal(denied)
		policy += fmt.Sprintf(deny+"commandPrefix = %s\n", "'run_shell_command'", list)
	}
	return policy + "[[rule]]\ndecision = 'allow'\npriority = 0\ntoolName = 'run_shell_command'\nallowRedirection = true\n"
}

var geminiVerbs = map[string]string{
	"run_shell_command": "run", "read_file": "read", "replace": "edit", "write_file": "write",
	"grep_search": "search", "glob": "search", "list_directory": "read",
}

type geminiReader struct {
	*transcript
	// apiError is the service's error, whose status is known only from the exit.
	apiError string
}

func (r *geminiReader) read(event gjson.Result) {
	switch event.Get("type").Str {
	case "message":
		if event.Get("role").Str == "assistant" {
			r.progress()
			r.addToAnswer(event.Get("content").Str)
		}
	case "tool_use":
		name := event.Get("tool_name").Str
		r.progress()
		r.answer.Reset()
		r.emitCallWith(event.Get("tool_id").Str, cmp.Or(geminiVerbs[name], name), event.Get("parameters"))
	case "tool_result":
		r.emitResult(event.Get("tool_id").Str, cmp.Or(event.Get("output").Str, event.Get("error.message").Str), event.Get("status").Str == "error")
	case "error":
		r.warn(event.Get("message").Str)
	case "result":
		r.readResult(event)
	}
}

func (r *geminiReader) readResult(event gjson.Result) {
	// Only the total includes the thinking, which is billed as output.
	stats := tokens(event.Get("stats"), "input_tokens", "cached", "", "output_tokens")
	thinking := max(0, int(event.Get("stats.total_tokens").Int())-stats.Input-stats.Output)
	r.usage = state.Usage{Input: max(0, stats.Input-stats.CacheRead), CacheRead: stats.CacheRead, Output: stats.Output + thinking}
	message := event.Get("error.message").Str
	switch {
	case event.Get("status").Str == "success":
		r.retrying = nil
	case strings.HasPrefix(message, "[API Error"):
		r.apiError, r.retrying = message, nil
	default:
		r.failure = cmp.Or(message, "no reason given")
	}
	r.conclude()
}

func (r *geminiReader) exited(exit *proc.Exit) {
	const noLogin = 41
	switch {
	case r.apiError != "":
		r.serviceFailed(geminiStatus(exit.Code), r.apiError)
	case exit.Code == noLogin:
		r.refuse(causeLogin, r.stderrError)
	}
}

// geminiStatus recovers the HTTP status, which Gemini exits with modulo 256.
func geminiStatus(exitCode int) int {
	if exitCode < 400-256 {
		return 0
	}
	return exitCode + 256
}

// readGeminiLog shows retries and errors, and leaves out the notices and stack traces around them.
func readGeminiLog(t *transcript, line string) {
	var attempt int
	if _, err := fmt.Sscanf(line, "Attempt %d failed", &attempt); err == nil {
		t.warn(oneLine(line))
		// Gemini retries only temporary faults.
		t.retry(cmp.Or(causeOf(0, line), causeOverload), attempt, line)
	} else if strings.Contains(strings.ToLower(line), "error") && !strings.HasPrefix(line, "at ") {
		t.warn(oneLine(line))
	}
}
