package git

import (
	"context"
)

// Sample makes a repository of loopgate's own from the files in dir, in one commit.
// The user's signing, hooks and line endings are switched off in it.
func Sample(ctx context.Context, dir, message string) (*Repo, error) {
	git := call{dir: dir}.withEnv(ownIdentity...)
	for _, args := range [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		{"config", "commit.gpgSign", "false"},
		{"config", "core.hooksPath", ".git/hooks"},
		{"config", "core.autocrlf", "false"},
		{"add", "--all", "--force"},
		{"commit", "--quiet", "--message", message},
	} {
		if err := git.run(ctx, args...); err != nil {
			return nil, err
		}
	}
	return Open(ctx, dir)
}
