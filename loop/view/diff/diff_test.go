package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"loopgate/loop/view/diff"
	"loopgate/state"
)

func TestChangedWords(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"total += item.price", "total += item.price * item.qty", "[] [ * item.qty]"},
		{"if count < limit {", "if count <= limit {", "[] [=]"},
		{"// 价格不含税", "// 价格已含税", "[不] [已]"},
		{"return total(price)", "return total(prices, n)", "[price] [prices, n]"},
		{"        return nil", "        for _, x := range y {", "[] []"},
		{"\t\t\t\t\t\t\t\treturn nil", "\t\t\t\t\t\t\t\tpanic(err)", "[] []"},
	} {
		lines := [2]string{c.old, c.now}
		var got [2][]string
		for side, spans := range diff.ChangedWords(lines) {
			for _, span := range spans {
				got[side] = append(got[side], lines[side][span.From:span.To])
			}
		}
		if fmt.Sprint(got[0], got[1]) != c.want {
			t.Errorf("%q to %q: got %q, want %s", c.old, c.now, got, c.want)
		}
	}
}

func TestEveryChangedLineIsLaidOutOnceAndInOrder(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"if a {", "if a && b {", "return total", "return total + 1", "x", ""}), 1, 50)
	rapid.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "old"), lines.Draw(t, "new")
		file := diff.NewFile(state.FileChange{
			Before: []byte(strings.Join(before, "\n") + "\n"), After: []byte(strings.Join(after, "\n") + "\n"),
			Hunks: []state.Hunk{{OldStart: 1, OldLines: len(before), NewStart: 1, NewLines: len(after)}},
		})
		for _, layout := range []*diff.Layout{file.Unified(), file.SideBySide()} {
			var seen [2]int
			for _, row := range layout.Rows {
				for side, line := range row.Lines {
					if line == seen[side]+1 {
						seen[side]++
					} else if line != 0 {
						t.Fatalf("line %d follows %d on side %d", line, seen[side], side)
					}
				}
			}
			if seen != [2]int{len(before), len(after)} {
				t.Fatalf("laid out %v lines", seen)
			}
		}
	})
}

func TestRowsThatAreNotShownFoldIntoGaps(t *testing.T) {
	layout := diff.NewFile(state.FileChange{
		Before: []byte("a\nb\nc\nd\ne\n"), After: []byte("a\nb\nc\nd\nE\n"),
		Hunks: []state.Hunk{{OldStart: 5, OldLines: 1, NewStart: 5, NewLines: 1}},
	}).Unified()
	if first, again := layout.Show(1, 0), layout.Show(2, 1); first != 1 || again != 2 {
		t.Errorf("showed %d and then %d rows", first, again)
	}
	for minGap, want := range map[int]string{1: "gap of 1/0, 2, 3, 4, gap of 2/2", 2: "1, 2, 3, 4, gap of 2/2"} {
		var got []string
		for _, row := range layout.Folded(minGap) {
			if row.Skipped > 0 {
				got = append(got, fmt.Sprintf("gap of %d/%d", row.Skipped, row.SkippedChanges))
			} else {
				got = append(got, fmt.Sprint(row.Lines[diff.New]))
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("with gaps of %d or more: got %q, want %s", minGap, got, want)
		}
	}
}
