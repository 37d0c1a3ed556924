package skill

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"loopgate/state"
)

// Node is a skill's place in the graph. Skills go by their folders.
type Node struct {
	Skill  string   `json:"skill"`
	Uses   []string `json:"uses"`
	UsedBy []string `json:"used_by"`
	// Cases counts the cases that it declares.
	Cases int `json:"cases"`

	inputs []string
}

// Graph says which of the skills in the folders use which.
func Graph(ctx context.Context, root string, dirs []string) ([]Node, error) {
	lib, err := open(ctx, root, dirs)
	if err != nil {
		return nil, err
	}
	nodes := []Node{}
	for _, s := range lib.skills {
		node := Node{Skill: s.dir, Uses: append([]string{}, s.upstream()...), UsedBy: []string{}, Cases: len(s.cases), inputs: s.inputs()}
		for _, other := range lib.skills {
			if _, ok := other.uses[s.dir]; ok {
				node.UsedBy = append(node.UsedBy, other.dir)
			}
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func (s *skill) upstream() []string { return slices.Sorted(maps.Keys(s.uses)) }

func (l *library) asked() []*skill {
	return slices.DeleteFunc(slices.Clone(l.skills), func(s *skill) bool { return s.bystander })
}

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
	for _, l := range s.docs[0].prose {
		if !strings.Contains(l.text, "kill") && !strings.Contains(l.text, "技能") && !strings.ContainsAny(l.text, "/$:") || !strings.ContainsAny(l.text, "`-") && !strings.Contains(l.text, "kill") {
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

// use notes the skill of a name: the one beside this skill, or else the library's only one.
func (s *skill) use(at place, name string) bool {
	dir := path.Join(s.dir, "..", name)
	switch others := s.lib.byName[name]; {
	case name == s.folder():
		return true
	case s.lib.byDir[dir] != nil, !s.isWholeRepository() && !strings.ContainsAny(name, "/.") && s.has(path.Join("..", name, manifest)):
	case len(others) > 0:
		dir = others[0].dir
	default:
		return false
	}
	if _, known := s.uses[dir]; !known {
		s.uses[dir] = at
	}
	return true
}

// addBystanders loads the skills beside a changed one, which may use it, and all that the loaded ones use.
func (l *library) addBystanders(ctx context.Context, changed []string) error {
	var dirs []string
	shelves := set{}
	for _, s := range l.skills {
		dirs = append(dirs, s.upstream()...)
		if shelf := path.Join(s.dir, ".."); len(s.changes(changed)) > 0 && !shelves[shelf] && !s.isWholeRepository() {
			shelves[shelf] = true
			entries, _ := os.ReadDir(s.abs("..")) // with none, nothing is downstream
			for _, entry := range entries {
				dirs = append(dirs, path.Join(shelf, entry.Name()))
			}
		}
	}
	for len(dirs) > 0 {
		known := len(l.skills)
		for _, dir := range dirs {
			l.addBystander(dir)
		}
		if err := each(ctx, l.skills[known:], (*skill).load); err != nil {
			return err
		}
		dirs = nil
		for _, s := range l.skills[known:] {
			dirs = append(dirs, s.upstream()...)
		}
	}
	return nil
}

func (l *library) addBystander(dir string) {
	folder := filepath.Join(l.root, dir)
	if l.byDir[dir] != nil || !exists(filepath.Join(folder, manifest)) {
		return
	}
	if folder == l.root { // the root, as a skill beside it names it
		l.byDir[dir] = l.byDir["."]
		return
	}
	l.add(&skill{lib: l, dir: dir, files: listFiles(folder), bystander: true})
}

// changes returns those of the files that are the skill's, from its folder.
func (s *skill) changes(changed []string) (own []string) {
	for _, file := range changed {
		if rest, ok := below(s.dir, file); ok {
			own = append(own, rest)
		}
	}
	return own
}

// ancestors lists the skills that this one uses, directly or not, nearest first.
func (s *skill) ancestors() []*skill {
	queue := []*skill{s}
	seen := map[*skill]bool{s: true}
	for i := 0; i < len(queue); i++ {
		for _, dir := range queue[i].upstream() {
			if next := s.lib.byDir[dir]; !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return queue[1:]
}

// checkCycles notes two skills that use each other. Many only point at each other, so it blocks nothing.
func (l *library) checkCycles() {
	for _, s := range l.skills {
		for _, dir := range s.upstream() {
			if other := l.byDir[dir]; s.dir < other.dir && slices.Contains(other.ancestors(), s) {
				s.report(p2, ruleCycle, s.uses[dir], "uses %s, which leads back to this skill", other.label())
			}
		}
	}
}

// changedUpstream says which of the skills that this one uses have changed, or is "".
func (s *skill) changedUpstream(changed []string) string {
	var causes []string
	for _, other := range s.ancestors() {
		if files := other.changes(changed); len(files) > 0 {
			causes = append(causes, fmt.Sprintf("%s changed %s", other.label(), state.Some(files)))
		}
	}
	return strings.Join(causes, "; ")
}

// nameCauses ties findings to the skills upstream. A bystander keeps only what a change upstream may have caused.
func (l *library) nameCauses(changed []string) {
	for _, s := range l.skills {
		var kept []finding
		for _, f := range s.found {
			cause, fresh := l.cause(s, f, changed)
			if fresh && f.rule == ruleDependency && slices.Contains(changed, f.upstream) {
				f.priority = min(f.priority, p1) // the skill was here, and is gone
			}
			if cause != "" {
				f.detail += " (upstream: " + cause + ")"
			}
			if fresh || !s.bystander {
				kept = append(kept, f)
			}
		}
		s.found = kept
	}
	for _, s := range l.asked() {
		for _, dir := range s.upstream() {
			other := l.byDir[dir]
			if i := slices.IndexFunc(other.found, func(f finding) bool { return f.priority == p0 }); i >= 0 {
				s.report(p2, ruleUpstream, s.uses[dir], "uses %s, which cannot run: %s", other.label(), other.found[i].name())
			}
		}
	}
}

// cause names what lies upstream of a finding, and says whether that has changed.
func (l *library) cause(s *skill, f finding, changed []string) (cause string, fresh bool) {
	if f.test != "" {
		cause = s.changedUpstream(changed)
		return cause, cause != ""
	}
	if f.upstream == "" {
		return "", false
	}
	for _, other := range s.ancestors() {
		if _, ok := below(other.abs("."), filepath.Join(l.root, f.upstream)); ok {
			if files := other.changes(changed); len(files) > 0 {
				return other.label() + " changed " + state.Some(files), true
			}
			return other.label(), false
		}
	}
	if slices.Contains(changed, f.upstream) {
		return f.upstream + " changed", true
	}
	return "", false
}
