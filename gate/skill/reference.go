package skill

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/skill/script"
)

var (
	// bundledFolders are where a skill keeps its own files, so a path into one is a promise.
	bundledFolders = setOf("scripts references reference assets templates resources")
	// standIns are names that people give to a file that is not meant.
	standIns = lazy(`(?i)(^|[/_.-])(foo|baz|xxx|yyy|your|path/to|filename)([/_.-]|$)|(^|/)(my[_-]?|some[_-]?)?([xyz]|file|script|skill|url|link|example|other)([_-]name)?\d?(\.\w+)?$`)
	// conditions mark a file that the text does not promise to be there.
	conditions = lazy(`(?i)\b(exists?|present|available|optional|whether|never|no longer|do not|don't|avoid|removed?|deleted?|(project|repo|repository|user)'s|(their|your|target|the) project|repo|repository|checkout|upstream)\b|存在|可选|不要|项目`)
)

// checkReferences finds the files that the instructions promise and the skill lacks.
func (s *skill) checkReferences() {
	for _, doc := range s.docs {
		for _, m := range doc.mentions {
			name := m.Name
			if inside := s.installed(name); inside != "" {
				name, m.Own = inside, true
			}
			if slices.Contains(s.files, name) {
				continue
			}
			if priority := s.promise(doc, m, name); priority != "" && !s.resolves(doc, name, m) && !s.isMade(name) {
				s.reportMissing(s.weigh(priority, doc, m, name), place{doc.file, m.Line}, m.verb(), name, path.Dir(doc.file))
			}
		}
	}
}

func (m mention) verb() string {
	switch m.form {
	case asCommand:
		return "runs"
	case inLink:
		return "links to"
	}
	return "names"
}

// promise returns the priority of the path's absence, or "" for a path that need not be the skill's.
func (s *skill) promise(doc *document, m mention, name string) string {
	top, _, nested := strings.Cut(name, "/")
	switch {
	case strings.ContainsAny(name, "*?$~") || path.IsAbs(name) || m.Access == script.Writes && m.form != inProse || m.Access == script.Makes || m.Access == script.Probes:
		return ""
	case m.form == inLink:
		return p1
	case m.form != asCommand && (!extensions[path.Ext(name)] || !nested && !m.Own):
		return ""
	case !m.Own && !bundledFolders[top] && !s.keeps(top) && !s.entersSkill(doc, name) && s.nearest(name) == "":
		return ""
	case m.form == asCommand, strings.HasPrefix(name, "scripts/") && runVerb().MatchString(m.before()):
		return p0
	}
	return p1
}

var runVerb = lazy(`(?i)(\b(run|runs|running|execute|call|invoke|use)\b|运行|执行|调用|使用)[^.,;。，]{0,30}$`)

// before is the text that leads up to the path.
func (m mention) before() string {
	if i := strings.LastIndex(m.context, m.Name); i >= 0 {
		return m.context[:i]
	}
	before, _, _ := strings.Cut(m.context, path.Base(m.Name))
	return before
}

// keeps reports whether the folder is one that the skill ships, and no work goes into.
func (s *skill) keeps(folder string) bool {
	return !workFolders[folder] && !projectFolders[folder] && slices.ContainsFunc(s.files, func(file string) bool {
		return strings.HasPrefix(file, folder+"/") && !strings.HasPrefix(path.Base(file), ".")
	})
}

var (
	workFolders    = setOf("output outputs out drafts draft tmp temp work build dist data input inputs logs cache reports results")
	projectFolders = setOf("src lib docs test tests app public .github .claude")
)

// entersSkill reports whether a path goes up and into a folder beside the skill.
func (s *skill) entersSkill(doc *document, name string) bool {
	parts := strings.Split(name, "/")
	return doc.file == manifest && len(parts) > 2 && parts[0] == ".." && parts[1] != ".." &&
		(s.neighbours()[parts[1]] || bundledFolders[parts[2]] || parts[2] == manifest)
}

// weigh lowers the priority where the text may not speak of this skill's own file.
func (s *skill) weigh(priority string, doc *document, m mention, name string) string {
	top, _, _ := strings.Cut(name, "/")
	context, spoken := strings.ReplaceAll(m.context, m.Name, ""), m.form == inProse || m.form == inCommand
	sample := m.sample || sampleWords().MatchString(m.before()) || wouldWords().MatchString(context)
	switch {
	case standIns().MatchString(name), spoken && possessive().MatchString(m.before()):
		return ""
	case sample && doc.file != manifest, m.form == inCommand && strings.HasPrefix(path.Base(name), "my"):
		return ""
	case isAskedAfter(doc, name):
		return p2
	case s.nearest(name) != "" && (!spoken || !sample), m.form == asCommand && m.Own && doc.file == manifest:
		return priority
	case sample && (m.form != asCommand || !s.has(top)), m.Access == script.Writes:
		return ""
	case s.isOutOfReach(path.Join(path.Dir(doc.file), name)):
		return p2
	case m.form == inLink && (doc.file == manifest || s.keeps(top) || path.Ext(name) == ".md" && top == name && !isTemplate(doc.file)):
		return priority
	case doc.file != manifest && (m.form != asCommand || !isStepFile(doc.file)), spoken && conditions().MatchString(context):
		return p2
	case !m.Own && s.mayBeTheProjects(doc, name, priority):
		return p2
	}
	return priority
}

