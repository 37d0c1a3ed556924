package tests

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
	"loopgate/state"
)

const testDeleted = "test-deleted"

// deletedTests finds the tests that ran before and are gone, or are there but no longer collected.
func (c checker) deletedTests() {
	hidden := map[*change.File]source.Set{}
	for _, old := range c.Old {
		f := old.File
		if !usedToRun(old) || c.IsRetired(f, old.Name) {
			continue
		}
		if old.Other != nil && old.Name != "" {
			c.noLongerCollected(old, old.Other)
			continue
		}
		if c.hasReasonToGo(old) {
			continue
		}
		if hidden[f] == nil {
			hidden[f] = hiddenTests(f.Tests.New)
		}
		line := f.LineAfter(old.Whole.Line())
		switch {
		case f.Status == state.Deleted:
			c.Review(testDeleted, f.OldPath, 1, "this test file is deleted, and its checks are nowhere else")
		case f.Status == state.Renamed && len(f.Tests.New.Tokens) == 0:
			c.Review(testDisabled, f.OldPath, 1, "is renamed to "+change.Quote(f.Path)+", which the runner does not collect")
		case hidden[f][old.Name]:
			c.Review(testDisabled, f.Path, line, old.String()+" is commented out or hidden, so it no longer runs")
		default:
			c.Review(testDeleted, f.Path, line, old.String()+" is deleted, and its checks are nowhere else")
		}
	}
}

// usedToRun is true of a test, and of the top-level assertions of a file that is deleted.
func usedToRun(old *suite.Unit) bool {
	isDeletedScript := old.Name == "" && len(old.Assertions) > 0 && old.File.Status == state.Deleted
	return old.Runs || isDeletedScript
}

func (c checker) hasReasonToGo(old *suite.Unit) bool {
	subjectIsGone := c.NamesRemovedCode(old.Body) || c.wentWithSubject(old.File)
	return subjectIsGone || c.IsCarriedOver(whatItProves(old)) || skipMarks.In(old.Whole)
}

// whatItProves returns a test's assertions, and its body too if they hold no values.
func whatItProves(u *suite.Unit) source.Run {
	var tokens source.Run
	for _, a := range u.Assertions {
		tokens = append(tokens, a.Tokens...)
	}
	if !tokens.HasLiteral() {
		return append(tokens, u.Body...)
	}
	return tokens
}

func (c checker) noLongerCollected(old, now *suite.Unit) {
	isNeverRun := !now.Runs && !c.becameHelper(now)
	becameConditional := isConditional(now) && !isConditional(old)
	if isNeverRun || becameConditional {
		c.Review(testDisabled, old.File.OldPath, now.Whole.Line(), old.String()+" is still there, but the runner no longer collects it")
	}
}

var rareSystems = source.SetOf("windows plan9 js wasm aix solaris android ios freebsd netbsd openbsd s390x mips 386")

// isConditional reports whether a test is declared only under a condition, or built only for a rare system.
func isConditional(u *suite.Unit) bool {
	if len(idiom.ConditionsOver(u.Code.Code, u.Whole.At(0))) > 0 {
		return true
	}
	parts := strings.Split(path.Base(u.Code.Path), "_") // as in name_plan9_test.go
	return u.Code.Language == source.Go && len(parts) > 2 && rareSystems[parts[len(parts)-2]]
}

// becameHelper reports whether a former test was renamed, and is now called by another.
func (c checker) becameHelper(u *suite.Unit) bool {
	isNewUse := func(t source.Token) bool { return t.Changed && t.Text == u.Name && !u.Whole.Holds(t) }
	return c.Grew && u.Name != u.Other.Name && u.Code.Tokens.Any(isNewUse)
}

// hiddenTests lists the names of tests that may survive in added comments, or nested in a function.
func hiddenTests(code *change.Code) source.Set {
	names := source.Set{}
	for _, t := range slices.Concat(code.Comments, code.Tokens) {
		isComment := t.Kind == source.Comment || source.HasAnyPrefix(t.Text, `"""`, "'''")
		if !t.Changed || !isComment {
			continue
		}
		inner := source.Run(source.Tokens(code.Language, []byte(strings.Trim(t.Text, `/*#"'`))))
		for i := 1; i < len(inner); i++ {
			switch {
			case inner.Is(i, "("):
				names[inner[i-1].Text] = true
			case inner.Match(i-1, "( STRING"):
				names[source.Unquote(inner[i].Text)] = true
			}
		}
	}
	for _, fn := range code.Functions {
		names[fn.Name.Text] = true
	}
	return names
}

func deletedStems(files []*change.File) source.Set {
	stems := source.Set{}
	for _, f := range files {
		if f.Status == state.Deleted && f.IsProduct() {
			stems[change.Stem(f.Path)] = true
		}
	}
	return stems
}

// wentWithSubject reports whether a test file was deleted along with the product file of its name.
func (c checker) wentWithSubject(test *change.File) bool {
	return test.Status == state.Deleted && c.deletedStems[change.Stem(test.Path)]
}

// deletedUnparsedFile finds a deleted test file in a language that the lexer does not read.
func (c checker) deletedUnparsedFile(f *change.File) {
	isUnparsedCode := source.IsCode(f.Path) && source.LanguageOf(f.Path) == source.None
	isTest := source.IsTest(f.Path) && !change.IsInDataFolder(f.Path)
	if f.Status != state.Deleted || !isUnparsedCode || !isTest {
		return
	}
	if !c.IsRetired(f) && !c.wentWithSubject(f) {
		c.Review(testDeleted, f.Path, 1, "this test file is deleted")
	}
}
