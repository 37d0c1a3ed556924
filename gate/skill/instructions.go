package skill

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/skill/document"
	"loopgate/gate/source"
)

// readDocuments reads SKILL.md and every Markdown file of the skill that it leads to.
func (s *skill) readDocuments(text string) {
	s.docs = []*document.Document{document.Read(manifest, text, s.front.lines)}
	seen := source.Set{manifest: true}
	for i := 0; i < len(s.docs); i++ { // the list grows
		for _, m := range s.docs[i].Mentions {
			if path.Ext(m.Name) != ".md" {
				continue
			}
			file := s.ownFile(s.docs[i], m.Name)
			if file == "" || seen[file] {
				continue
			}
			seen[file] = true
			if text, err := s.read(file); err == nil {
				s.docs = append(s.docs, document.Read(file, text, 0))
			}
		}
	}
}

// instructions returns SKILL.md.
func (s *skill) instructions() *document.Document { return s.docs[0] }

// ownFile returns the skill's own file that a document means by a path, or "".
func (s *skill) ownFile(doc *document.Document, name string) string {
	for _, file := range []string{path.Join(path.Dir(doc.File), name), name, s.fromInstalled(name)} {
		if slices.Contains(s.files, file) {
			return file
		}
	}
	return ""
}

// fromInstalled turns a path such as ~/.claude/skills/NAME/run.py into one from the skill.
// It returns "" unless NAME is this skill or one beside it.
func (s *skill) fromInstalled(name string) string {
	_, rest, _ := strings.Cut("/"+name, "/skills/")
	folder, file, _ := strings.Cut(rest, "/")
	switch {
	case file == "" || strings.Contains(folder, "*"):
		return ""
	case folder == s.folder():
		return file
	case s.neighbours()[folder]:
		return path.Join("..", folder, file)
	}
	return ""
}

// namedNeighbours lists the skills beside this one whose names are in the document.
func (s *skill) namedNeighbours(doc *document.Document) []string {
	if _, known := s.namedIn[doc]; !known {
		neighbours := s.neighbours()
		names := slices.DeleteFunc(wordsOf(doc.Text), func(word string) bool { return !neighbours[word] })
		slices.Sort(names)
		s.namedIn[doc] = slices.Compact(names)
	}
	return s.namedIn[doc]
}

// wordsOf returns the ASCII words of a text, with their hyphens and underscores.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		if r == '-' || r == '_' {
			return false
		}
		return r > unicode.MaxASCII || source.IsSeparator(r)
	})
}