// isAskedAfter reports whether the document allows for the file's absence.
func isAskedAfter(doc *document, name string) bool {
	return strings.Contains(doc.text, name+"` exists") || strings.Contains(doc.text, name+" exists") || strings.Contains(doc.text, name+"` 存在")
}

func isTemplate(file string) bool {
	return strings.Contains(file, "template") || strings.Contains(file, "example") || strings.HasPrefix(file, "assets/")
}

// isOutOfReach reports whether a path leads to where the skill was written, which a copy of it leaves behind.
func (s *skill) isOutOfReach(file string) bool {
	parts := strings.Split(file, "/")
	return len(parts) > 1 && parts[0] == ".." && (len(parts) == 2 || parts[1] == ".." || len(s.neighbours()) < 2 && !s.has(path.Join(parts[:2]...)))
}

// mayBeTheProjects reports whether a path may lie in the project that the skill works on, which has scripts and assets too.
func (s *skill) mayBeTheProjects(doc *document, name, priority string) bool {
	top, _, _ := strings.Cut(name, "/")
	switch {
	case top != "scripts" && top != "assets":
		return false
	case top == "scripts" && copiesScripts().MatchString(doc.text):
		return true
	case s.has(path.Dir(name)):
		return false
	}
	return top == "scripts" && (priority == p1 || path.Dir(name) != top) || projectWords().MatchString(doc.text)
}

var (
	possessive    = lazy("(?:[^l]|[^l]l|[^i]ll)['’]s\\s+`?$|['’]s\\s+`[^`]+`,? (and|or) `?$")
	projectWords  = lazy(`(?i)\b(repo|repository|checkout|clone|codebase|plugin)\b|[A-Z]_(ROOT|PATH|HOME)\b|仓库`)
	copiesScripts = lazy(`(?i)\b(copy|copied|copies)\b[^\n]{0,80}\bscripts\b|\bscripts\b[^\n]{0,60}\bcopied\b`)
)

// resolves looks from the document, from the skill, and from the folders above it.
func (s *skill) resolves(doc *document, name string, m mention) bool {
	if s.has(name) || s.has(path.Join(path.Dir(doc.file), name)) {
		return true
	}
	if strings.HasPrefix(name, "../") {
		return false
	}
	// A bare name in a command, or a path that the text gives to another skill, is found by a reader.
	if m.form != inLink && !m.Own && slices.ContainsFunc(s.files, func(file string) bool { return strings.HasSuffix(file, "/"+name) }) {
		return true
	}
	if m.form != inLink && !m.Own && slices.ContainsFunc(s.namedNeighbours(doc), func(other string) bool { return s.has(path.Join("..", other, name)) }) {
		return true
	}
	// The skills of a plugin share what lies at its top, and in the skill that bears its name.
	main := s.abs(path.Join("..", filepath.Base(s.abs("../.."))))
	return slices.ContainsFunc(append(s.above(), main), func(folder string) bool { return exists(filepath.Join(folder, name)) })
}

// namedNeighbours lists the skills beside this one whose names are in the document.
func (s *skill) namedNeighbours(doc *document) []string {
	if doc.neighbours == nil {
		all := s.neighbours()
		doc.neighbours = slices.DeleteFunc(wordsOf(doc.text), func(word string) bool { return !all[word] })
		slices.Sort(doc.neighbours)
		doc.neighbours = slices.Compact(doc.neighbours)
	}
	return doc.neighbours
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return r != '-' && r != '_' && (r >= 0x80 || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	})
}

// isMade reports whether a step or a script writes the file.
func (s *skill) isMade(name string) bool {
	return slices.ContainsFunc(s.flow, func(t touch) bool {
		vague := strings.HasPrefix(t.Name, "*") || t.prose && bundledFolders[t.Name]
		return t.Access == script.Writes && !vague && overlap(t.Name, name)
	})
}

func (s *skill) reportMissing(priority string, at place, verb, name, from string) {
	if priority == "" {
		return
	}
	f := s.report(priority, ruleReference, at, "%s %s, which does not exist", verb, name)
	f.upstream = s.foreign(path.Join(from, name))
	if near := s.nearest(name); near != "" {
		f.detail = "; there is " + near
	}
}

// foreign returns the path from the root of a file that lies outside the skill, or else "".
func (s *skill) foreign(file string) string {
	if !strings.HasPrefix(file, "../") {
		return ""
	}
	return path.Join(s.dir, file)
}
