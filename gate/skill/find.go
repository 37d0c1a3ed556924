package skill

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/source"
)

const manifest = "SKILL.md"

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

var (
	// foreignFolders hold what nobody wrote as a part of a skill.
	foreignFolders = setOf(".git node_modules __pycache__ .venv venv site-packages .pytest_cache .mypy_cache .ruff_cache")
	// sampleFolders hold, inside a skill, material to copy or to read, which need not work where it lies.
	sampleFolders = setOf("assets asset templates template examples example samples sample references reference resources docs evals fixtures snippets boilerplate vendor")
)

func inFolder(file string, names set) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return names[dir] })
}

// below returns file's path from dir, if it lies there.
func below(dir, file string) (string, bool) {
	if dir == "." {
		return file, !strings.HasPrefix(file, "../")
	}
	return strings.CutPrefix(file, dir+"/")
}

// Dirs returns the skill folders among a tree's paths, in order. It leaves out
// test data, installed packages, and the samples that one skill keeps of another.
func Dirs(files iter.Seq[string]) []string {
	found := set{}
	for file := range files {
		if path.Base(file) == manifest && !inFolder(file, foreignFolders) && !isTestData(path.Dir(file)) {
			found[path.Dir(file)] = true
		}
	}
	var dirs []string
	for dir := range found {
		if !isSample(dir, found) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

// isTestData looks above the folder only, for a skill may itself be called "test" or "e2e".
func isTestData(dir string) bool {
	return source.IsTest(path.Join(path.Dir(dir), manifest)) || inFolder(dir, set{"fixtures": true})
}

func isSample(dir string, skills set) bool {
	for outer := dir; outer != "."; {
		outer = path.Dir(outer)
		if rest, _ := below(outer, dir); skills[outer] && inFolder(rest+"/"+manifest, sampleFolders) {
			return true
		}
	}
	return false
}

// listFiles returns the files below a folder, in order. It follows a link to a skill, as agents do, but no link beyond it.
func listFiles(folder string) []string { return appendFiles(nil, folder, "", true) }

func appendFiles(files []string, folder, prefix string, follow bool) []string {
	entries, _ := os.ReadDir(folder) // what cannot be listed is reported where something needs it
	for _, entry := range entries {
		name, full := prefix+entry.Name(), filepath.Join(folder, entry.Name())
		switch {
		case foreignFolders[entry.Name()]:
		case entry.IsDir():
			files = appendFiles(files, full, name+"/", follow)
		case follow && entry.Type()&fs.ModeSymlink != 0 && exists(filepath.Join(full, manifest)) && !encloses(full, folder):
			files = appendFiles(files, full, name+"/", false)
		default:
			files = append(files, name)
		}
	}
	return files
}

// encloses reports whether a link leads to the folder or above it.
func encloses(link, folder string) bool {
	target, _ := filepath.EvalSymlinks(link)
	folder, _ = filepath.EvalSymlinks(folder)
	return strings.HasPrefix(folder+"/", target+"/")
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
