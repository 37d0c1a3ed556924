package document

import (
	"slices"
	"strings"

	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
	"loopgate/state/markdown"
)

var shellLanguages = source.SetOf("bash sh shell zsh console terminal shell-session")

// readCode reads a block of shell commands. In a block with no language, only the lines that start a script count.
// The intro is the last line of prose above the block. A block's commands are taken as real even under a heading of examples.
func (d *Document) readCode(code *markdown.Code, firstLine int, intro string) {
	isShell := shellLanguages[code.Language]
	if code.Language != "" && !isShell {
		return
	}
	commands := make([]string, len(code.Lines))
	for i, text := range code.Lines {
		text = strings.TrimPrefix(strings.TrimSpace(text), "$ ")
		continued := i > 0 && strings.HasSuffix(commands[i-1], `\`)
		if isShell || continued || startsScript(text) {
			commands[i] = text
		}
	}
	if slices.ContainsFunc(commands, mayHoldPath) {
		d.readCommands(strings.Join(commands, "\n"), Line{Number: firstLine, Text: intro})
	}
}

func mayHoldPath(text string) bool { return strings.ContainsAny(text, "./") }

func startsScript(command string) bool {
	word, _, _ := strings.Cut(command, " ")
	isLocalFile := strings.HasPrefix(word, "./") && paths.HasExtension(word)
	return isLocalFile || script.IsInterpreter(word)
}

// readCommands reads commands that begin at the number of a line, and have its text as their context.
func (d *Document) readCommands(text string, at Line) {
	facts := script.Commands(fillPlaceholders(text), at.Number)
	for _, call := range facts.Calls {
		use := script.Use{Path: call.Path, Access: script.Passes, Line: call.Line}
		d.Mentions = append(d.Mentions, Mention{Use: use, Form: AsCommand, Args: call.Args, InExample: at.InExample, Context: at.Text})
	}
	for _, use := range facts.Uses {
		d.Mentions = append(d.Mentions, Mention{Use: use, Form: InCommand, InExample: at.InExample, Context: at.Text})
	}
}
