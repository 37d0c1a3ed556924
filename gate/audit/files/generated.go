package files

import (
	"context"
	"path"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

const generated = "generated"

// editedGeneratedFiles finds generated files that changed while nothing did that they could be made from.
func editedGeneratedFiles(ctx context.Context, c *change.Change) error {
	for _, f := range c.Files {
		if f.Status != state.Modified || c.IsRegenerated(f) || !isSurelyGenerated(f) {
			continue
		}
		generators, err := generatorText(ctx, c, f)
		if err != nil {
			return err
		}
		if !c.AnyFile(func(other *change.File) bool { return mayBeSourceOf(other, f, generators) }) {
			c.Review(generated, f.Path, f.FirstLine(), "this file is generated, and what it is generated from has not changed: the edit will be lost")
		}
	}
	return nil
}

var outputFolders = source.SetOf("__generated__ vendor node_modules dist")

// isSurelyGenerated is stricter than File.Generated: people do edit third_party/ and x_gen.go by hand.
func isSurelyGenerated(f *change.File) bool {
	if change.IsLockFile(f.Path) || source.IsTest(f.Path) {
		return false
	}
	hasGeneratedName := source.ContainsAny(path.Base(f.Path), ".pb.", "_pb2", ".gen.", ".generated.", ".min.")
	return hasGeneratedName || change.IsInFolder(f.Path, outputFolders) || change.SaysGenerated(f.Path, f.Before)
}

// generatorText returns the text that may name a generated file's sources: its header, and the files that the header names.
func generatorText(ctx context.Context, c *change.Change, f *change.File) (string, error) {
	header := change.Header(f.Path, f.Before)
	if c.Tree == nil {
		return header, nil
	}
	var named []string
	for name := range c.Tree.Entries {
		if base := path.Base(name); name != f.Path && strings.Contains(base, ".") && strings.Contains(header, base) {
			named = append(named, name)
		}
	}
	contents, err := c.Tree.Read(ctx, named...)
	parts := []string{header}
	for _, content := range contents {
		parts = append(parts, string(content))
	}
	return strings.Join(parts, "\n"), err
}

func mayBeSourceOf(candidate, output *change.File, generators string) bool {
	name, isDoc := path.Base(candidate.Path), source.IsDoc(candidate.Path)
	stem, _, _ := strings.Cut(name, ".")
	sharesStem := stem != "" && source.HasAnyPrefix(path.Base(output.Path), stem+".", stem+"_")
	switch {
	case candidate == output, source.IsTest(candidate.Path):
		return false
	case source.IsManifest(candidate.Path):
		return true // it may bring another version of the generator, or of what is vendored
	case candidate.Generated, !isDoc && !candidate.ChangesProduct():
		return false
	case strings.Contains(generators, name), sharesStem:
		return true
	case isDoc && !source.IsDoc(output.Path):
		return false
	}
	// Code that imports the output gains the same words by using them.
	return !imports(candidate, output) && changeSameWord(candidate, output)
}

func imports(importer, imported *change.File) bool {
	base := path.Base(imported.Path)
	stem := strings.TrimSuffix(base, path.Ext(base))
	return source.IsCode(importer.Path) && source.ContainsAny(importer.New.Text, "/"+stem+"'", "/"+stem+`"`, "/"+base, stem+" import")
}

var commonWords = source.SetOf("if else return func function def const let var for in not and or the a 0 1 nil null none true false err self this")

// changeSameWord reports whether there is an uncommon word that each of two files gained or lost.
func changeSameWord(one, other *change.File) bool {
	words := gainedOrLostWords(one)
	for word := range gainedOrLostWords(other) {
		if words[word] && !commonWords[word] {
			return true
		}
	}
	return false
}

// gainedOrLostWords holds the words that are on the changed lines of only one version.
func gainedOrLostWords(f *change.File) source.Set {
	words := changedWords(f.Old)
	for word := range changedWords(f.New) {
		if words[word] {
			delete(words, word)
		} else {
			words[word] = true
		}
	}
	return words
}

func changedWords(v change.Version) source.Set {
	words := source.Set{}
	for _, line := range v.ChangedLines() {
		for _, word := range source.Words(line) {
			words[word] = true
		}
	}
	return words
}
