package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// pipe reads `cat config.json | jq .field`.
func (s *shellReader) pipe(node *syntax.BinaryCmd) {
	if left := s.wordsOf(node.X); node.Op == syntax.Pipe && len(left) == 2 && left[0] == "cat" {
		s.query(s.wordsOf(node.Y), left[1], node.Y)
	}
}

var (
	queryTools = source.SetOf("jq yq tomlq")
	// queryPattern matches a query that begins with a plain path such as .a.b[0], and what follows the path.
	queryPattern = lazy.Regexp(`^\s*((?:\.[A-Za-z_]\w*(?:\[\d*\])?)+)\s*($|\?|//|\|)`)
)

// query notes the field that jq or yq takes from a file.
func (s *shellReader) query(words []string, file string, at syntax.Node) {
	if len(words) == 0 || !queryTools[words[0]] {
		return
	}
	for i, word := range words {
		match := queryPattern().FindStringSubmatch(word)
		if match == nil {
			continue
		}
		if i+1 < len(words) {
			file = words[len(words)-1]
		}
		var keys []string
		for part := range strings.SplitSeq(match[1][1:], ".") {
			key, _, list := strings.Cut(part, "[")
			optional := match[2] == "?" || strings.Contains(word, "//") || slices.Contains(words, "-e")
			keys = append(keys, key)
			s.Fields = append(s.Fields, Field{File: PathOf(s.resolve(file)), Keys: slices.Clone(keys), Line: s.line(at), Optional: optional})
			if list {
				keys = append(keys, Each)
			}
		}
		return
	}
}

// inline reads the program in `python -c`, `node -e` or a here-document.
func (s *shellReader) inline(words []string, node *syntax.Stmt) {
	program := Script{File: s.file, Language: inlineLanguages[words[0]]}
	if s.skill == nil || program.Language == "" {
		return
	}
	line, args := s.line(node), words[min(len(words), 2):]
	if len(words) > 2 && inlineFlags[words[1]] {
		program.Text, args = words[2], words[3:]
	}
	readsStdin := len(words) == 1 || words[1] == "-"
	for _, redirect := range node.Redirs {
		if redirect.Hdoc != nil && readsStdin {
			program.Text = s.word(redirect.Hdoc)
			line++
		}
	}
	s.include(program.Read(s.skill, args), line)
}

var (
	inlineLanguages = map[string]Language{"node": JS, "python": Python, "python3": Python}
	inlineFlags     = source.SetOf("-c -e -p")
)

// include adds the facts of a program that begins at a line of the shell script.
func (s *shellReader) include(facts Facts, firstLine int) {
	resolve := func(p Path) Path {
		if p.Own {
			return p
		}
		return PathOf(s.resolve(p.Name))
	}
	s.ReadsUnknown = s.ReadsUnknown || facts.ReadsUnknown
	for _, use := range facts.Uses {
		use.Path = resolve(use.Path)
		use.Line += firstLine - 1
		s.Uses = append(s.Uses, use)
	}
	for _, field := range facts.Fields {
		field.File = resolve(field.File)
		field.Line += firstLine - 1
		s.Fields = append(s.Fields, field)
	}
}
