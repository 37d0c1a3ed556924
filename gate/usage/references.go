package usage

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// sourceFile is one of the tree's files, with the paths that it refers to.
type sourceFile struct {
	path string
	// code has no tokens for a file in an unknown language.
	code *source.Code
	// references are slash-separated paths or their endings, with or without an extension.
	references []string
}

func newSourceFile(name string, content []byte) *sourceFile {
	language := source.LanguageOf(name)
	if language == source.None {
		f := &sourceFile{path: name, code: &source.Code{Text: string(content)}}
		f.addWords(f.code.Text)
		return f
	}
	f := &sourceFile{path: name, code: source.Parse(language, content)}
	for i, token := range f.code.Tokens {
		switch {
		case token.IsString():
			f.addString(i)
		case language == source.Python && token.Text == "import":
			f.addPythonImport(i)
		case language == source.Rust && token.Text == "mod":
			f.references = append(f.references, f.code.Tokens.Text(i+1))
		}
	}
	if language == source.Go {
		f.addGoDirectives()
	}
	return f
}

var pathLike = lazy.Regexp(`[\pL\pN_./@~-]+`)

// addWords takes every word that may be a path. A word with no dot or slash counts only in code that has no lexer, such as shell.
func (f *sourceFile) addWords(text string) {
	anyWordCounts := f.code.Language == source.None && source.IsCode(f.path)
	for _, word := range pathLike().FindAllString(text, -1) {
		if anyWordCounts || strings.ContainsAny(word, "./") {
			f.add(word)
		}
	}
}

func (f *sourceFile) addString(i int) {
	value := f.code.Tokens.Text(i)
	if f.isImported(i) {
		f.add(strings.Trim(value, "\"'`"))
		return
	}
	f.addWords(value)
	if f.code.Language == source.Python && !strings.ContainsAny(value, " /") {
		f.add(strings.ReplaceAll(strings.Trim(value, `"'`), ".", "/")) // as in pytest_plugins, or a settings module
	}
}

// isImported reports whether the string at i is the subject of an import.
func (f *sourceFile) isImported(i int) bool {
	ts := f.code.Tokens
	if ts.Is(i-1, "from", "import") || ts.Is(i-2, "require", "import") {
		return true
	}
	return f.code.StartsLine(i) && f.goGroupOf(i) == "import"
}

// goGroupOf returns the keyword of the Go group, such as `import (…)` or `var (…)`, that token i lies in.
// It does not look past a function.
func (f *sourceFile) goGroupOf(i int) string {
	ts := f.code.Tokens
	open := ts[i].Parent
	if f.code.Language != source.Go || !groupKeywords[ts.Text(open-1)] {
		return ""
	}
	if ts.Slice(open+1, i).HasOutsideBrackets("func") {
		return ""
	}
	return ts.Text(open - 1)
}

var groupKeywords = source.SetOf("import type const var")

func (f *sourceFile) add(reference string) {
	if source.HasAnyPrefix(reference, "./", "../") {
		f.references = append(f.references, path.Join(path.Dir(f.path), reference))
		if f.code.Language == source.JS && path.Ext(reference) == "" {
			return // an import, which is relative to nothing else
		}
	}
	// What leads the path may be an alias, or the way up from another folder.
	f.references = append(f.references, strings.TrimRight(strings.TrimLeft(reference, "./@~#"), "./"))
}

// addPythonImport reads `import a.b, c` and `from a.b import c, d`, given the index of the word import.
func (f *sourceFile) addPythonImport(keyword int) {
	ts := f.code.Tokens
	line := ts[keyword].Line
	var parent []string
	for i := keyword - 1; ts.At(i).Line == line && !ts.Is(i, "from"); i-- {
		if ts[i].IsName() {
			parent = slices.Insert(parent, 0, ts[i].Text)
		}
	}
	f.references = append(f.references, path.Join(parent...))
	bracketed, name := ts.Is(keyword+1, "("), parent
	for _, token := range ts.From(keyword + 1) {
		switch {
		case token.Text == ")", !bracketed && token.Line != line:
			return
		case token.Text == ",":
			name = parent
		case token.IsName():
			name = append(slices.Clip(name), token.Text)
			f.references = append(f.references, path.Join(name...))
		}
	}
}

func (f *sourceFile) addGoDirectives() {
	for line := range strings.Lines(f.code.Text) {
		if arguments, found := strings.CutPrefix(line, "//go:"); found {
			f.addWords(arguments)
		}
	}
}

// modulePath is how an import names a file: without its extension, or by its folder.
func modulePath(name string) string {
	bare := strings.TrimSuffix(name, path.Ext(name))
	if isGo(name) || folderModules[path.Base(bare)] {
		return path.Dir(name)
	}
	return bare
}

// folderModules are the files that stand for their folder in an import.
var folderModules = source.SetOf("index __init__ mod")

func isGo(name string) bool { return source.LanguageOf(name) == source.Go }

// inOneGoPackage reports whether two files are Go that can use each other with no import.
func inOneGoPackage(a, b string) bool { return isGo(a) && isGo(b) && path.Dir(a) == path.Dir(b) }

// refersTo reports whether the file imports another, or names it.
func (f *sourceFile) refersTo(other string) bool {
	module := modulePath(other)
	if source.LanguageOf(other) == source.Java && f.hasName(path.Base(module)) {
		return true
	}
	names := []string{other}
	if source.IsCode(other) {
		bare := strings.TrimSuffix(other, path.Ext(other))
		names = append(names, bare, module, bare+".js") // TypeScript is imported under the name that it is built to
	}
	return slices.ContainsFunc(f.references, func(reference string) bool {
		if isGo(other) {
			return endsWith(reference, module) || endsWith(other, reference)
		}
		return endsWith(reference, other) || slices.ContainsFunc(names, func(name string) bool { return endsWith(name, reference) })
	})
}

// endsWith reports whether a path ends in the whole parts of another.
func endsWith(whole, ending string) bool {
	return ending != "" && strings.HasSuffix("/"+whole, "/"+ending)
}

func (f *sourceFile) hasName(name string) bool { return f.code.Tokens.Has(name) }

// declared lists the names that the file declares at its top level.
func (f *sourceFile) declared() []string {
	var names []string
	for i, token := range f.code.Tokens {
		if token.IsName() && f.declaresAt(i) {
			names = append(names, token.Text)
		}
	}
	return names
}

func (f *sourceFile) declaresAt(i int) bool {
	ts := f.code.Tokens
	if open := ts[i].Parent; open >= 0 {
		inTopLevelGroup := ts[open].Parent < 0 && f.code.StartsLine(i)
		return inTopLevelGroup && declaring[f.goGroupOf(i)]
	}
	isMethod := f.code.Language == source.Go && ts.Match(i-1, ") NAME (")
	return isMethod || declaring[ts.Text(i-1)] || ts.Is(i-2, "exports")
}

var declaring = source.SetOf("def function func fn class type const let var")
