package skill

import (
	"maps"
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/script"
	"loopgate/gate/source"
)

// program is one of a skill's scripts.
type program struct {
	script.Script
	// live is set for a script that the skill runs, as against a sample that it shows.
	live bool
	// starts holds the script's facts for each list of arguments that it is given.
	starts map[string]script.Facts
	fault  *script.Fault
}

// readScripts loads the scripts, leaving out tests and the samples that nothing names.
func (s *skill) readScripts() {
	named, run := set{}, set{}
	for _, doc := range s.docs {
		for _, m := range doc.mentions {
			if file := s.scriptOf(doc, m); file != "" {
				named[file], run[file] = true, run[file] || m.form == asCommand && doc.file == manifest
			}
		}
	}
	for _, file := range s.files {
		live := run[file] || !inFolder(file, sampleFolders) && !source.IsTest(file)
		if !live && !named[file] || path.Ext(file) != "" && !source.IsCode(file) || strings.HasSuffix(file, ".min.js") {
			continue
		}
		text, err := s.read(file)
		if language := script.LanguageOf(file, text); language != "" && err == nil {
			s.scripts[file] = &program{Script: script.Script{File: file, Language: language, Text: text}, live: live, starts: map[string]script.Facts{}}
		} else if language != "" {
			s.report(p2, ruleSyntax, place{file, 1}, "was not checked: %v", err)
		}
	}
}

// scriptOf returns the skill's script that a mention names, by its path or its base name alone, or "".
func (s *skill) scriptOf(doc *document, m mention) string {
	if m.form != asCommand && !source.IsCode(m.Name) {
		return ""
	}
	if file := s.own(doc, m.Path); file != "" {
		return file
	}
	for _, file := range s.files {
		if strings.HasSuffix(file, "/"+m.Name) || strings.HasSuffix(m.Name, "*/"+file) {
			return file
		}
	}
	return ""
}

func (s *skill) programs() []*program {
	return slices.SortedFunc(maps.Values(s.scripts), func(a, b *program) int { return strings.Compare(a.File, b.File) })
}

// start gives a script's facts for some arguments.
func (s *skill) start(p *program, args []string) script.Facts {
	const most = 6 // ways to start one script, beyond which a manual only repeats itself
	key := strings.Join(args, "\x00")
	if !strings.ContainsAny(key, "./") || len(p.starts) >= most && !p.started(key) {
		key, args = "", nil
	}
	if !p.started(key) {
		p.starts[key] = p.Read(s, args)
	}
	return p.starts[key]
}

func (p *program) started(key string) bool {
	_, ok := p.starts[key]
	return ok
}

// facts lists what the script does for each way in which it is started.
func (p *program) facts() (all []script.Facts) {
	for _, key := range slices.Sorted(maps.Keys(p.starts)) {
		all = append(all, p.starts[key])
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

func (s *skill) checkScripts() {
	for _, p := range s.programs() {
		if p.Language != script.Python {
			p.fault = p.Parse()
		}
		s.checkSyntax(p)
		if p.live && p.fault == nil {
			s.checkImports(p)
			s.checkNeededFiles(p)
		}
	}
}

var newerPython = lazy(`(?i)(?:requires-python\W+|python\s*(?:>=|≥)?\s*)3\.(\d+)`)

func (s *skill) checkSyntax(p *program) {
	switch {
	case p.Language == script.Python && s.lib.python.failure != nil:
		s.report(p2, ruleSyntax, place{p.File, 1}, "was not checked, for want of a working python3").detail = ": " + s.lib.python.failure.Error()
	case p.fault == nil:
	case p.Language == script.Python && s.needsNewerPython(p):
		s.report(p2, ruleSyntax, place{p.File, p.fault.Line}, "does not parse with this machine's Python 3.%d: %s", s.lib.python.Minor, p.fault.Text)
	case p.live:
		s.report(p0, ruleSyntax, place{p.File, p.fault.Line}, "does not parse").detail = ": " + p.fault.Text
	default:
		s.report(p2, ruleSyntax, place{p.File, p.fault.Line}, "is a sample that does not parse").detail = ": " + p.fault.Text
	}
}

func (s *skill) needsNewerPython(p *program) bool {
	minor := s.lib.python.Minor
	for _, match := range newerPython().FindAllStringSubmatch(p.Text+s.docs[0].text+s.packageLists(p), -1) {
		if numberOf(match[1]) > minor {
			return true
		}
	}
	// Python 3.12 allows backslashes and like quotes inside an f-string.
	return minor < 12 && (strings.HasPrefix(p.fault.Text, "f-string expression part") || strings.HasPrefix(p.fault.Text, "f-string: unmatched"))
}

// checkNeededFiles finds the skill's own files that a script opens or starts, and that are not there.
func (s *skill) checkNeededFiles(p *program) {
	for _, facts := range p.facts() {
		for _, call := range facts.Calls {
			if s.lacks(call.Path, facts) {
				s.reportMissing(p0, place{p.File, call.Line}, "runs", call.Name, ".")
			}
		}
		for _, use := range facts.Uses {
			if use.Access == script.Reads && s.lacks(use.Path, facts) && strings.Contains(p.Text, path.Base(use.Name)) {
				s.reportMissing(s.neededPriority(use.Name), place{p.File, use.Line}, "reads", use.Name, ".")
			}
		}
	}
}

func (s *skill) lacks(p script.Path, facts script.Facts) bool {
	top, _, _ := strings.Cut(p.Name, "/")
	ours := p.Own || bundledFolders[top] && s.has(top) || top == p.Name && isConfiguration(p.Name) || s.entersSkill(s.docs[0], p.Name)
	probed := slices.ContainsFunc(facts.Uses, func(use script.Use) bool { return use.Access == script.Probes && use.Name == p.Name })
	return ours && !probed && !workFolders[top] && !strings.Contains(p.Name, "*") && !strings.Contains(p.Name, "venv") && !s.has(p.Name) && !s.isMade(p.Name)
}

// neededPriority spares a file that the user is meant to supply.
func (s *skill) neededPriority(name string) string {
	sample := func(file string) bool {
		return strings.HasPrefix(path.Base(file), stem(name)) && (strings.Contains(file, "example") || strings.Contains(file, "sample") || strings.Contains(file, "template"))
	}
	if strings.HasPrefix(path.Base(name), ".") || isConfiguration(name) && slices.ContainsFunc(s.files, sample) || s.isOutOfReach(name) {
		return p2
	}
	return p0
}
