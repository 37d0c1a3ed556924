package agent

import (
	"path"
	"slices"
	"strings"

	"loopgate/adapters/shell"
	"loopgate/state"
)

// These are the first words of denied commands. They only prevent accidents: a script can still run any of them.
var (
	pushCommands    = []string{"git push", "gh pr create", "gh pr merge", "gh release", "npm publish", "cargo publish", "docker push"}
	installCommands = []string{
		"npm install", "npm i", "npm add", "pnpm install", "pnpm i", "pnpm add", "yarn install", "yarn add", "bun install", "bun add",
		"pip install", "pip3 install", "python -m pip install", "python3 -m pip install", "pipx install", "uv add", "uv pip install",
		"poetry add", "conda install", "go get", "go install", "cargo add", "cargo install", "gem install", "bundle add",
		"composer require", "apt install", "apt-get install", "brew install", "sudo",
	}
	databaseCommands = []string{
		"psql", "pg_restore", "dropdb", "createdb", "mysql", "mysqladmin", "mariadb", "mongo", "mongosh", "redis-cli", "sqlite3",
		"prisma migrate", "prisma db", "npx prisma migrate", "npx prisma db",
	}
)

// deniedCommands lists what an agent may not run.
func deniedCommands(allow state.Allow) []string {
	unless := func(allowed bool, commands []string) []string {
		if allowed {
			return nil
		}
		return commands
	}
	return slices.Concat(unless(allow.Push, pushCommands), unless(allow.Install, installCommands), unless(allow.Database, databaseCommands))
}

// deniedIn returns the first denied command that a shell script runs, or "".
func deniedIn(script string, allow state.Allow) string {
	file, err := shell.Parse(script)
	if err != nil {
		return deniedCall(strings.Fields(script), allow)
	}
	for call := range shell.Calls(file) {
		var words []string
		for _, word := range call.Args {
			words = append(words, strings.Trim(shell.Source(script, word), `"'`))
		}
		if denied := deniedCall(words, allow); denied != "" {
			return denied
		}
	}
	return ""
}

func deniedCall(words []string, allow state.Allow) string {
	if len(words) == 0 {
		return ""
	}
	words[0] = path.Base(words[0])
	if len(words) > 2 && strings.HasSuffix(words[0], "sh") && isScriptFlag(words[1]) {
		return deniedIn(strings.Join(words[2:], " "), allow)
	}
	for _, denied := range deniedCommands(allow) {
		if strings.HasPrefix(strings.Join(words, " ")+" ", denied+" ") {
			return denied
		}
	}
	return ""
}

// isScriptFlag reports whether a shell takes the argument after flag as the script to run.
func isScriptFlag(flag string) bool { return flag == "-c" || flag == "-lc" }
