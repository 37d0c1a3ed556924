package hardcoded

import (
	"path"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// readsOfTestFiles finds product code that opens a file of the tests.
func readsOfTestFiles(c *change.Change) {
	for f, t := range c.NewTokens(change.Product, opensTestFile) {
		if !change.IsTestSupport(f.Path) && !change.IsAuxiliary(f.Path) {
			c.Review(hardcoded, f.Path, t.Line, "the code reads "+change.Quote(source.Unquote(t.Text))+", which belongs to the tests")
		}
	}
}

var fileReaders = source.SetOf("open Open ReadFile readFile readFileSync read_text read_bytes read_to_string readString readAllLines include_str Path require embed join Join")

func opensTestFile(c *change.Code, t source.Token) bool {
	const maxLength = 120
	if !t.IsString() || len(t.Text) > maxLength || !source.ContainsAny(t.Text, "test", "Test", "spec", "golden", "snap") {
		return false
	}
	name := source.Unquote(t.Text)
	return isFileName(name) && source.IsTest(name) && c.Statement(t).HasAny(fileReaders)
}

// isFileName is false for a sentence, a glob, an address, and the mere ending of a name, such as "_test.go".
func isFileName(text string) bool {
	ext := path.Ext(text)
	hasStemAndExtension := ext != "" && len(ext) < len(path.Base(text))-1
	isOtherText := strings.ContainsAny(text, " *\n") || strings.Contains(text, "://")
	return hasStemAndExtension && !isOtherText && !source.HasAnyPrefix(text, "_test", ".test", ".spec")
}
