package detect

import (
	"context"

	"loopgate/adapters/git"
)

// MakeCommands returns the lines that making a target of the root's Makefile runs.
func MakeCommands(ctx context.Context, tree *git.View, target string) []string {
	return readMakefile(newFiles(ctx, tree)).commands(target)
}
