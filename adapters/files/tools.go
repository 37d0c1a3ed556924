package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Read, Search and Write are a model's tools. Their output is bounded, and neither ".." nor a link leads out of the folder.

const (
	// MaxOutput is about the most that one call returns.
	MaxOutput = 32 << 10
	maxFile   = 16 << 20
	maxMatch  = 300
)

// skipped are folders that a listing or a search enters only when it starts there.
var skipped = []string{".git", "node_modules", "target", "vendor", ".venv", "venv", "__pycache__"}

// Read returns a file's text from a line on, counted from 1, or the files below a folder.
func Read(ctx context.Context, dir, path string, fromLine int) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	var out strings.Builder
	if info, err := root.Stat(path); err == nil && info.IsDir() {
		err = walk(ctx, root, path, &out, func(name string) { out.WriteString(name + "\n") })
		return out.String(), err
	}
	text, err := readText(root, path)
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number < fromLine {
			continue
		}
		if out.Len() > 0 && out.Len()+len(line) > MaxOutput {
			fmt.Fprintf(&out, "[the file goes on: from_line %d]\n", number)
			break
		}
		out.WriteString(cut(line, MaxOutput))
	}
	return out.String(), err
}

// Search returns the lines that match the pattern, in a file or below a folder, as name:line:text.
func Search(ctx context.Context, dir, path, pattern string) (string, error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	var out strings.Builder
	err = walk(ctx, root, path, &out, func(name string) {
		text, _ := readText(root, name)
		for i, line := range strings.Split(text, "\n") {
			if out.Len() <= MaxOutput && line != "" && wanted.MatchString(line) {
				fmt.Fprintf(&out, "%s:%d:%s", name, i+1, cut(line+"\n", maxMatch))
			}
		}
	})
	return out.String(), err
}

// Write creates or overwrites a file. If old is set, the content takes the place of its one occurrence instead.
func Write(dir, path, content, old string) error {
	if slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git") {
		return errors.New("git's own files cannot be written")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", path)
	}
	if old != "" {
		text, err := readText(root, path)
		if err != nil {
			return err
		}
		if n := strings.Count(text, old); n != 1 {
			return fmt.Errorf("the text to replace occurs %d times in %s, not once", n, path)
		}
		content = strings.Replace(text, old, content, 1)
	}
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return root.WriteFile(path, []byte(content), 0o644)
}

// walk visits the files from path down until out is full.
func walk(ctx context.Context, root *os.Root, path string, out *strings.Builder, visit func(name string)) error {
	return fs.WalkDir(root.FS(), path, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == path:
			return err
		case err != nil:
		case !entry.IsDir():
			visit(name)
		case name != path && slices.Contains(skipped, entry.Name()):
			return fs.SkipDir
		}
		if out.Len() > MaxOutput {
			out.WriteString("[there may be more: give a narrower path or search]\n")
			return fs.SkipAll
		}
		return ctx.Err()
	})
}

// readText checks the type of the file first, because opening a named pipe would wait for ever.
func readText(root *os.Root, path string) (string, error) {
	info, err := root.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return "", fmt.Errorf("%s is not a file of at most %d MiB", path, maxFile>>20)
	}
	data, err := root.ReadFile(path)
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s is not text", path)
	}
	return string(data), err
}

func cut(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	return strings.ToValidUTF8(line[:limit], "") + " [the line goes on]\n"
}
