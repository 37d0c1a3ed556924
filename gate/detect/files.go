package detect

import (
	"context"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"

	"loopgate/adapters/git"
)

// files answers questions about a tree. A failed read shows in err, and reads as empty.
type files struct {
	ctx   context.Context
	view  *git.View
	paths []string
	texts map[string]string
	err   error
}

func newFiles(ctx context.Context, view *git.View) *files {
	return &files{ctx: ctx, view: view, paths: slices.Sorted(maps.Keys(view.Entries)), texts: map[string]string{}}
}

// has reports whether dir holds any of the files.
func (f *files) has(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := f.view.Entries[path.Join(dir, name)]
		return found
	})
}

// text joins those of dir's files that exist, reading them in one call.
func (f *files) text(dir string, names ...string) string {
	var wanted, unread []string
	for _, name := range names {
		if file := path.Join(dir, name); f.has(".", file) {
			wanted = append(wanted, file)
			if _, read := f.texts[file]; !read {
				unread = append(unread, file)
			}
		}
	}
	if len(unread) > 0 && f.err == nil {
		var contents map[string][]byte
		contents, f.err = f.view.Read(f.ctx, unread...)
		for _, file := range unread {
			f.texts[file] = strings.ReplaceAll(strings.TrimPrefix(string(contents[file]), "\ufeff"), "\r\n", "\n")
		}
	}
	for i, file := range wanted {
		wanted[i] = f.texts[file]
	}
	return strings.Join(wanted, "\n")
}

// hasFolder reports whether any of the project's own files is below dir.
func (f *files) hasFolder(dir string) bool {
	return len(f.below(dir, func(string) bool { return true })) > 0
}

// sample joins enough of the files to tell which test framework they use.
func (f *files) sample(dir string, names []string) string {
	const enough = 40
	return f.text(dir, names[:min(len(names), enough)]...)
}

// below lists the paths, relative to dir, that match and are the project's own.
func (f *files) below(dir string, match func(file string) bool) []string {
	prefix := strings.TrimPrefix(dir+"/", "./")
	start, _ := slices.BinarySearch(f.paths, prefix)
	var found []string
	for _, file := range f.paths[start:] {
		relative, inside := strings.CutPrefix(file, prefix)
		if !inside {
			break
		}
		if match(relative) && !isIgnored(path.Dir(relative)) {
			found = append(found, relative)
		}
	}
	return found
}

// folders lists the folders that hold one of the manifests, parents first.
func (f *files) folders(manifests ...string) []string {
	var dirs []string
	for _, file := range f.below(".", func(file string) bool { return slices.Contains(manifests, path.Base(file)) }) {
		dirs = append(dirs, path.Dir(file))
	}
	slices.Sort(dirs)
	slices.SortStableFunc(dirs, func(a, b string) int { return depth(a) - depth(b) })
	return slices.Compact(dirs)
}

// maxDepth is how far down a project is looked for: services/api, but no deeper.
const maxDepth = 2

// outermost lists the folders with a manifest that lie in no other such folder.
func (f *files) outermost(manifests ...string) []string {
	var dirs []string
	for _, dir := range f.folders(manifests...) {
		if depth(dir) <= maxDepth && !withinAny(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// ignoredFolders hold other people's code, or projects that are only samples.
var ignoredFolders = strings.Fields(`node_modules vendor third_party third-party external testdata fixtures fixture
	example examples sample samples template templates demo demos playground doc docs website benchmarks venv site-packages`)

// isIgnored reports whether dir is in an ignored or a hidden folder.
func isIgnored(dir string) bool {
	for name := range strings.SplitSeq(dir, "/") {
		if name == "." || name == "__tests__" {
			continue
		}
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || slices.Contains(ignoredFolders, name) {
			return true
		}
	}
	return false
}

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return strings.Count(dir, "/") + 1
}

// within reports whether name is the folder outer, or inside it.
func within(outer, name string) bool {
	return outer == "." || name == outer || strings.HasPrefix(name, outer+"/")
}

func withinAny(outers []string, name string) bool {
	return slices.ContainsFunc(outers, func(outer string) bool { return within(outer, name) })
}

// inNested reports whether a file, given relative to root, belongs to a project inside root that has its own manifest.
func (f *files) inNested(root, file, manifest string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if f.has(path.Join(root, dir), manifest) {
			return true
		}
	}
	return false
}

func withoutComments(text, marker string) string {
	var kept strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		code, _, _ := strings.Cut(line, marker)
		kept.WriteString(code + "\n")
	}
	return kept.String()
}

func hasSuffix(suffix string) func(string) bool {
	return func(file string) bool { return strings.HasSuffix(file, suffix) }
}

func installed(tool string) bool {
	_, err := exec.LookPath(tool)
	return err == nil
}
