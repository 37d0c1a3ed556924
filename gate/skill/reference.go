package skill

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"loopgate/gate/skill/script"
)

var (
	// bundledFolders are where a skill keeps its own files, so a path into one is a promise.
	bundledFolders = setOf("scripts references reference assets templates resources")
	// standIns are names that people give to a file that is not meant.
	standIns = lazy(`(?i)(^|[/_.-])(foo|bar|baz|xxx?|yyy|my|your|some|example|path/to|filename|name|other)([/_.-]|$)|(^|/)([a-z]|file|script|url|link)\d?(\.\w+)?$`)
	// conditions mark a file that the text does not promise to be there.
	conditions = lazy(`(?i)\b(if|optional(ly)?|when|unless|whether|not|never|no|don't|avoid|instead|removed?|deleted?|project's|repo's|user's|their|your)\b|如果|若|可选|不要|不存在`)
)

// checkReferences finds the files that the instructions promise and the skill lacks.
func (s *skill) checkReferences() {
	for _, doc := range s.docs {
		for _, m := range doc.mentions {
			name := m.Name
			if inside := s.installed(name); inside != "" {
				name, m.Own = inside, true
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
	case m.form != asCommand && !extensions[path.Ext(name)]:
		return ""
	case !m.Own && !(nested && (bundledFolders[top] || s.keeps(top))) && !s.entersSkill(doc, name) && s.nearest(name) == "":
		return ""
	case m.form == asCommand, strings.HasPrefix(name, "scripts/") && runVerb().MatchString(m.context):
		return p0
	case !nested && !m.Own:
		return ""
	}
	return p1
}

var runVerb = lazy(`(?i)\b(run|runs|execute|call|invoke)\b|运行|执行|调用`)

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
		(s.has(path.Join("..", parts[1], manifest)) || bundledFolders[parts[2]] || parts[2] == manifest)
}

// weigh lowers the priority where the text may not speak of this skill's own file.
func (s *skill) weigh(priority string, doc *document, m mention, name string) string {
	top, _, _ := strings.Cut(name, "/")
	context := strings.ReplaceAll(m.context, m.Name, "")
	sample := m.sample || sampleWords().MatchString(context)
	switch {
	case standIns().MatchString(name) && !(m.form == asCommand && s.has(top) && !sample):
		return ""
	case s.nearest(name) != "" && (m.form == asCommand || m.form == inLink || !sample):
		return priority
	case m.form == asCommand && m.Own:
		return priority
	case sample && (m.form != asCommand || !s.has(top) || doc.file != manifest), m.Access == script.Writes:
		return ""
	case m.form == inLink && (doc.file == manifest || s.keeps(top)):
		return priority
	case doc.file != manifest && !isStepFile(doc.file), m.form != asCommand && !m.Own && conditions().MatchString(context):
		return p2
	}
	return priority
}

// resolves looks from the document, from the skill, and from the folders above it.
func (s *skill) resolves(doc *document, name string, m mention) bool {
	if s.has(name) || s.has(path.Join(path.Dir(doc.file), name)) {
		return true
	}
	if m.Own || strings.HasPrefix(name, "../") {
		return false
	}
	// A bare name in a command, or a path that the text gives to another skill, is found by a reader.
	if m.form != inLink && slices.ContainsFunc(s.files, func(file string) bool { return strings.HasSuffix(file, "/"+name) }) {
		return true
	}
	for dir := range s.uses {
		if m.form != inLink && exists(filepath.Join(s.lib.root, dir, name)) {
			return true
		}
	}
	return slices.ContainsFunc(s.above(), func(folder string) bool { return exists(filepath.Join(folder, name)) })
}

// isMade reports whether a step or a script writes the file.
func (s *skill) isMade(name string) bool {
	return slices.ContainsFunc(s.flow, func(t touch) bool {
		top, _, _ := strings.Cut(t.Name, "/")
		return t.Access == script.Writes && !(t.prose && bundledFolders[top] && path.Ext(t.Name) == "") && !strings.HasPrefix(t.Name, "*") && overlap(t.Name, name)
	})
}

// nearest returns the skill's file that a missing one is a slip for, or "".
func (s *skill) nearest(name string) string {
	base := path.Base(name)
	for _, file := range s.files {
		moved := path.Base(file) == base && strings.Contains(name, "/") && isNear(path.Dir(file), path.Dir(name))
		if moved || (path.Dir(file) == path.Dir(name) || path.Dir(name) == ".") && isNear(path.Base(file), base) && path.Base(file) != base {
			return file
		}
	}
	return ""
}

// isNear reports whether two names differ by a slip: of case, of joining, or of a letter or two.
func isNear(a, b string) bool {
	plain := strings.NewReplacer("_", "", "-", "")
	a, b = plain.Replace(strings.ToLower(a)), plain.Replace(strings.ToLower(b))
	shortest := min(len(stem(a)), len(stem(b)))
	return a == b || shortest >= 4 && max(len(a)-len(b), len(b)-len(a)) <= 2 && levenshtein.ComputeDistance(a, b) <= 1+shortest/8
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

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
