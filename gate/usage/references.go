package usage

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"loopgate/gate/source"
)

// text is a file's content, and what it names.
type text struct {
	path    string
	content []byte
	// tokens leave out the comments. A file in an unknown language has none.
	tokens []source.Token
	// references are slash-separated paths or their endings, with or without an extension.
	references []string
}

func newText(file string, content []byte) *text {
	t := &text{path: file, content: content}
	language := source.LanguageOf(file)
	if language == source.None {
		t.addWords(string(content))
		return t
	}
	t.tokens = slices.DeleteFunc(source.Tokens(language, content), func(token source.Token) bool { return token.Kind == source.Comment })
	for i, token := range t.tokens {
		switch {
		case token.Kind == source.String:
			t.addString(i)
		case language == source.Python && token.Text == "import":
			t.addPythonImport(i)
		case language == source.Rust && token.Text == "mod":
			t.references = append(t.references, t.at(i+1))
		}
	}
	if language == source.Go {
		t.addGoDirectives()
	}
	return t
}

// at returns a token's text, or "" outside the file.
func (t *text) at(i int) string {
	if i < 0 || i >= len(t.tokens) {
		return ""
	}
	return t.tokens[i].Text
}

var pathLike = regexp.MustCompile(`[\pL\pN_./@~-]+`)

// addWords takes every word that may be a path. Outside code, a bare word is too weak a sign.
func (t *text) addWords(content string) {
	bareCounts := source.LanguageOf(t.path) == source.None && source.IsCode(t.path)
	for _, word := range pathLike.FindAllString(content, -1) {
		if bareCounts || strings.ContainsAny(word, "./") {
			t.add(word)
		}
	}
}

func (t *text) addString(i int) {
	value := t.tokens[i].Text
	imported := slices.Contains([]string{"from", "import"}, t.at(i-1)) || slices.Contains([]string{"require", "import"}, t.at(i-2))
	startsLine := i > 0 && t.tokens[i-1].Line < t.tokens[i].Line && t.at(i+1) != "," && t.at(i+1) != ":"
	imported = imported || startsLine && t.groupOf(i) == "import"
	if imported {
		t.add(strings.Trim(value, "\"'`"))
		return
	}
	t.addWords(value)
	if source.LanguageOf(t.path) == source.Python && !strings.ContainsAny(value, " /") {
		t.add(strings.ReplaceAll(strings.Trim(value, `"'`), ".", "/")) // as in pytest_plugins, or a settings module
	}
}

// groupOf returns the keyword of the Go group, such as `import (…)` or `var (…)`, that the token lies in.
func (t *text) groupOf(i int) string {
	for depth := 0; i > 0 && source.LanguageOf(t.path) == source.Go; {
		i--
		depth += nesting(t.at(i))
		if depth > 0 {
			return t.at(i - 1)
		}
		if t.at(i) == "func" && depth == 0 {
			break
		}
	}
	return ""
}

func (t *text) add(reference string) {
	if strings.HasPrefix(reference, "./") || strings.HasPrefix(reference, "../") {
		t.references = append(t.references, path.Join(path.Dir(t.path), reference))
		if source.LanguageOf(t.path) == source.JS && path.Ext(reference) == "" {
			return // an import, which is relative to nothing else
		}
	}
	// What leads the path may be an alias, or the way up from another folder.
	t.references = append(t.references, strings.TrimRight(strings.TrimLeft(reference, "./@~#"), "./"))
}

// addPythonImport reads `import a.b, c` and `from a.b import c, d`, given the place of the word import.
func (t *text) addPythonImport(keyword int) {
	var parent []string
	for i := keyword - 1; i >= 0 && t.tokens[i].Line == t.tokens[keyword].Line && t.at(i) != "from"; i-- {
		if t.tokens[i].Kind == source.Identifier {
			parent = slices.Insert(parent, 0, t.at(i))
		}
	}
	t.references = append(t.references, path.Join(parent...))
	bracketed, name := t.at(keyword+1) == "(", parent
	for i := keyword + 1; i < len(t.tokens) && t.at(i) != ")"; i++ {
		if !bracketed && t.tokens[i].Line != t.tokens[keyword].Line {
			return
		}
		if t.at(i) == "," {
			name = parent
		} else if t.tokens[i].Kind == source.Identifier {
			name = append(slices.Clip(name), t.at(i))
			t.references = append(t.references, path.Join(name...))
		}
	}
}

func (t *text) addGoDirectives() {
	for line := range strings.Lines(string(t.content)) {
		if arguments, found := strings.CutPrefix(line, "//go:"); found {
			t.addWords(arguments)
		}
	}
}

