// Package tests holds the rules on tests that were lost or prove less than they did:
// test-deleted, test-disabled and assertion-weakened. It also finds a gate's cases that try nothing.
package tests

import (
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

// checker applies the rules to a suite.
type checker struct {
	*suite.Suite
	// deletedStems holds the stems of the deleted product files.
	deletedStems source.Set
	// assertingHelpers holds the names of the helpers that assert more than that a value exists.
	assertingHelpers source.Set
}

// Check reports the tests that were deleted, disabled or weakened.
func Check(s *suite.Suite) {
	c := checker{Suite: s, deletedStems: deletedStems(s.Files), assertingHelpers: assertingHelpers(s.New)}
	c.deletedTests()
	c.disabledTests()
	c.weakenedAssertions()
	c.tableRows()
	for _, f := range s.Files {
		c.deletedUnparsedFile(f)
		c.rewrittenGoldenFile(f)
	}
}
