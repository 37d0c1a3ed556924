// Package strength damages a change on purpose, so that a gate can show what it notices.
package strength

import (
	"cmp"
	"slices"

	"loopgate/state"
)

// Mutant is a changed file with one fault put in.
type Mutant struct {
	File string
	// Line to EndLine are the changed lines that the mutant puts to the test.
	Line, EndLine int
	// Change says what was done, such as "`<` became `<=`".
	Change string
	// Content is the whole file.
	Content []byte
}

// Undone is the Change of a mutant that takes a hunk back. In a refactoring such a mutant rightly survives.
const Undone = "hunk undone"

// More mutants than these caps allow could never be run in the time that they get.
const (
	maxMutants = 200
	maxBytes   = 64 << 20
)

// Mutants returns the mutants of a change, the same each time. Every changed
// function has its most telling one in the list before any has a second.
func Mutants(changes []state.FileChange) []Mutant {
	if mutants := mutantsOf(changes); len(mutants) > 0 {
		return mutants
	}
	// Moving a file changes none of its lines, yet its code is all that there is to test.
	var moved []state.FileChange
	for _, change := range changes {
		if change.Status == state.Renamed {
			change.Before = nil
			change.Hunks = []state.Hunk{{OldStart: 1, NewStart: 1, NewLines: len(lineStarts(change.After)) - 1}}
			moved = append(moved, change)
		}
	}
	return mutantsOf(moved)
}

// queued is an edit and its place in the list: its turn in its function, and its function's in its file.
type queued struct {
	edit
	file           *file
	turn, function int
}

func mutantsOf(changes []state.FileChange) []Mutant {
	var queue []queued
	for _, change := range changes {
		file := readFile(change)
		if file == nil {
			continue
		}
		for function, edits := range file.plan() {
			for turn, edit := range edits[:min(len(edits), maxMutants)] {
				queue = append(queue, queued{edit, file, turn, function})
			}
		}
	}
	slices.SortStableFunc(queue, func(a, b queued) int {
		return cmp.Or(a.turn-b.turn, a.function-b.function, int(a.rank-b.rank), cmp.Compare(a.file.Path, b.file.Path))
	})
	var mutants []Mutant
	spent := 0
	for _, next := range queue {
		if len(mutants) == maxMutants || spent > maxBytes {
			break
		}
		content := next.apply(next.file.After)
		spent += len(content)
		if next.change == Undone {
			content = next.file.compilable(content)
		}
		if content != nil {
			mutants = append(mutants, Mutant{next.file.Path, next.line, next.endLine, next.change, content})
		}
	}
	return mutants
}
