package script

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// pipe reads `cat config.json | jq .field`.
func (s *shell) pipe(node *syntax.BinaryCmd) {
	if left := s.wordsOf(node.X); node.Op == syntax.Pipe && len(left) == 2 && left[0] == "cat" {
		s.query(s.wordsOf(node.Y), left[1], node.Y)
	}
}

var queryPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*((?:\.[A-Za-z_]\w*(?:\[\d*\])?)+)\s*($|\?|//|\|)`)
})

// query notes the field that jq or yq takes from a file.
func (s *shell) query(words []string, file string, at syntax.Node) {
	if len(words) == 0 || !oneOf(words[0], "jq yq tomlq") {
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
			s.Fields = append(s.Fields, Field{File: PathOf(s.from(file)), Keys: slices.Clone(keys), Line: s.line(at), Optional: optional})
			if list {
				keys = append(keys, Each)
			}
		}
		return
	}
}

// inline reads the program in `python -c`, `node -e` or a here-document.
func (s *shell) inline(words []string, node *syntax.Stmt) {
	program, line, args := Script{File: s.file, Language: Python}, s.line(node), words[min(len(words), 2):]
	switch {
	case s.skill == nil:
		return
	case words[0] == "node":
		program.Language = JS
	case !oneOf(words[0], "python python3"):
		return
	}
	if len(words) > 2 && oneOf(words[1], "-c -e -p") {
		program.Text, args = words[2], words[3:]
	}
	for _, redirect := range node.Redirs {
		if redirect.Hdoc != nil && (len(words) == 1 || words[1] == "-") {
			program.Text, line = s.word(redirect.Hdoc), line+1
		}
	}
	place := func(p Path) Path {
		if p.Own {
			return p
		}
		return PathOf(s.from(p.Name))
	}
	facts := program.Read(s.skill, args)
	s.Blind = s.Blind || facts.Blind
	for _, use := range facts.Uses {
		s.Uses = append(s.Uses, Use{place(use.Path), use.Access, line + use.Line - 1})
	}
	for _, field := range facts.Fields {
		field.File, field.Line = place(field.File), line+field.Line-1
		s.Fields = append(s.Fields, field)
	}
}
