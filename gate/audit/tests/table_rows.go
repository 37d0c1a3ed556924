package tests

import (
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/suite"
	"loopgate/gate/source"
)

// tableRows finds the cases that were taken out of a table, or rewritten in it.
func (c checker) tableRows() {
	// Each removed row uses up an equal added one, in any file. What is left on both sides really changed.
	unclaimed, added := change.Counter{}, map[*change.File][]source.Run{}
	for _, f := range c.Files {
		added[f] = changedRows(f.Tests.New)
		for _, row := range added[f] {
			unclaimed[row.Key()]++
		}
	}
	for _, f := range c.Files {
		lost := slices.DeleteFunc(changedRows(f.Tests.Old), func(row source.Run) bool { return unclaimed.Take(row.Key()) })
		if len(lost) > 0 {
			gained := slices.DeleteFunc(added[f], func(row source.Run) bool { return !unclaimed.Take(row.Key()) })
			c.lostRows(f, lost, gained)
		}
	}
}

func (c checker) lostRows(f *change.File, lost, gained []source.Run) {
	const minSimilarity = 0.25
	oldCode, present := f.Tests.Old, source.Set{}
	for _, row := range rowsOf(f.Tests.New) {
		present[row.Key()] = true
	}
	for _, row := range lost {
		old := c.UnitAt(oldCode, row[0])
		if old.Other == nil || present[row.Key()] {
			continue
		}
		if c.IsRetired(f, old.Name, titleOf(row)) || c.NamesRemovedCode(row) {
			continue
		}
		i, similarity := suite.MostSimilar(row, gained, func(row source.Run) source.Run { return row })
		switch {
		case similarity >= minSimilarity:
			c.rewrittenRow(old.Other, row, gained[i])
			gained = suite.Without(gained, i)
		case !c.IsCarriedOver(row):
			mayBeReplaced := len(gained) > 0 && c.ProductChanged
			c.Report(!mayBeReplaced, testDeleted, f.Path, f.LineAfter(row.Line()), "the case "+oldCode.Quote(row)+" is removed from "+old.String())
		}
	}
}

func (c checker) rewrittenRow(u *suite.Unit, old, now source.Run) {
	if now.Shape() != old.Shape() || differInTitleOnly(old, now) {
		return
	}
	tests := u.Other.File.Tests
	c.reportWeakened(!c.MayAffect(u), u, now.Line(), "the case "+tests.Old.Quote(old)+" became "+tests.New.Quote(now)+": check that it is right")
}

// titleOf returns a row's first value, by which a runner may name the case, or "" if that is too short to be a name.
func titleOf(row source.Run) string {
	if values := row.Literals(); len(values) > 0 && len(values[0].Text) > 2 {
		return values[0].Text
	}
	return ""
}

func differInTitleOnly(old, now source.Run) bool {
	was, is := old.Literals(), now.Literals()
	if len(was) <= 2 || len(was) != len(is) {
		return false
	}
	return was[0].Kind == source.String && was[0] != is[0] && slices.Equal(was[1:], is[1:])
}

var partialLoops = source.NewPattern("each ( ANY . slice/filter", "in/of/range ANY [ … :", "in/of ANY . slice/filter",
	"in ANY . iter ( ) . take/skip/filter", "parametrize ( ANY , ANY [")

// slicedTable finds an old test that now loops over only a part of its cases.
func (c checker) slicedTable(u *suite.Unit) {
	isRewritten := len(u.Body) >= len(u.Other.Body)+2*source.MaxGap
	for t := range partialLoops.All(u.Whole) {
		if t.Changed && !isRewritten && !partialLoops.In(u.Other.Whole) {
			c.Review(testDisabled, u.File.Path, t.Line, u.String()+" now runs only a part of its cases")
			return
		}
	}
}
