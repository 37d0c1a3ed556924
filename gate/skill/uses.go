package skill

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"loopgate/gate/skill/document"
	"loopgate/gate/skill/paths"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

const skillName = `([\p{Ll}\d][a-z\d]*(?:-[a-z\d]+)*)`

var (
	// namedSkill finds "the x skill", "skill `x`", "/x", "$x" and "plugin:x".
	namedSkill = lazy.Regexp("(?:^|[^\\w/.-])" + skillName + "[`*\"]* ?(?:[Ss]kill\\b|技能)|(?:[Ss]kill|技能):? ?[`*\"(]+" + skillName + "|(?:^|[\\s`(])(?:[/$]|[a-z-]+:)" + skillName + "(?:$|[\\s`*,.)])")
	useVerb    = lazy.Regexp(`(?i)\b(use|uses|using|run|runs|invoke|invokes|call|calls|load|requires?|required|needs?|depends|after|from|via|by|first)\b|使用|调用|运行|依赖|先|通过`)
	// dependencyFields are the front matter's, or its metadata's, that list other skills.
	dependencyFields = []string{"depends", "depends-on", "depends_on", "dependencies", "requires", "uses", "skills", "requires-skills"}
)

// readUses derives the skills that this one uses: from its front matter, its words, and the paths that lead into them.
func (s *skill) readUses() {
	s.readDeclaredUses()
	for _, doc := range s.docs {
		for _, m := range doc.Mentions {
			s.usePath(place{doc.File, m.Line}, m.Name, path.Join(path.Dir(doc.File), m.Name))
		}
	}
	for _, t := range s.flow {
		s.usePath(place{t.file, t.Line}, t.Name)
	}
	for _, p := range s.programs() {
		for _, needed := range p.imports() {
			s.usePath(place{p.File, needed.Line}, path.Join(path.Dir(p.File), needed.Name))
		}
		for _, facts := range p.facts() {
			for _, call := range facts.Calls {
				s.usePath(place{p.File, call.Line}, call.Name)
			}
		}
	}
	s.readNamedUses()
}

// readNamedUses finds the sentences of SKILL.md that say to use another skill.
func (s *skill) readNamedUses() {
	neighbours, self := s.neighbours(), s.folder()
	isOtherSkill := func(word string) bool {
		isSkill := neighbours[word] || s.lib.byName[word] != nil
		return isSkill && word != self
	}
	for _, l := range s.instructions().Prose {
		mayNameSkill := source.ContainsAny(l.Text, "` skill", "kill `", "技能") || slices.ContainsFunc(wordsOf(l.Text), isOtherSkill)
		if mayNameSkill && useVerb().MatchString(l.Text) {
			s.readUsesInLine(l)
		}
	}
}

func (s *skill) readUsesInLine(l document.Line) {
	at := place{manifest, l.Number}
	for _, m := range namedSkill().FindAllStringSubmatch(l.Text, -1) {
		name := cmp.Or(m[1:]...)
		// "/x" and "$x" may be a folder or a variable, so only a name with a hyphen counts.
		isCommandForm := m[3] != ""
		if isCommandForm && !strings.Contains(name, "-") {
			continue
		}
		isCertain := !isCommandForm && !l.InExample && strings.Contains(l.Text, "`"+name+"`")
		if !s.addUse(at, name) && isCertain {
			// It may be installed elsewhere.
			f := s.report(p2, ruleDependency, at, "uses the skill %s, which is not in this library", name)
			f.upstream = path.Join(s.dir, "..", name, manifest)
		}
	}
}

// readDeclaredUses reads the skills that the front matter or its metadata lists.
func (s *skill) readDeclaredUses() {
	var metadata map[string]yaml.Node
	if node := s.front.fields["metadata"]; node != nil {
		_ = node.Decode(&metadata) // its shape is checked with the front matter
	}
	for _, field := range dependencyFields {
		// No standard defines these fields, and most of them list packages as often as skills.
		listsOnlySkills := strings.HasPrefix(field, "depends") || strings.HasSuffix(field, "skills")
		inMetadata := metadata[field]
		for _, node := range []*yaml.Node{s.front.fields[field], &inMetadata} {
			for _, name := range namesIn(node) {
				at := place{manifest, node.Line}
				if !s.addUse(at, name) && listsOnlySkills {
					f := s.report(p1, ruleDependency, at, "depends on the skill %s, which is not in this library", name)
					f.upstream = path.Join(s.dir, "..", name, manifest)
				}
			}
		}
	}
}

func namesIn(node *yaml.Node) (names []string) {
	if node == nil || node.Kind == yaml.MappingNode || node.Tag == "!!null" {
		return nil
	}
	for _, item := range append([]*yaml.Node{node}, node.Content...) {
		names = append(names, strings.FieldsFunc(item.Value, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return names
}

// usePath notes the skills beside this one that the paths lead into.
func (s *skill) usePath(at place, names ...string) {
	for _, name := range names {
		sibling, _, ok := paths.Sibling(name)
		if !ok {
			sibling, _, ok = paths.Sibling(s.fromInstalled(name))
		}
		if ok {
			s.addUse(at, sibling)
		}
	}
}

// addUse notes the skill of a name: the one beside this skill, or else the nearest in the library. It reports whether there is one.
func (s *skill) addUse(at place, name string) bool {
	dir := path.Join(s.dir, "..", name)
	others := s.lib.byName[name]
	switch {
	case name == s.folder():
		return true
	case s.lib.byDir[dir] != nil, s.neighbours()[name]:
	case len(others) > 0:
		dir = slices.MaxFunc(others, func(a, b *skill) int { return commonPrefix(s.dir, a.dir) - commonPrefix(s.dir, b.dir) }).dir
	default:
		return false
	}
	if _, known := s.uses[dir]; !known {
		s.uses[dir] = at
	}
	return true
}

// commonPrefix counts the bytes with which two paths begin alike.
func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
