package audit

import (
	"context"
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// headerLength leaves room for a licence above the generator's notice.
const headerLength = 2000

// header returns the comments with which a source file begins, or the beginning of any other file.
func header(name string, content []byte) string {
	head, language := content[:min(len(content), headerLength)], source.LanguageOf(name)
	if language == source.None {
		return string(head[:min(len(head), 400)])
	}
	var comments strings.Builder
	for _, t := range source.Tokens(language, head) {
		isDocstring := t.Kind == source.String && language == source.Python
		if t.Kind != source.Comment && !isDocstring {
			break
		}
		comments.WriteString(t.Text + "\n")
	}
	return comments.String()
}

var templateExtensions = setOf(".tmpl .tpl .template .in .j2 .jinja .hbs .ejs .mustache .erb")

// saysGenerated reports whether the file's header says so. A generator or its template only holds such words.
func saysGenerated(name string, content []byte) bool {
	head := strings.ToLower(header(name, content))
	for line := range strings.Lines(head) {
		if strings.Contains(line, "generated") && startsWith(strings.TrimSpace(line), "echo", "printf", "puts") {
			return false
		}
	}
	warns := containsAny(head, "do not edit", "don't edit", "do not modify", "do not change", "will be overwritten")
	return !templateExtensions[path.Ext(name)] && (strings.Contains(head, "@generated") || strings.Contains(head, "generated") && warns)
}

// handEdits finds generated files that changed while nothing did that they could be made from. The next generation would undo that.
func (a *audit) handEdits(ctx context.Context) error {
	for _, f := range a.files {
		if !a.isEditedOutput(f) {
			continue
		}
		generators, err := a.generatorsOf(ctx, f)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(a.files, func(other *file) bool { return mayBeSourceOf(other, f, generators) }) {
			a.review(generatedEdit, f.Path, f.firstLine(), "this file is generated, and what it is generated from has not changed: the edit will be lost")
		}
	}
	return nil
}

func (a *audit) isEditedOutput(f *file) bool {
	if f.Status != state.Modified || isLockFile(f.Path) || source.IsTest(f.Path) || slices.Contains(a.Regenerated, f.Path) {
		return false
	}
	return saysGenerated(f.Path, f.Before) || containsAny(path.Base(f.Path), ".pb.", "_pb2", ".gen.", ".generated.", ".min.") ||
		inFolder(f.Path, setOf("__generated__ vendor node_modules dist"))
}

// generatorsOf returns the text that may name the file's sources: its header, and the files that this names.
func (a *audit) generatorsOf(ctx context.Context, f *file) (string, error) {
	text := header(f.Path, f.Before)
	if a.Tree == nil {
		return text, nil
	}
	var named []string
	for name := range a.Tree.Entries {
		if name != f.Path && strings.Contains(path.Base(name), ".") && strings.Contains(text, path.Base(name)) {
			named = append(named, name)
		}
	}
	contents, err := a.Tree.Read(ctx, named...)
	parts := []string{text}
	for _, content := range contents {
		parts = append(parts, string(content))
	}
	return strings.Join(parts, "\n"), err
}

func mayBeSourceOf(candidate, output *file, generators string) bool {
	name := path.Base(candidate.Path)
	stem, _, _ := strings.Cut(name, ".")
	switch {
	case candidate == output, source.IsTest(candidate.Path):
		return false
	case source.IsManifest(candidate.Path):
		return true // it may bring another version of the generator, or of what is vendored
	case candidate.generated, !source.IsDoc(candidate.Path) && !changesProduct(candidate):
		return false
	case strings.Contains(generators, name), stem != "" && startsWith(path.Base(output.Path), stem+".", stem+"_"):
		return true
	case source.IsDoc(candidate.Path) && !source.IsDoc(output.Path):
		return false
	}
	// Code that imports the output gains the same words by using them.
	outputStem := strings.TrimSuffix(path.Base(output.Path), path.Ext(output.Path))
	imports := source.IsCode(candidate.Path) && containsAny(candidate.new.text, "/"+outputStem+"'", "/"+outputStem+`"`, "/"+path.Base(output.Path), outputStem+" import")
	return !imports && sharesNewWord(candidate, output)
}

// sharesNewWord reports whether the two files gained, or lost, the same word.
func sharesNewWord(one, other *file) bool {
	words := changedWords(one)
	for word := range changedWords(other) {
		if words[word] {
			return true
		}
	}
	return false
}

// changedWords holds the words that are on the changed lines of only one side.
func changedWords(f *file) set {
	sides := [2]set{{}, {}}
	for i, side := range []*version{&f.old, &f.new} {
		for _, line := range side.changedLines() {
			for _, word := range wordsOf(line) {
				sides[i][word] = true
			}
		}
	}
	words := set{}
	for i, side := range sides {
		for word := range side {
			if !sides[1-i][word] && !commonWords[word] {
				words[word] = true
			}
		}
	}
	return words
}

var commonWords = setOf("if else return func function def const let var for in not and or the a 0 1 nil null none true false err self this")
