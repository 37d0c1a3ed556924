package agent

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"loopgate/adapters/proc"
	"loopgate/state"
	"loopgate/state/lazy"
)

var aider = cli{
	name: "aider", title: "Aider",
	install: "uv tool install aider-chat",
	login:   "correct the provider's key in the environment or ~/.aider.conf.yml",
	keys:    []string{"AIDER_API_KEY", "AIDER_OPENAI_API_KEY", "AIDER_ANTHROPIC_API_KEY"},
	launch:  launchAider,
	reader: func(t *transcript) reader {
		return reader{ended: func(exit *proc.Exit) { readAiderHistory(t, exit) }}
	},
	instructions: []string{"AGENTS.md", "CONVENTIONS.md"},
}

const aiderHistory = "aider-history.md"

func launchAider(request Request, model string) (proc.Spec, error) {
	message, messageErr := request.keep("aider-message.md", request.Prompt)
	history, historyErr := request.keep(aiderHistory, "")
	args := append(modelFlag(model),
		"--message-file", message, "--chat-history-file", history, "--input-history-file", os.DevNull, "--no-restore-chat-history",
		"--no-pretty", "--no-fancy-input", "--no-auto-commits", "--no-dirty-commits", "--no-gitignore",
		// Yes never runs the model's commands, but would fetch pages and install upgrades.
		"--yes-always", "--no-suggest-shell-commands", "--no-detect-urls", "--disable-playwright", "--no-auto-lint", "--no-auto-test",
		"--no-check-update", "--no-show-release-notes", "--no-show-model-warnings", "--no-analytics",
	)
	if !request.Role.Writes() {
		args = append(args, "--chat-mode", "ask", "--dry-run")
	}
	// Its cache cannot be moved, and is named by which parser is installed. Yes would also open an error's link.
	return proc.Spec{Argv: args, Env: []string{"BROWSER=true"}}, errors.Join(messageErr, historyErr,
		plant(request.Dir, ".aider.tags.cache.v3", "*", nil), plant(request.Dir, ".aider.tags.cache.v4", "*", nil))
}

var (
	aiderReport = sync.OnceValue(func() *regexp.Regexp {
		const count = `([\d.]+k?)`
		return regexp.MustCompile(`(?m)^> Tokens: ` + count + ` sent(?:, ` + count + ` cache write)?(?:, ` + count + ` cache hit)?, ` +
			count + ` received\.(?:\sCost: \$([\d.]+) message)?`)
	})
	aiderError = lazy.Regexp(`(?m)^> (litellm\.\w+: .*|.* has hit a token limit!|No LLM model was specified.*)`)
)

// readAiderHistory reads the turn from the chat history. Unlike stdout, it marks Aider's own lines and the prompt's.
func readAiderHistory(t *transcript, exit *proc.Exit) {
	raw, _ := os.ReadFile(filepath.Join(t.request.Scratch, aiderHistory))
	history := string(raw)
	// A report follows every answer, so nothing after the last one is the model's.
	answered := 0
	for _, at := range aiderReport().FindAllStringIndex(history, -1) {
		answered, t.began = at[1], true
		t.usage = t.usage.Plus(aiderUsage(aiderReport().FindStringSubmatch(history[at[0]:at[1]])))
	}
	for line := range strings.Lines(history[:answered]) {
		if !strings.HasPrefix(line, "> ") && !strings.HasPrefix(line, "#### ") {
			t.answer.WriteString(line)
		}
	}
	// It exits 0 after the service's error.
	switch all := aiderError().FindAllStringSubmatch(history[answered:], -1); {
	case all == nil:
	case strings.HasSuffix(all[len(all)-1][1], "token limit!"):
		t.failure = all[len(all)-1][1]
	case !exit.TimedOut || answered == 0:
		t.serviceFailed(0, all[len(all)-1][1])
	}
}

// aiderUsage reads a report, whose counts are rounded.
func aiderUsage(report []string) state.Usage {
	count := func(text string) int {
		value, _ := strconv.ParseFloat(strings.Replace(text, "k", "e3", 1), 64)
		return int(value)
	}
	usage := state.Usage{CacheWrite: count(report[2]), CacheRead: count(report[3]), Output: count(report[4])}
	usage.Input = max(0, count(report[1])-usage.CacheWrite-usage.CacheRead)
	if cost, err := strconv.ParseFloat(report[5], 64); err == nil {
		usage.CostUSD = &cost
	}
	return usage
}
