package adapters

import (
	"slices"

	"loopgate/state"
)

// These are the beginnings of commands. They stop accidents: a script can still run any of them.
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
