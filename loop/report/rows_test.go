package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"loopgate/state"
)

// anyChange draws a change whose lines are all different.
func anyChange(t *rapid.T) (change state.FileChange, before, after []string) {
	for i, step := range rapid.SliceOfN(rapid.SampledFrom([]byte("    +-")), 0, 60).Draw(t, "steps") {
		if step != ' ' {
			last := len(change.Hunks) - 1
			if last < 0 || change.Hunks[last].NewStart+change.Hunks[last].NewLines <= len(after) {
				change.Hunks = append(change.Hunks, state.Hunk{OldStart: len(before) + 1, NewStart: len(after) + 1})
			}
		}
		line := fmt.Sprintf("line %d\n", i)
		switch step {
		case '+':
			after = append(after, line)
			change.Hunks[len(change.Hunks)-1].NewLines++
		case '-':
			before = append(before, line)
			change.Hunks[len(change.Hunks)-1].OldLines++
		default:
			before, after = append(before, line), append(after, line)
		}
	}
	change.Before, change.After = []byte(strings.Join(before, "")), []byte(strings.Join(after, ""))
	return change, before, after
}

func TestRowsAccountForEveryChangeAndNote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		change, before, after := anyChange(t)
		noted := &note{Place: state.Place{Line: rapid.IntRange(-1, 62).Draw(t, "line")}}
		rows, placed := rowsOf(change, []*note{noted}, rapid.IntRange(0, 80).Draw(t, "room"), visible)
		changed := 0
		for _, r := range rows {
			wrongOld := r.Old > 0 && before[r.Old-1] != r.Text+"\n"
			wrongNew := r.New > 0 && after[r.New-1] != r.Text+"\n"
			wrongNote := r.Notes != nil && r.New != noted.Line
			if wrongOld || wrongNew || wrongNote {
				t.Fatalf("the row %+v is misplaced", r)
			}
			changed += r.Changed
			placed = append(placed, r.Notes...)
			if r.Sign != "" {
				changed++
			}
		}
		if added, removed := change.Counts(); changed != added+removed || len(placed) != 1 {
			t.Fatalf("%d changed lines of %d, and the note %d times", changed, added+removed, len(placed))
		}
	})
}

func TestANoteFollowsItsLineThroughLaterChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		change, before, after := anyChange(t)
		change.OldPath, change.Path = "old", "new"
		for i, line := range before {
			got := placeAfter(state.Place{File: "old", Line: i + 1}, []state.FileChange{change})
			if want := (state.Place{File: "new", Line: slices.Index(after, line) + 1}); got != want {
				t.Fatalf("line %d went to %v, want %v", i+1, got, want)
			}
		}
	})
}

func TestChangedWordsAreMarkedInLinesThatAreAlike(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"return total(price)", "return total(prices, n)", "return total([prices, n])"},
		{"say(\"日本\") // greets", "say(\"日曜\") // greets", "say(\"日[曜]\") // greets"},
		{"first := price(item) + 1", "second := price(item) + 2", "[second] := price(item) + [2]"},
		{"return nil", "panic(err)", ""},
	} {
		hunks := []state.Hunk{{OldStart: 1, OldLines: 1, NewStart: 1, NewLines: 1}}
		rows, _ := rowsOf(state.FileChange{Before: []byte(c.before), After: []byte(c.after), Hunks: hunks}, nil, 10, visible)
		var got strings.Builder
		for _, p := range rows[1].Pieces() {
			if p.Changed {
				p.Text = "[" + p.Text + "]"
			}
			got.WriteString(p.Text)
		}
		if got.String() != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got.String(), c.want)
		}
	}
}
