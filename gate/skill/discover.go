package skill

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loopgate/gate/skill/paths"
	"loopgate/gate/source"
)

const manifest = "SKILL.md"

// Dirs returns the skill folders among a tree's paths, in order. It leaves out
// test data, installed packages, and the samples that one skill keeps of another.
func Dirs(files iter.Seq[string]) []string {
	found := source.Set{}
	for file := range files {
		if path.Base(file) == manifest && !paths.InFolder(file, foreignFolders) && !isTestData(path.Dir(file)) {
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
	return source.IsTest(path.Join(path.Dir(dir), manifest)) || paths.InFolder(dir, source.Set{"fixtures": true})
}

// isSample reports whether a skill lies in a folder of samples inside another.
func isSample(dir string, skills source.Set) bool {
	for outer := dir; outer != "."; {
		outer = path.Dir(outer)
		if rest, _ := paths.Below(outer, dir); skills[outer] && paths.InFolder(rest+"/"+manifest, sampleFolders) {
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
		case follow && entry.Type()&fs.ModeSymlink != 0 && leadsToSkill(full, folder):
			files = appendFiles(files, full, name+"/", false)
		default:
			files = append(files, name)
		}
	}
	return files
}

// leadsToSkill reports whether a link in a folder leads to a skill, other than one that holds that folder.
func leadsToSkill(link, folder string) bool {
	target, _ := filepath.EvalSymlinks(link)
	folder, _ = filepath.EvalSymlinks(folder)
	return exists(filepath.Join(link, manifest)) && !strings.HasPrefix(folder+"/", target+"/")
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// discover adds the skills in a folder, and gives each file to the innermost skill that holds it.
func (l *library) discover(dir string) {
	files := listFiles(filepath.Join(l.root, dir))
	skillDirs := Dirs(slices.Values(files))
	skills := map[string]*skill{}
	for _, name := range skillDirs {
		s := &skill{lib: l, dir: path.Join(dir, name)}
		skills[name] = s
		if l.byDir[s.dir] == nil {
			l.add(s)
		}
	}
	var unowned []string
	for _, file := range files {
		if s, rest := owner(skills, file); s != nil {
			s.files = append(s.files, rest)
		} else {
			unowned = append(unowned, file)
		}
	}
	l.checkUnowned(dir, skillDirs, unowned)
}

// owner returns the innermost skill that holds a file, and the file's path from it.
func owner(skills map[string]*skill, file string) (*skill, string) {
	for dir := file; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		if rest, ok := paths.Below(dir, file); ok && skills[dir] != nil {
			return skills[dir], rest
		}
	}
	return nil, ""
}

// checkUnowned looks among the files of no skill for folders that were meant as skills, and that no agent will load.
func (l *library) checkUnowned(dir string, skillDirs, files []string) {
	parents := source.Set{}
	for _, name := range skillDirs {
		parents[path.Dir(name)] = true
	}
	isBesideSkill := func(folder string) bool { return folder != "." && parents[path.Dir(folder)] }
	noSkills, reported := len(skillDirs) == 0, len(l.findings)
	for _, file := range files {
		folder, base := path.Dir(file), path.Base(file)
		isMiscased := base != manifest && strings.EqualFold(base, manifest)
		mayBeSkill := noSkills || isBesideSkill(folder)
		if isMiscased && mayBeSkill {
			l.report(p0, ruleStructure, place{path.Join(dir, file), 1}, "must be named SKILL.md, in capitals")
		}
		if outer := path.Dir(folder); path.Base(folder) == "scripts" && isBesideSkill(outer) {
			l.report(p2, ruleStructure, place{path.Join(dir, outer, manifest), 1}, "is missing, so this folder is no skill")
		}
	}
	if noSkills && len(l.findings) == reported {
		l.report(p0, ruleStructure, place{path.Join(dir, manifest), 1}, "is missing, here and in every folder below")
	}
}
