package strength

import (
	"fmt"
	"maps"
	"slices"

	"loopgate/gate/source"
)

// maxSubstitutes is how many mutants of unchanged lines stand in for a change that offers none itself.
const maxSubstitutes = 3

// candidates are the edits of one changed function, or of the top level.
type candidates struct {
	firstChangedLine int
	// onChange holds the edits that touch a changed line, and elsewhere the rest.
	onChange, elsewhere []edit
}

// plan returns the edits of each changed function, in the order in which to try them.
func (f *file) plan() [][]edit {
	byOwner := f.candidates()
	var plan [][]edit
	for _, owner := range slices.Sorted(maps.Keys(byOwner)) {
		c := byOwner[owner]
		edits := c.onChange
		if owner != topLevel && !slices.ContainsFunc(edits, edit.isTelling) {
			edits = append(edits, c.substitutes()...)
		}
		if len(edits) > 0 {
			plan = append(plan, inOrder(edits))
		}
	}
	slices.SortStableFunc(plan, func(a, b []edit) int { return int(a[0].rank - b[0].rank) })
	return plan
}

// candidates sorts the file's edits by the changed function that they are in.
func (f *file) candidates() map[int]*candidates {
	owners := f.owners()
	changed := make([]bool, len(owners))
	byOwner := map[int]*candidates{}
	for _, hunk := range f.codeHunks() {
		for _, line := range hunk.lines {
			changed[line] = true
			if byOwner[owners[line]] == nil {
				byOwner[owners[line]] = &candidates{firstChangedLine: line}
			}
		}
		if undo, ok := f.undo(hunk); ok {
			c := byOwner[owners[undo.line]]
			c.onChange = append(c.onChange, undo)
		}
	}
	deletesFolders := f.folderDeleters(owners)
	for _, e := range f.edits {
		owner := owners[e.line]
		cannotRedirect := e.rank == returned || e.rank == lastResort
		isSafe := cannotRedirect || !deletesFolders[owner]
		if c := byOwner[owner]; c != nil && isSafe && !f.excluded[e.anchor] {
			c.add(e, changed)
		}
	}
	return byOwner
}

// add narrows an edit to the changed lines that it touches, if it touches any.
func (c *candidates) add(e edit, changed []bool) {
	first := slices.Index(changed[e.line:e.endLine+1], true)
	if first < 0 {
		c.elsewhere = append(c.elsewhere, e)
		return
	}
	e.line += first
	for !changed[e.endLine] {
		e.endLine--
	}
	c.onChange = append(c.onChange, e)
}

// folderDeleters marks the functions that delete folders. With a condition negated or a path changed, they might delete the wrong ones.
func (f *file) folderDeleters(owners []int) map[int]bool {
	deleters := map[int]bool{}
	for _, token := range f.code.Tokens {
		if folderDeletions[token.Text] {
			deleters[owners[f.lineAt(token.Offset)]] = true
		}
	}
	return deleters
}

var folderDeletions = source.SetOf("RemoveAll rmtree rmSync rimraf remove_dir_all rm_rf")

// substitutes returns edits of the function's unchanged lines, reported at its first changed one.
// If a function was only renamed, say, they still show whether the gate runs it.
func (c *candidates) substitutes() []edit {
	edits := inOrder(slices.DeleteFunc(c.elsewhere, func(e edit) bool { return !e.isTelling() && e.rank != lastResort }))
	edits = edits[:min(len(edits), maxSubstitutes)]
	for i, e := range edits {
		edits[i].change = fmt.Sprintf("%s on line %d", e.change, e.line)
		edits[i].line, edits[i].endLine = c.firstChangedLine, c.firstChangedLine
	}
	return edits
}

// inOrder sorts one function's edits by rank, but spreads them over its lines: each earlier edit of a line costs the next some ranks.
func inOrder(edits []edit) []edit {
	if slices.ContainsFunc(edits, edit.isTelling) {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return e.rank == lastResort })
	}
	markMainResult(edits)
	const repeatCost = int(operator)
	cost := func(e edit) int { return int(e.rank) + e.earlierOnLine*repeatCost }
	byCost := func(a, b edit) int { return cost(a) - cost(b) }
	slices.SortStableFunc(edits, byCost)
	onLine := map[int]int{}
	for i, e := range edits {
		edits[i].earlierOnLine = onLine[e.line]
		onLine[e.line]++
	}
	slices.SortStableFunc(edits, byCost)
	return edits
}

// markMainResult promotes the edit of a function's last return. That is its main path, which any test of it takes.
func markMainResult(edits []edit) {
	var last *edit
	for i, e := range edits {
		if e.rank != returned {
			continue
		}
		if last == nil || e.end >= last.end {
			last = &edits[i]
		}
	}
	if last != nil {
		last.rank = mainResult
	}
}
