package skill

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const skillName = `([\p{Ll}\d][a-z\d]*(?:-[a-z\d]+)*)`

var (
	// namedSkill finds "the x skill", "skill `x`", "/x", "$x" and "plugin:x".
	namedSkill = lazy("(?:^|[^\\w/.-])" + skillName + "[`*\"]* ?(?:[Ss]kill\\b|技能)|(?:[Ss]kill|技能):? ?[`*\"(]+" + skillName + "|(?:^|[\\s`(])(?:[/$]|[a-z-]+:)" + skillName + "(?:$|[\\s`*,.)])")
	useVerb    = lazy(`(?i)\b(use|uses|using|run|runs|invoke|invokes|call|calls|load|requires?|required|needs?|depends|after|from|via|by|first)\b|使用|调用|运行|依赖|先|通过`)
	// dependencyFields are the front matter's, or its metadata's, that list other skills.
	dependencyFields = []string{"depends", "depends-on", "depends_on", "dependencies", "requires", "uses", "skills", "requires-skills"}
)

// readUses derives the skills that this one uses: from its front matter, its words, and the paths that lead into them.
func (s *skill) readUses() {
	s.readDeclaredUses()
	for _, doc := range s.docs {
		for _, m := range doc.mentions {
			s.usePath(place{doc.file, m.Line}, m.Name, path.Join(path.Dir(doc.file), m.Name))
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

func (s *skill) readNamedUses() {
	neighbours, self := s.neighbours(), s.folder()
	isSkill := func(word string) bool { return word != self && (neighbours[word] || s.lib.byName[word] != nil) }
	for _, l := range s.docs[0].prose {
		quoted := strings.Contains(l.text, "` skill") || strings.Contains(l.text, "kill `") || strings.Contains(l.text, "技能")
		if !quoted && !slices.ContainsFunc(wordsOf(l.text), isSkill) {
			continue
		}
		for _, m := range namedSkill().FindAllStringSubmatch(l.text, -1) {
			if name := m[1] + m[2] + m[3]; (m[3] == "" || strings.Contains(name, "-")) && useVerb().MatchString(l.text) {
				s.useNamed(place{manifest, l.n}, name, m[3] == "" && !l.sample && strings.Contains(l.text, "`"+name+"`"))
			}
		}
	}
}

// useNamed notes a skill that the text calls by name. One that is not here may be installed elsewhere.
func (s *skill) useNamed(at place, name string, certain bool) {
	if !s.use(at, name) && certain {
		f := s.report(p2, ruleDependency, at, "uses the skill %s, which is not in this library", name)
		f.upstream = path.Join(s.dir, "..", name, manifest)
	}
}

func (s *skill) readDeclaredUses() {
	var metadata map[string]yaml.Node
	if node := s.front.fields["metadata"]; node != nil {
		_ = node.Decode(&metadata) // its shape is checked with the front matter
	}
	for _, field := range dependencyFields {
		inner := metadata[field]
		for _, node := range []*yaml.Node{s.front.fields[field], &inner} {
			for _, name := range namesIn(node) {
				// These fields are nobody's standard, and most of them list packages as often as skills.
				if at := (place{manifest, node.Line}); !s.use(at, name) && (strings.HasPrefix(field, "depends") || strings.HasSuffix(field, "skills")) {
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

func (s *skill) usePath(at place, names ...string) {
	for _, name := range names {
		if parts := strings.Split(name, "/"); len(parts) > 1 && parts[0] == ".." && parts[1] != ".." {
			s.use(at, parts[1])
		} else if inside := s.installed(name); strings.HasPrefix(inside, "../") {
			s.usePath(at, inside)
		}
	}
}

// use notes the skill of a name: the one beside this skill, or else the nearest in the library.
func (s *skill) use(at place, name string) bool {
	dir := path.Join(s.dir, "..", name)
	switch others := s.lib.byName[name]; {
	case name == s.folder():
		return true
	case s.lib.byDir[dir] != nil, s.neighbours()[name]:
	case len(others) > 0:
		dir = slices.MaxFunc(others, func(a, b *skill) int { return shared(s.dir, a.dir) - shared(s.dir, b.dir) }).dir
	default:
		return false
	}
	if _, known := s.uses[dir]; !known {
		s.uses[dir] = at
	}
	return true
}

// shared counts the bytes with which two paths begin alike.
func shared(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
