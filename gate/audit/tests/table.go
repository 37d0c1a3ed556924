package tests

import (
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

func changedRows(code *change.Code) []source.Run {
	return slices.DeleteFunc(rowsOf(code), func(row source.Run) bool { return !row.Changed() })
}

// rowsOf lists the rows of the tables of cases that tests loop over.
func rowsOf(code *change.Code) []source.Run {
	var rows []source.Run
	ts, looped := code.Tokens, loopedNames(code.Tokens)
	for i := 0; i < len(ts); i++ {
		if ts.Match(i, "# ONE case/test_case") {
			rows = append(rows, ts.Inside(i+1))
		}
		if !ts[i].Opens() {
			continue
		}
		isLoopedListOfLists := looped[ts.Text(i-2)] && ts.Match(i-1, "= ONE (/[/{")
		if !isLoopedListOfLists && !opensTable(code, i) {
			continue
		}
		for _, row := range ts.Inside(i).Split(",") {
			if row.HasLiteral() {
				rows = append(rows, row)
			}
		}
		i = ts.Next(i) - 1
	}
	return rows
}

// loopedNames holds the variables that a loop or a parametrized test runs over.
func loopedNames(ts source.Run) source.Set {
	names := source.Set{}
	for i, t := range ts {
		isLooped := ts.Is(i-1, "in", "of", "range") || ts.Is(i+2, "forEach") || ts.Is(t.Parent-1, "parametrize", "each")
		if isLooped && t.IsName() {
			names[t.Text] = true
		}
	}
	return names
}

// opensTable reports whether the bracket holds a list that is declared, used or named as a table of cases.
func opensTable(code *change.Code, open int) bool {
	ts, before := code.Tokens, code.Tokens.At(open-1)
	switch {
	case code.Language == source.Go:
		if !ts.Is(open, "{") || before.Implied {
			return false
		}
		if before.Text == "}" { // []struct{…}{…}
			return ts.Is(before.Parent-1, "struct")
		}
		if !ts.Is(open-2, "]") {
			return false
		}
	case ts.MatchBefore(open, "Stream ONE of"):
		return true
	case !opensList(code, open):
		return false
	}
	isLooped := ts.Is(open-1, "in", "of") || ts.Match(open, "ANY ONE forEach")
	return isLooped || isNamedAsTable(ts, open)
}

// opensList tells the bracket of a list from that of a call, an index or a block.
func opensList(code *change.Code, open int) bool {
	ts := code.Tokens
	switch ts[open].Text {
	case "(":
		return ts.Is(open-1, "=", ",", "in")
	case "[":
		return !ts.At(open-1).IsName() || ts.Is(open-1, "in", "of")
	}
	if ts[open].Size < 3 || !ts.Is(open-1, "=", "(") {
		return false
	}
	return code.Language == source.JS || !ts[open+1].IsName()
}

var tableWords = source.SetOf("parametrize parameterized each cases case tests table rows examples source scenarios vectors inputs samples")

// isNamedAsTable looks at the names just before a list, or at the function to which it is passed.
func isNamedAsTable(ts source.Run, open int) bool {
	const tokensBefore = 7
	lead := ts.Slice(open-tokensBefore, open)
	if call := ts[open].Parent; ts.Is(call, "(") {
		lead = ts.Slice(call-1, call)
	}
	start := len(lead)
	for start > 0 && !lead.Is(start-1, ";", "{", "}") {
		start--
	}
	return lead[start:].HasWord(tableWords) || lead[start:].Has("range")
}
