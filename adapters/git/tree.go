package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Git's file modes.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeSubmodule  = "160000"
)

// Entry is a file of a tree. The zero value is no file.
type Entry struct {
	Mode, ID string
}

// IsFile reports whether the entry is a file or a link, and not absent or a submodule.
func (e Entry) IsFile() bool { return e.ID != "" && e.Mode != ModeSubmodule }

// Files lists a tree's files by path.
func (r *Repo) Files(ctx context.Context, tree string) (map[string]Entry, error) {
	records, err := r.call().records(ctx, "ls-tree", "-r", "-z", "--full-tree", tree)
	files := make(map[string]Entry, len(records))
	for _, record := range records {
		meta, path, _ := strings.Cut(record, "\t")
		files[path] = Entry{Mode: meta[:6], ID: meta[strings.LastIndexByte(meta, ' ')+1:]}
	}
	return files, err
}

// Edit returns the tree with some files replaced. A zero Entry removes its file.
func (r *Repo) Edit(ctx context.Context, tree string, edits map[string]Entry) (string, error) {
	if len(edits) == 0 {
		return tree, nil
	}
	// Removals go first, since a file may take the place of a folder.
	var removals, additions strings.Builder
	for path, entry := range edits {
		if entry == (Entry{}) {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", strings.Repeat("0", len(tree)), path)
		} else {
			fmt.Fprintf(&additions, "%s %s\t%s\x00", entry.Mode, entry.ID, path)
		}
	}
	return r.buildTree(ctx, func(git call, _ string) error {
		if err := git.run(ctx, "read-tree", tree); err != nil {
			return err
		}
		return git.withInput(removals.String()+additions.String()).run(ctx, "update-index", "-z", "--index-info")
	})
}

// buildTree writes the tree that fill leaves in a scratch index.
func (r *Repo) buildTree(ctx context.Context, fill func(git call, index string) error) (string, error) {
	scratch, err := os.MkdirTemp("", "loopgate-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	git := r.call().withIndex(index)
	if err := fill(git, index); err != nil {
		return "", err
	}
	return git.text(ctx, "write-tree")
}

// EmptyTree returns the tree with no files.
func (r *Repo) EmptyTree(ctx context.Context) (string, error) {
	return r.call().withInput("").text(ctx, "mktree")
}
