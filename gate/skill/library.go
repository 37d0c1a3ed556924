package skill

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"loopgate/state/config"
)

// library is the skills under judgement.
type library struct {
	root   string
	skills []*skill
	byDir  map[string]*skill
	byName map[string][]*skill
	python python
	// sheets holds the team's rules by folder, and manifests the text of each folder's package lists.
	sheets    map[string]*sheet
	manifests sync.Map
	// shelves holds, by folder, the names of the skills in it.
	shelves sync.Map
	// loose holds the findings that belong to no skill.
	loose []finding
}

// skill is one folder with a SKILL.md.
type skill struct {
	lib *library
	// dir is from the library's root. The other paths are from dir.
	dir   string
	files []string
	// bystander is set for a skill that was not asked for, but uses one that was or is used by it.
	bystander bool
	// alone is set for a skill that is a whole repository: whoever clones it names its folder, and nothing is beside it.
	alone bool

	front   frontMatter
	docs    []*document
	scripts map[string]*program
	// settings holds the configuration files that were parsed, nil for one that could not be.
	settings map[string]*setting
	flow     []touch
	needs    []need
	cases    []testCase
	// uses holds the folders of the skills that this one uses, each with a place that says so.
	uses map[string]place

	found  []finding
	passed []string
}

// open reads the skills in the folders.
func open(ctx context.Context, root string, dirs []string) (*library, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	lib := &library{root: root, byDir: map[string]*skill{}, byName: map[string][]*skill{}, sheets: map[string]*sheet{}}
	for _, dir := range dirs {
		lib.discover(path.Clean(filepath.ToSlash(dir)))
	}
	return lib, each(ctx, lib.skills, (*skill).load)
}

// discover adds the skills in a folder, and gives each file to the innermost skill that holds it.
func (l *library) discover(dir string) {
	files := listFiles(filepath.Join(l.root, dir))
	fresh := map[string]*skill{}
	inner := Dirs(slices.Values(files))
	for _, name := range inner {
		s := &skill{lib: l, dir: path.Join(dir, name)}
		if fresh[name] = s; l.byDir[s.dir] == nil {
			l.add(s)
		}
	}
	var stray []string
	for _, file := range files {
		if s, rest := owner(fresh, file); s != nil {
			s.files = append(s.files, rest)
		} else {
			stray = append(stray, file)
		}
	}
	l.checkStrays(dir, inner, stray)
}

func (l *library) add(s *skill) {
	l.byDir[s.dir], l.skills = s, append(l.skills, s)
	l.byName[s.folder()] = append(l.byName[s.folder()], s)
}

// owner returns the innermost skill that holds a file, and the file's path from it.
func owner(skills map[string]*skill, file string) (*skill, string) {
	for dir := file; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		if rest, ok := below(dir, file); ok && skills[dir] != nil {
			return skills[dir], rest
		}
	}
	return nil, ""
}

// checkStrays finds the folders that were meant as skills, and that no agent will load.
func (l *library) checkStrays(dir string, skills, stray []string) {
	shelves := set{}
	for _, name := range skills {
		shelves[path.Dir(name)] = true
	}
	before := len(l.loose)
	for _, file := range stray {
		folder := path.Dir(file)
		onShelf := len(skills) == 0 || folder != "." && shelves[path.Dir(folder)]
		if base := path.Base(file); onShelf && base != manifest && strings.EqualFold(base, manifest) {
			l.loose = append(l.loose, finding{priority: p0, rule: ruleStructure, file: path.Join(dir, file), line: 1, text: "must be named SKILL.md, in capitals"})
		}
		if meant := path.Dir(folder); path.Base(folder) == "scripts" && meant != "." && shelves[path.Dir(meant)] {
			l.loose = append(l.loose, finding{priority: p2, rule: ruleStructure, file: path.Join(dir, meant, manifest), line: 1, text: "is missing, so this folder is no skill"})
		}
	}
	if len(skills) == 0 && len(l.loose) == before {
		l.loose = append(l.loose, finding{priority: p0, rule: ruleStructure, file: path.Join(dir, manifest), line: 1, text: "is missing, here and in every folder below"})
	}
}

func (s *skill) load() {
	s.scripts, s.settings, s.uses = map[string]*program{}, map[string]*setting{}, map[string]place{}
	s.alone = s.has(".git")
	text, err := s.read(manifest)
	if err != nil {
		s.report(p0, ruleStructure, place{manifest, 1}, "cannot be read: %v", err)
		return
	}
	s.checkFrontMatter(text)
	s.readDocuments(text)
	s.readScripts()
	s.readFlow()
	s.readCases()
	s.readUses()
}

// check applies the rules that need more than the skill itself.
func (s *skill) check() {
	if len(s.docs) == 0 {
		return
	}
	s.checkSteps()
	s.checkReferences()
	s.checkScripts()
	s.checkNeeds()
	s.checkSettings()
	s.checkFlow()
}

func (s *skill) has(file string) bool { return exists(s.abs(file)) }

// neighbours names the skills beside this one, itself included.
func (s *skill) neighbours() set {
	if s.alone {
		return nil
	}
	shelf := s.abs("..")
	list, _ := s.lib.shelves.LoadOrStore(shelf, sync.OnceValue(func() set {
		names := set{}
		entries, _ := os.ReadDir(shelf) // with none, the skill stands alone
		for _, entry := range entries {
			if exists(filepath.Join(shelf, entry.Name(), manifest)) {
				names[entry.Name()] = true
			}
		}
		return names
	}))
	return list.(func() set)()
}

// above lists the skill's folder and those above it, as far as the top of its repository.
func (s *skill) above() []string {
	const most = 6
	folders := []string{s.abs(".")}
	for last := folders[0]; len(folders) < most && last != "/" && !exists(filepath.Join(last, ".git")); {
		last = filepath.Dir(last)
		folders = append(folders, last)
	}
	return folders
}

// abs is the place on disk of a path from the skill.
func (s *skill) abs(file string) string { return filepath.Join(s.lib.root, s.dir, file) }

// folder is the name that the skill must have.
func (s *skill) folder() string { return filepath.Base(s.abs(".")) }

// label names the skill to a person.
func (s *skill) label() string {
	if s.dir == "." {
		return s.folder()
	}
	return s.dir
}

func (s *skill) read(file string) (string, error) { return readText(s.abs(file)) }

// maxText is far above any file that a person wrote.
const maxText = 4 << 20

var errTooLarge = errors.New("it is larger than 4 MiB")

// readText gives the same text whatever the line endings. Its errors hold no path.
func readText(name string) (string, error) {
	info, err := os.Stat(name)
	var raw []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxText:
		return "", errTooLarge
	default:
		raw, err = os.ReadFile(name)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", failed.Err
	}
	return config.Text(raw)
}
