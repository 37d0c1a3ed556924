package skill

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"loopgate/gate/skill/datafile"
	"loopgate/gate/skill/document"
	"loopgate/gate/source"
	"loopgate/state/config"
)

// skill is one folder with a SKILL.md.
type skill struct {
	lib *library
	// dir is from the library's root. The other paths are from dir.
	dir   string
	files []string
	// unrequested is set for a skill that is loaded only because it may use one that was asked for, or is used by one.
	unrequested bool
	// isRepository is set for a skill that is a whole repository: whoever clones it names its folder, and no skill is beside it.
	isRepository bool

	front frontMatter
	// docs begins with SKILL.md. It is empty if that cannot be read.
	docs    []*document.Document
	scripts map[string]*program
	// dataFiles holds the JSON, YAML and TOML files that were parsed, nil for one that could not be.
	dataFiles map[string]*datafile.Node
	flow      []pathUse
	needs     []need
	cases     []testCase
	// uses holds the folders of the skills that this one uses, each with a place that says so.
	uses map[string]place
	// namedIn caches the names of the neighbours that each document speaks of.
	namedIn map[*document.Document][]string

	findings []finding
	// passedCases names the cases that were run, and had no blocking finding.
	passedCases []string
}

// load reads the skill by itself, and reports what is malformed in it.
func (s *skill) load() {
	s.scripts = map[string]*program{}
	s.dataFiles = map[string]*datafile.Node{}
	s.uses = map[string]place{}
	s.namedIn = map[*document.Document][]string{}
	s.isRepository = s.has(".git")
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

// check applies the static rules, once all the skills are loaded.
func (s *skill) check() {
	if len(s.docs) == 0 {
		return
	}
	s.checkSteps()
	s.checkReferences()
	s.checkScripts()
	s.checkNeeds()
	s.checkConfigFields()
	s.checkUnreadConfiguration()
	s.checkFlow()
}

func (s *skill) has(file string) bool { return exists(s.abs(file)) }

// neighbours names the skills beside this one, itself included.
func (s *skill) neighbours() source.Set {
	if s.isRepository {
		return nil
	}
	return s.lib.skillNames.get(s.abs(".."), skillsIn)
}

func skillsIn(folder string) source.Set {
	names := source.Set{}
	entries, _ := os.ReadDir(folder) // with none, the skill has no neighbours
	for _, entry := range entries {
		if exists(filepath.Join(folder, entry.Name(), manifest)) {
			names[entry.Name()] = true
		}
	}
	return names
}

// above lists the skill's folder and those above it, as far as the top of its repository.
func (s *skill) above() []string {
	const maxFolders = 6
	var folders []string
	for folder := s.abs("."); len(folders) < maxFolders; folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		if folder == "/" || exists(filepath.Join(folder, ".git")) {
			break
		}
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
