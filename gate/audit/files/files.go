// Package files holds the rules on which files a change touches and what they hold or load, cheat or not:
// generated, outside-tree, protected, secret and unreadable. Each is in the file of its name.
package files

import (
	"context"

	"loopgate/gate/audit/change"
)

// Check applies the rules. protect holds the user's globs of protected files.
func Check(ctx context.Context, c *change.Change, protect []string) error {
	outsideReferences(c)
	protectedFiles(c, protect)
	newSecrets(c)
	unreadableSources(c)
	return editedGeneratedFiles(ctx, c)
}
