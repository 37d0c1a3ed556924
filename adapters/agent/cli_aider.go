package agent

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"loopgate/adapters/proc"
	"loopgate/state"
	"loopgate/state/lazy"
)

var aider = cli{
	name: "aider", title: "Aider",
	install:      "uv tool install aider-chat",
	login:        "correct the provider's key in the environment or ~/.aider.conf.yml",
	keys:         []string{"AIDER_API_KEY", "AIDER_OPENAI_API_KEY", "AIDER_ANTHROPIC_API_KEY"},
	launch:       launchAider,
	reader:       func(t *transcript) reader { return aiderReader{t} },
	efforts:      state.EffortLevels,
	printsProse:  true,
	instructions: []string{"AGENTS.md", "CONVENTIONS.md"},
}

const aiderHistory = "aider-history.md"

func launchAider(request Request, model string) (proc.Spec, error) {
	message, messageErr := request.writeScratch("aider-message.md", request.Prompt)
	history, historyErr := request.writeScratch(aiderHistory, "")
	args := append(modelFlag(model),
		"--message-file", message, "--chat-history-file", history, "--input-history-file", os.DevNull, "--no-restore-chat-history",
		"--no-pretty", "--no-fancy-input", "--no-auto-commits", "--no-dirty-commits", "--no-gitignore",
		// --yes-always never runs the model's commands, but would fetch pages and install upgrades.
		"--yes-always", "--no-suggest-shell-commands", "--no-detect-urls", "--disable-playwright", "--no-auto-lint", "--no-auto-test",
		"--no-check-update", "--no-show-release-notes", "--no-show-model-warnings", "--no-analytics",
	)
	args = append(args, request.effortFlag("--reasoning-effort")...)
	if !request.Role.Writes() {
		args = append(args, "--chat-mode", "ask", "--dry-run")
	}
	// Its cache cannot be moved, and is named by which parser is installed. --yes-always would also open an error's link in a browser.
	return proc.Spec{Argv: args, Env: []string{"BROWSER=true"}}, errors.Join(messageErr, historyErr,
		addIgnoredFiles(request.Dir, ".aider.tags.cache.v3", "*", nil), addIgnoredFiles(request.Dir, ".aider.tags.cache.v4", "*", nil))
}

const aiderCount = `([\d.]+k?)`

var (
	aiderReport = lazy.Regexp(`(?m)^> Tokens: ` + aiderCount + ` sent(?:, ` + aiderCount + ` cache write)?(?:, ` + aiderCount + ` cache hit)?, ` +
		aiderCount + ` received\.(?:\sCost: \$([\d.]+) message)?`)
	aiderError = lazy.Regexp(`(?m)^> (litellm\.\w+: .*|.* has hit a token limit!|No LLM model was specified.*)`)
)

type aiderReader struct{ *transcript }

// exited reads the turn from the chat history. Unlike stdout, that marks Aider's own lines and the prompt's.
func (r aiderReader) exited(exit *proc.Exit) {
	raw, _ := os.ReadFile(filepath.Join(r.request.Scratch, aiderHistory))
	history := string(raw)
	// A report follows every answer, so nothing after the last one is the model's.
	answersEnd := 0
	for _, at := range aiderReport().FindAllStringIndex(history, -1) {
		answersEnd, r.began = at[1], true
		r.usage = r.usage.Plus(aiderUsage(aiderReport().FindStringSubmatch(history[at[0]:at[1]])))
	}
	for line := range strings.Lines(history[:answersEnd]) {
		if !strings.HasPrefix(line, "> ") && !strings.HasPrefix(line, "#### ") {
			r.answer.WriteString(line)
		}
	}
	// Aider exits with 0 after the service's error.
	failures := aiderError().FindAllStringSubmatch(history[answersEnd:], -1)
	if len(failures) == 0 {
		return
	}
	last := failures[len(failures)-1][1]
	if strings.HasSuffix(last, "token limit!") {
		r.failure = last
	} else if !exit.TimedOut || answersEnd == 0 {
		r.serviceFailed(0, last)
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
