package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// MaxText is the largest file whose content is read. A larger one is reported as huge.
const MaxText = 8 << 20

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