// modulePath is how an import names the file: without its extension, or by its folder.
func modulePath(file string) string {
	bare := strings.TrimSuffix(file, path.Ext(file))
	byFolder := source.LanguageOf(file) == source.Go || slices.Contains([]string{"index", "__init__", "mod"}, path.Base(bare))
	if byFolder {
		return path.Dir(file)
	}
	return bare
}

// refersTo reports whether the text imports the file, or names it.
func (t *text) refersTo(file string) bool {
	names := []string{file}
	if source.IsCode(file) {
		bare := strings.TrimSuffix(file, path.Ext(file))
		names = append(names, bare, modulePath(file), bare+".js") // TypeScript is imported under the name that it is built to
	}
	isGo := source.LanguageOf(file) == source.Go
	if source.LanguageOf(file) == source.Java && t.hasName(path.Base(modulePath(file))) {
		return true
	}
	return slices.ContainsFunc(t.references, func(reference string) bool {
		if isGo {
			return endsWith(reference, modulePath(file)) || endsWith(file, reference)
		}
		return slices.ContainsFunc(names, func(name string) bool { return endsWith(name, reference) }) || endsWith(reference, file)
	})
}

// endsWith reports whether a path ends in the whole parts of another.
func endsWith(whole, ending string) bool {
	return ending != "" && strings.HasSuffix("/"+whole, "/"+ending)
}

func (t *text) hasName(name string) bool {
	return slices.ContainsFunc(t.tokens, func(token source.Token) bool { return token.Text == name })
}

// declared lists the names that the file may offer to others.
func (t *text) declared() []string {
	names := []string{path.Base(modulePath(t.path))}
	depth := 0
	for i, token := range t.tokens {
		depth += nesting(token.Text)
		inGroup := depth == 1 && i > 0 && t.tokens[i-1].Line < token.Line && slices.Contains(declaring, t.groupOf(i))
		if token.Kind != source.Identifier || depth > 0 && !inGroup {
			continue
		}
		isMethod := source.LanguageOf(t.path) == source.Go && t.at(i-1) == ")" && t.at(i+1) == "("
		if inGroup || isMethod || slices.Contains(declaring, t.at(i-1)) || t.at(i-2) == "exports" {
			names = append(names, token.Text)
		}
	}
	return names
}

var declaring = strings.Fields("def function func fn class type const let var")

func nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// callsOnlyForEffect reports whether the text calls some of the names, and never uses what they return.
func (t *text) callsOnlyForEffect(names []string) bool {
	called := false
	for i, token := range t.tokens {
		if t.at(i+1) != "(" || !slices.Contains(names, token.Text) {
			continue
		}
		if !t.startsStatement(i) || !t.endsStatement(i+1) || t.isExpectedToFail(i) {
			return false
		}
		called = true
	}
	return called
}

var expectsFailure = regexp.MustCompile(`^(?:raises|assertRaises\w*|throws|rejects|toThrow\w*)$`)

// isExpectedToFail reports whether the call at i is on the line of an assertion that it fails, or begins the block of one.
// A call that a test wants to fail is the thing tested, and does no judging.
func (t *text) isExpectedToFail(i int) bool {
	last := t.tokens[i].Line
	first := last
	for i > 0 && t.tokens[i-1].Line == last {
		i--
	}
	if slices.Contains([]string{":", "{", "=>"}, t.at(i-1)) {
		first = t.tokens[i-1].Line
	}
	return slices.ContainsFunc(t.tokens, func(token source.Token) bool {
		return first <= token.Line && token.Line <= last && expectsFailure.MatchString(token.Text)
	})
}

// startOfMember returns where the expression begins that the name at i is a member of.
func (t *text) startOfMember(i int) int {
	for t.at(i-1) == "." {
		i -= 2
		for depth := nesting(t.at(i)); depth < 0 && i > 0; depth += nesting(t.at(i)) {
			i--
		}
		if t.at(i) == "(" {
			i-- // the member is that of a call, such as require("…")
		}
	}
	return i
}

// startsStatement reports whether nothing but what it is a member of comes before the name at i.
func (t *text) startsStatement(i int) bool {
	i = t.startOfMember(i)
	if i <= 0 || slices.Contains([]string{"{", "}", ";", ":", "=>", "await"}, t.at(i-1)) {
		return true
	}
	before := t.tokens[i-1]
	return before.Line < t.tokens[i].Line && (before.Kind != source.Operator || nesting(before.Text) < 0)
}

// endsStatement reports whether nothing is done with the call whose bracket opens at i.
func (t *text) endsStatement(i int) bool {
	for depth := 1; depth > 0 && i < len(t.tokens); depth += nesting(t.at(i)) {
		i++
	}
	if i+1 >= len(t.tokens) || slices.Contains([]string{";", "}", ")"}, t.at(i+1)) {
		return true
	}
	return t.tokens[i+1].Line > t.tokens[i].Line && t.at(i+1) != "."
}
