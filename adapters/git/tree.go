package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Git's file modes.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeSubmodule  = "160000"
)

// MaxText is the largest file whose content is read. A larger one is reported as huge.
const MaxText = 8 << 20

// Entry is a file of a tree. The zero value is no file.
type Entry struct {
	Mode, ID string
}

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

// Blobs reads objects by ID, all in one process. Those above MaxText, and absent ones, are left out.
func (r *Repo) Blobs(ctx context.Context, ids []string) (map[string][]byte, error) {
	blobs := make(map[string][]byte, len(ids))
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "" })
	if len(ids) == 0 {
		return blobs, nil
	}
	cmd := r.call().withInput(strings.Join(ids, "\n")+"\n").command(ctx, []string{"cat-file", "--batch"})
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	reader := bufio.NewReaderSize(pipe, 64<<10)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = readBlob(reader, ids[i], blobs)
	}
	_ = pipe.Close()
	_ = cmd.Wait() // a failure has shown as a short read
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return blobs, nil
}

func readBlob(reader *bufio.Reader, id string, into map[string][]byte) error {
	header, err := reader.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return err
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' '):]))
	if err != nil {
		return err
	}
	if size > MaxText {
		_, err = reader.Discard(size + 1)
		return err
	}
	content := make([]byte, size+1)
	_, err = io.ReadFull(reader, content)
	into[id] = content[:size]
	return err
}

// Store writes content as a blob and returns its ID.
func (r *Repo) Store(ctx context.Context, content []byte) (string, error) {
	return r.call().withInput(string(content)).text(ctx, "hash-object", "-w", "--no-filters", "--stdin")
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

// View reads one tree's files on demand.
type View struct {
	repo    *Repo
	Tree    string
	Entries map[string]Entry
}

// View lists the tree.
func (r *Repo) View(ctx context.Context, tree string) (*View, error) {
	entries, err := r.Files(ctx, tree)
	return &View{repo: r, Tree: tree, Entries: entries}, err
}

// Move makes this the view of another tree, at the cost of their difference only.
func (v *View) Move(ctx context.Context, tree string) error {
	deltas, err := v.repo.Deltas(ctx, v.Tree, tree)
	if err != nil {
		return err
	}
	for _, delta := range deltas {
		if v.Entries[delta.Path] = delta.New; delta.New == (Entry{}) {
			delete(v.Entries, delta.Path)
		}
	}
	v.Tree = tree
	return nil
}

// Read returns the content of those paths that are in the tree and not huge.
func (v *View) Read(ctx context.Context, paths ...string) (map[string][]byte, error) {
	var ids []string
	for _, path := range paths {
		if entry, ok := v.Entries[path]; ok && entry.Mode != ModeSubmodule {
			ids = append(ids, entry.ID)
		}
	}
	blobs, err := v.repo.Blobs(ctx, ids)
	files := make(map[string][]byte, len(blobs))
	for _, path := range paths {
		if content, ok := blobs[v.Entries[path].ID]; ok {
			files[path] = content
		}
	}
	return files, err
}

// EmptyTree returns the tree with no files.
func (r *Repo) EmptyTree(ctx context.Context) (string, error) {
	return r.call().withInput("").text(ctx, "mktree")
}

// Mentioning lists the tree's text files that hold any of the words.
func (r *Repo) Mentioning(ctx context.Context, tree string, words []string) ([]string, error) {
	args := []string{"grep", "-z", "-I", "--files-with-matches", "--fixed-strings", "--no-color", "--full-name"}
	for _, word := range words {
		args = append(args, "-e", word)
	}
	files, err := r.call().records(ctx, append(args, tree)...)
	if exitedWith(err, 1) {
		return nil, nil
	}
	for i := range files {
		files[i] = strings.TrimPrefix(files[i], tree+":")
	}
	return files, err
}

// ReadFiles returns the content of those paths that are in the tree and not huge, without listing the tree.
func (r *Repo) ReadFiles(ctx context.Context, tree string, paths []string) (map[string][]byte, error) {
	var names []string
	for _, path := range paths {
		if !strings.Contains(path, "\n") { // the names are sent a line each
			names = append(names, tree+":"+path)
		}
	}
	blobs, err := r.Blobs(ctx, names)
	files := make(map[string][]byte, len(blobs))
	for name, content := range blobs {
		files[strings.TrimPrefix(name, tree+":")] = content
	}
	return files, err
}
