package skill

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/skill/script"
)

// document is SKILL.md, or a Markdown file that it leads to.
type document struct {
	file, text string
	// prose holds the lines outside the front matter, comments and code blocks.
	prose    []line
	mentions []mention
	// neighbours is filled when it is first needed.
	neighbours []string
}

type line struct {
	n    int
	text string
	// level is a heading's, and 0 for any other line.
	level int
	// heading is the nearest one above, and lead the end of the paragraph so far.
	heading, lead string
	// columns holds a table's head, for a row of it.
	columns []string
	// sample is set where the text shows an example, and does not speak of this skill's own files.
	sample bool
}

// form is how a document names a path.
type form int

const (
	inProse form = iota
	inLink
	inCommand
	asCommand // as the script that a command starts
)

// mention is a path that a document names.
type mention struct {
	script.Use
	form   form
	args   []string
	sample bool
	// context is the line of prose that holds it or leads to it.
	context string
}

var (
	shellLanguages = setOf("bash sh shell zsh console terminal shell-session")
	sampleWords    = lazy(`(?i)\b(for example|examples?\W*:|e\.g\.|for instance|such as|like|bad|good|wrong|incorrect|anti-patterns?)(\W|$)|例如|比如|举例|[❌✅]`)
	wouldWords     = lazy(`(?i)\b(would|could|might|imagine|suppose|hypothetical)\b`)
)

// readDocuments reads SKILL.md and every Markdown file of the skill that it leads to.
func (s *skill) readDocuments(text string) {
	s.docs = []*document{readDocument(manifest, text, s.front.lines)}
	seen := set{manifest: true}
	for i := 0; i < len(s.docs); i++ {
		for _, m := range s.docs[i].mentions {
			if path.Ext(m.Name) != ".md" {
				continue
			}
			if file := s.own(s.docs[i], m.Path); file != "" && !seen[file] {
				seen[file] = true
				if text, err := s.read(file); err == nil {
					s.docs = append(s.docs, readDocument(file, text, 0))
				}
			}
		}
	}
}

// own returns the skill's own file that a document means by a path, or "".
func (s *skill) own(doc *document, p script.Path) string {
	for _, file := range []string{path.Join(path.Dir(doc.file), p.Name), p.Name, s.installed(p.Name)} {
		if slices.Contains(s.files, file) {
			return file
		}
	}
	return ""
}

// installed turns a path such as ~/.claude/skills/NAME/run.py into one from the skill, if NAME is this skill or one beside it.
func (s *skill) installed(name string) string {
	_, rest, _ := strings.Cut("/"+name, "/skills/")
	switch folder, file, _ := strings.Cut(rest, "/"); {
	case file == "" || strings.Contains(folder, "*"):
	case folder == s.folder():
		return file
	case s.neighbours()[folder]:
		return path.Join("..", folder, file)
	}
	return ""
}

func readDocument(file, text string, skip int) *document {
	doc := &document{file: file, text: text}
	lines := strings.Split(text, "\n")
	var headings outline
	for i := skip; i < len(lines); i++ {
		trimmed := strings.TrimLeft(lines[i], " \t>")
		switch fence := fenceOf(trimmed); {
		case trimmed == "":
		case fence != "":
			language := strings.ToLower(append(strings.Fields(trimmed[len(fence):]), "")[0])
			end := fenceEnd(lines, i, fence, language)
			doc.readBlock(lines[i+1:end], i+2, language, headings.last)
			i = end
		case strings.HasPrefix(trimmed, "<!--"):
			for i < len(lines) && !strings.Contains(lines[i], "-->") {
				i++
			}
		default:
			l := headings.next(i+1, lines[i])
			doc.prose = append(doc.prose, l)
			doc.readProse(l)
		}
	}
	return doc
}

func fenceOf(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

// fenceEnd returns the index of the line that closes a block. People nest blocks in a Markdown one without longer fences.
func fenceEnd(lines []string, start int, fence, language string) int {
	depth := 1
	for i := start + 1; i < len(lines); i++ {
		trimmed := strings.Trim(lines[i], " \t>")
		switch inner := fenceOf(trimmed); {
		case !strings.HasPrefix(inner, fence):
		case inner == trimmed:
			if depth--; depth == 0 {
				return i
			}
		case language == "markdown" || language == "md":
			depth++
		}
	}
	return len(lines)
}

// readBlock reads a block of commands. One with no language counts for the lines that start a script.
func (d *document) readBlock(lines []string, first int, language string, intro line) {
	if language != "" && !shellLanguages[language] {
		return
	}
	commands, wanted := make([]string, len(lines)), false
	for i, text := range lines {
		text = strings.TrimPrefix(strings.TrimSpace(text), "$ ")
		continued := i > 0 && strings.HasSuffix(commands[i-1], `\`)
		if language != "" || continued || startsScript(text) {
			commands[i], wanted = text, wanted || strings.ContainsAny(text, "./")
		}
	}
	if wanted {
		d.readCommands(strings.Join(commands, "\n"), first, intro)
	}
}

func startsScript(command string) bool {
	word, _, _ := strings.Cut(command, " ")
	return script.IsInterpreter(word) || strings.HasPrefix(word, "./") && path.Ext(word) != ""
}

func (d *document) readCommands(text string, first int, intro line) {
	facts := script.Commands(fill(text), first)
	for _, call := range facts.Calls {
		use := script.Use{Path: call.Path, Access: script.Passes, Line: call.Line}
		d.mentions = append(d.mentions, mention{use, asCommand, call.Args, intro.sample, intro.text})
	}
	for _, use := range facts.Uses {
		d.mentions = append(d.mentions, mention{use, inCommand, nil, intro.sample, intro.text})
	}
}
