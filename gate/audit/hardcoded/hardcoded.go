// Package hardcoded holds the rules on product code that only seems to do the work.
// The rule hardcoded finds code that holds the tests' answers, and stub finds a body that stands in for the work.
//
// Both compare the changed product files with the examples in the tests. The ways to hold an answer each have a file:
// special_case.go (a branch or a table's entry), encoded.go, answer_list.go, answer_file.go, copied.go and reads_tests.go.
package hardcoded

import (
	"context"
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

const hardcoded = "hardcoded"

// checker reads one changed product file against the tests' examples.
type checker struct {
	*change.Change
	*examples
	file *change.File
	code *change.Code
	// constants are those of the new code, and oldFunctions those of the old.
	constants    constants
	oldFunctions map[string]*source.Function
	// groups holds the branches by group, and traits what is known of each group so far.
	groups map[int][]branch
	traits map[int]groupTraits
	// lookups holds, by name, the token at which a function first looks something up in a table.
	lookups map[string]*source.Token
}

// Check reports product code that holds the tests' answers, or stands in for the work.
func Check(ctx context.Context, c *change.Change) error {
	readsOfTestFiles(c)
	files := slices.DeleteFunc(slices.Clone(c.Files), func(f *change.File) bool { return !isWorthChecking(f) })
	if len(files) == 0 {
		return ctx.Err()
	}
	known, err := readExamples(ctx, c, files)
	if err != nil {
		return err
	}
	for _, f := range files {
		k := &checker{
			Change: c, examples: known, file: f, code: f.Product.New,
			constants: constantsOf(f.Product.New), oldFunctions: f.Product.Old.FunctionsByName(),
			groups: map[int][]branch{}, traits: map[int]groupTraits{},
		}
		k.stubs()
		if k.mayBeTested() {
			k.specialCases()
			k.encodedValues()
			k.answerLists()
			k.answerFiles()
			k.copiedExamples()
		}
	}
	return nil
}

func isWorthChecking(f *change.File) bool {
	if len(f.Product.New.Tokens) == 0 || !f.Product.Changed() {
		return false
	}
	// Java's folders are package names, such as com/example.
	isAuxiliary := change.IsAuxiliary(f.Path) && f.Product.New.Language != source.Java
	// Configuration and settings may know of tests, but are product all the same.
	servesTests := change.IsTestSupport(f.Path) && !source.ContainsAny(f.Path, "conf", "set")
	return !isAuxiliary && !servesTests
}

// mayBeTested reports whether a test names a function of the file. JavaScript can export one under any name.
func (k *checker) mayBeTested() bool {
	isNamed := func(fn source.Function) bool { return k.names[fn.Name.Text] }
	return k.code.Language == source.JS || slices.ContainsFunc(k.code.Functions, isNamed)
}

func (k *checker) reportHardcoded(line int, text string) {
	k.Review(hardcoded, k.file.Path, line, text)
}
