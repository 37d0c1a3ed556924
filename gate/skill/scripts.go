package skill

import (
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/document"
	"loopgate/gate/skill/paths"
	"loopgate/gate/skill/script"
	"loopgate/gate/source"
)

// program is one of a skill's scripts.
type program struct {
	script.Script
	// isSample is set for a script that the skill only shows, and does not run.
	isSample bool
	// factsByArgs holds what the script does for each list of arguments that it is given.
	factsByArgs map[string]script.Facts
	fault       *script.Fault
}

// readScripts loads the scripts, leaving out tests and the samples that nothing names.
func (s *skill) readScripts() {
	named, started := s.mentionedScripts()
	for _, file := range s.files {
		isAside := paths.InFolder(file, sampleFolders) || source.IsTest(file)
		mayBeScript := source.IsCode(file) || !paths.HasExtension(file)
		if isAside && !named[file] {
			continue
		}
		if mayBeScript && !strings.HasSuffix(file, ".min.js") {
			s.readScript(file, isAside && !started[file])
		}
	}
}

// mentionedScripts returns the scripts that any document names, and those that a command in SKILL.md starts.
func (s *skill) mentionedScripts() (named, started source.Set) {
	named, started = source.Set{}, source.Set{}
	for _, doc := range s.docs {
		for _, m := range doc.Mentions {
			file := s.mentionedScript(doc, m)
			named[file] = true
			if m.Form == document.AsCommand && doc.File == manifest {
				started[file] = true
			}
		}
	}
	return named, started
}

func (s *skill) readScript(file string, isSample bool) {
	text, err := s.read(file)
	language := script.LanguageOf(file, text)
	if language == "" {
		return
	}
	if err != nil {
		s.report(p2, ruleSyntax, place{file, 1}, "was not checked: %v", err)
		return
	}
	s.scripts[file] = &program{
		Script:   script.Script{File: file, Language: language, Text: text},
		isSample: isSample, factsByArgs: map[string]script.Facts{},
	}
}

// mentionedScript returns the skill's script that a mention names, or "".
func (s *skill) mentionedScript(doc *document.Document, m document.Mention) string {
	if m.Form != document.AsCommand && !source.IsCode(m.Name) {
		return ""
	}
	return s.findScript(doc, m.Name)
}

// findScript returns the skill's file that a document means by a path or by the end of one, or "".
func (s *skill) findScript(doc *document.Document, name string) string {
	if file := s.ownFile(doc, name); file != "" {
		return file
	}
	for _, file := range s.files {
		if strings.HasSuffix(file, "/"+name) || strings.HasSuffix(name, "*/"+file) {
			return file
		}
	}
	return ""
}

func (s *skill) programs() []*program {
	return slices.SortedFunc(maps.Values(s.scripts), func(a, b *program) int { return strings.Compare(a.File, b.File) })
}

// factsFor returns what a script does when it is given some arguments, and remembers it.
func (s *skill) factsFor(p *program, args []string) script.Facts {
	const maxReadings = 6 // beyond these, a manual only repeats itself
	key := strings.Join(args, "\x00")
	if facts, known := p.factsByArgs[key]; known {
		return facts
	}
	mayHoldPath := strings.ContainsAny(key, "./")
	isWorthReading := mayHoldPath && len(p.factsByArgs) < maxReadings
	if key != "" && !isWorthReading {
		return s.factsFor(p, nil)
	}
	if key == "" {
		args = nil
	}
	p.factsByArgs[key] = p.Read(s, args)
	return p.factsByArgs[key]
}

// facts lists what the script does for each way in which it is started.
func (p *program) facts() (all []script.Facts) {
	for _, key := range slices.Sorted(maps.Keys(p.factsByArgs)) {
		all = append(all, p.factsByArgs[key])
	}
	return all
}

// Module implements script.Skill.
func (s *skill) Module(from, name string) *script.Script {
	for _, file := range moduleFiles(from, name, s.scripts[from].Language) {
		if p := s.scripts[file]; p != nil && p.Language == s.scripts[from].Language {
			return &p.Script
		}
	}
	return nil
}

// moduleFiles lists where a script's import may lie, from the skill.
func moduleFiles(from, name string, language script.Language) (files []string) {
	dir := path.Dir(from)
	if language == script.JS {
		if !strings.HasPrefix(name, ".") {
			return nil
		}
		name = path.Join(dir, name)
		for _, ending := range []string{"", ".js", ".ts", ".mjs", ".cjs", ".tsx", ".jsx", ".json", ".d.ts"} {
			files = append(files, name+ending, name+"/index"+ending, strings.TrimSuffix(name, path.Ext(name))+ending)
		}
		return files
	}
	bare := strings.TrimLeft(name, ".")
	roots := []string{dir, "."}
	if dots := len(name) - len(bare); dots > 0 {
		roots = []string{path.Join(dir, strings.Repeat("../", dots-1))}
	}
	for _, root := range roots {
		file := path.Join(root, strings.ReplaceAll(bare, ".", "/"))
		files = append(files, file+".py", file+"/__init__.py", file)
	}
	return files
}

// imports are the same whatever the arguments. A script that was never read has none.
func (p *program) imports() []script.Import {
	all := p.facts()
	if len(all) == 0 {
		return nil
	}
	return all[0].Imports
}
