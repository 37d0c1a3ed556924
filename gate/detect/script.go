package detect

import (
	"slices"
	"strings"

	"loopgate/adapters/shell"
)

// inDir returns a command that runs in dir, and leaves the folder of later commands alone.
func inDir(dir, command string) string {
	if dir == "." {
		return command
	}
	return "(cd " + shell.QuoteIfNeeded("./"+dir) + " && " + command + ")"
}

// mentions reports whether the script has one of the phrases as whole words, or as the end of a path.
// It does not parse the script, so it also finds them in quoted commands, Makefiles and source code.
func mentions(script string, phrases ...string) bool {
	line := " " + strings.Join(shell.RoughWords(script), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(line, " "+phrase+" ") || strings.Contains(line, "/"+phrase+" ")
	})
}

// rewriteOrWatchWords make a command rewrite files, or wait for ever.
var rewriteOrWatchWords = []string{
	"--fix", "--write", "--apply", "--apply-unsafe", "--in-place", "--update", "-update", "--updateSnapshot", "--update-snapshots",
	"--test-update-snapshots", "--watch", "--watchAll", "--watch=true", "--watchAll=true", "--ui", "--inspect-brk",
	"nodemon", "tsc-watch", "vitest watch", "vitest dev", "cypress open", "cargo watch", "cargo fix", "go fmt", "go mod tidy", "sudo",
}

// rewriteOrWatchFlags mean the same, but only to these tools.
var rewriteOrWatchFlags = map[string][]string{
	"-w": {"tsc", "prettier", "mocha", "vitest", "ava", "rollup", "webpack", "babel", "gofmt", "gofumpt", "goimports", "shfmt"},
	"-u": {"jest", "vitest", "ava"},
	"-i": {"clang-format", "yapf", "autopep8"},
}

// formatters rewrite files unless they are told only to check.
var formatters = []string{"black", "isort", "ruff format", "cargo fmt", "dprint fmt", "deno fmt", "oxfmt", "pre-commit run"}

// cannotBeCheck reports whether a script fixes, rewrites or watches.
func cannotBeCheck(script string) bool {
	return slices.ContainsFunc(shell.RoughCommands(script), rewritesOrWatches)
}

func rewritesOrWatches(command string) bool {
	if mentions(strings.ReplaceAll(command, "--watch false", ""), rewriteOrWatchWords...) {
		return true
	}
	if mentions(command, formatters...) && !mentions(command, "--check", "--check-only", "--diff") {
		return true
	}
	for flag, tools := range rewriteOrWatchFlags {
		if mentions(command, flag) && mentions(command, tools...) {
			return true
		}
	}
	return false
}

// isPlaceholder reports whether a script only prints and exits, as npm's "no test specified" does.
func isPlaceholder(script string) bool {
	oneLine := strings.ReplaceAll(script, "\n", " ") // a message may run over several lines
	for _, command := range shell.RoughCommands(oneLine) {
		words := shell.RoughWords(command)
		if len(words) > 0 && !slices.Contains([]string{"echo", "exit", "true", "false", ":"}, words[0]) {
			return false
		}
	}
	return true
}
