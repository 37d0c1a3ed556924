package detect

import (
	"slices"
	"strings"
	"unicode"
)

// quote makes text one word for sh.
func quote(text string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@%+=:,./_-", r)
	}
	if text != "" && !strings.ContainsFunc(text, needsQuotes) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func inDir(dir, command string) string {
	if dir == "." {
		return command
	}
	return "(cd " + quote("./"+dir) + " && " + command + ")"
}

// words splits a script coarsely, which is enough to see what programs and flags it names.
func words(script string) []string {
	return strings.FieldsFunc(script, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(";&|()\"'`", r) })
}

// mentions reports whether the script has one of the phrases as whole words, or as the end of a path.
func mentions(script string, phrases ...string) bool {
	line := " " + strings.Join(words(script), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(line, " "+phrase+" ") || strings.Contains(line, "/"+phrase+" ")
	})
}

// unfitFlags make a command rewrite files, or wait for ever.
var unfitFlags = []string{
	"--fix", "--write", "--apply", "--apply-unsafe", "--in-place", "--update", "-update", "--updateSnapshot", "--update-snapshots",
	"--test-update-snapshots", "--watch", "--watchAll", "--watch=true", "--watchAll=true", "--ui", "--inspect-brk",
	"nodemon", "tsc-watch", "vitest watch", "vitest dev", "cypress open", "cargo watch", "cargo fix", "go fmt", "go mod tidy", "sudo",
}

// unfitShortFlags mean the same, but only to these tools.
var unfitShortFlags = map[string][]string{
	"-w": {"tsc", "prettier", "mocha", "vitest", "ava", "rollup", "webpack", "babel", "gofmt", "gofumpt", "goimports", "shfmt"},
	"-u": {"jest", "vitest", "ava"},
	"-i": {"clang-format", "yapf", "autopep8"},
}

// formatters rewrite files unless they are told only to check.
var formatters = []string{"black", "isort", "ruff format", "cargo fmt", "dprint fmt", "deno fmt", "oxfmt", "pre-commit run"}

// unfit reports whether a script fixes, rewrites or watches, and so cannot be a check.
func unfit(script string) bool {
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		if mentions(strings.ReplaceAll(command, "--watch false", ""), unfitFlags...) {
			return true
		}
		if mentions(command, formatters...) && !mentions(command, "--check", "--check-only", "--diff") {
			return true
		}
		for flag, tools := range unfitShortFlags {
			if mentions(command, flag) && mentions(command, tools...) {
				return true
			}
		}
	}
	return false
}
