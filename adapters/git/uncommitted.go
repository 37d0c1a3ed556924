package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Uncommitted lists what the checkout has and HEAD does not.
type Uncommitted struct {
	// Of these, only the edited files are in HEAD.
	Untracked, Staged, Edited []string
	// In Ignored, a folder that is ignored as a whole is one entry, with a slash at its end.
	Ignored []string
}

// Uncommitted looks at the checkout without storing any file's content.
func (r *Repo) Uncommitted(ctx context.Context) (Uncommitted, error) {
	var found Uncommitted
	scratch, err := os.MkdirTemp("", "loopgate-status-")
	if err != nil {
		return found, err
	}
	defer os.RemoveAll(scratch)
	excludes := filepath.Join(scratch, "exclude")
	if err := r.writeExcludes(excludes, nil); err != nil {
		return found, err
	}
	records, err := r.call().withSettings("core.excludesFile="+excludes).records(ctx, "status", "--porcelain", "-z",
		"--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	for _, record := range records {
		status, path := record[:2], record[3:]
		switch {
		case status == "!!":
			found.Ignored = append(found.Ignored, path)
		case status == "??":
			found.Untracked = append(found.Untracked, path)
		case strings.Contains(status, "A"):
			found.Staged = append(found.Staged, path)
		default:
			found.Edited = append(found.Edited, path)
		}
	}
	return found, err
}
