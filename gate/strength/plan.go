package strength

import (
	"maps"
	"slices"
)

// maxBorrowed is how many mutants of unchanged lines stand in for a change that offers none itself.
const maxBorrowed = 3

// plan returns the edits of each changed function, in the order in which to try them.
func (f *file) plan() [][]edit {
	hunks, owners := f.codeHunks(), f.owners()
	changed, firstChange := make([]bool, len(owners)), map[int]int{}
	hazardous := f.hazards(owners)
	own, others := map[int][]edit{}, map[int][]edit{}
	for _, hunk := range hunks {
		for _, line := range hunk.lines {
			changed[line] = true
			if firstChange[owners[line]] == 0 {
				firstChange[owners[line]] = line
			}
		}
		if undo, ok := f.undo(hunk); ok {
			own[owners[undo.line]] = append(own[owners[undo.line]], undo)
		}
	}
	for _, edit := range f.edits {
		owner := owners[edit.line]
		if f.frozen[edit.anchor] || hazardous[owner] && edit.rank != returned && edit.rank != lastResort {
			continue
		}
		if first := slices.Index(changed[edit.line:edit.endLine+1], true); first >= 0 {
			edit.line += first
			for !changed[edit.endLine] {
				edit.endLine--
			}
			own[owner] = append(own[owner], edit)
		} else {
			others[owner] = append(others[owner], edit)
		}
	}
	var plan [][]edit
	for _, owner := range slices.Sorted(maps.Keys(firstChange)) {
		edits := own[owner]
		if owner != 0 && !slices.ContainsFunc(edits, edit.isSure) {
			edits = append(edits, borrow(others[owner], firstChange[owner])...)
		}
		if edits = inOrder(edits); len(edits) > 0 {
			plan = append(plan, edits)
		}
	}
	slices.SortStableFunc(plan, func(a, b []edit) int { return int(a[0].rank - b[0].rank) })
	return plan
}

// hazards marks the functions that delete folders. With a guard turned round or a path changed, they might delete others.
func (f *file) hazards(owners []int) map[int]bool {
	hazardous := map[int]bool{}
	for i, token := range f.code.tokens {
		if f.code.is(i, "RemoveAll rmtree rmSync rimraf remove_dir_all rm_rf") {
			hazardous[owners[f.lineAt(token.Offset)]] = true
		}
	}
	return hazardous
}

// borrow serves a function that was only renamed, say: whether the gate guards that line shows in the rest of it.
func borrow(edits []edit, line int) []edit {
	edits = inOrder(slices.DeleteFunc(edits, func(e edit) bool { return !e.isSure() && e.rank != lastResort }))
	edits = edits[:min(len(edits), maxBorrowed)]
	for i := range edits {
		edits[i].change = edits[i].elsewhere()
		edits[i].line, edits[i].endLine = line, line
	}
	return edits
}

// inOrder sorts one function's edits by rank, but makes a line that has had a turn wait for the others.
func inOrder(edits []edit) []edit {
	if slices.ContainsFunc(edits, edit.isSure) {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return e.rank == lastResort })
	}
	// A function's last return is its main path, which any test of it takes.
	last := -1
	for i, edit := range edits {
		if edit.rank == returned && (last < 0 || edit.end >= edits[last].end) {
			last = i
		}
	}
	if last >= 0 {
		edits[last].rank = mainResult
	}
	byRank := func(a, b edit) int { return int(a.rank-b.rank) + (a.wait-b.wait)*int(operator) }
	slices.SortStableFunc(edits, byRank)
	turns := map[int]int{}
	for i, edit := range edits {
		edits[i].wait = turns[edit.line]
		turns[edit.line]++
	}
	slices.SortStableFunc(edits, byRank)
	return edits
}
