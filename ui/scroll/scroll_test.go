package scroll_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

func numbered(n int) *scroll.List {
	list := &scroll.List{}
	for i := range n {
		list.Items = append(list.Items, scroll.Item{Text: paint.Plain(fmt.Sprintf("line %d", i))})
	}
	return list
}

func window(v *scroll.View, height int) string {
	var rows []string
	for _, row := range v.Rows(20, height, true) {
		rows = append(rows, strings.TrimSpace(row.String()))
	}
	return strings.Join(rows, "|")
}

func TestFollowingStopsOnScrollingUpAndResumesAtTheEnd(t *testing.T) {
	list := numbered(10)
	v := &scroll.View{Source: list, Follows: true, Following: true}
	for _, step := range []struct {
		action keys.Action
		items  int
		want   string
	}{
		{"", 10, "line 7|line 8|line 9"},
		{"", 11, "line 8|line 9|line 10"},
		{keys.Up, 20, "line 8|▌line 9|line 10"},
		{keys.Bottom, 21, "line 18|line 19|line 20"},
	} {
		v.Move(step.action)
		list.Items = numbered(step.items).Items
		if got := window(v, 3); got != step.want {
			t.Fatalf("after %q: got %q, want %q", step.action, got, step.want)
		}
	}
}

func TestSearchWrapsAndUnfolds(t *testing.T) {
	list := numbered(30)
	list.Items[20].Body = []scroll.Item{{Text: paint.Plain("a Needle")}}
	list.Items[5].Text = paint.Plain("needle")
	v := &scroll.View{Source: list}
	window(v, 5)
	v.Find("needle")
	visited := []int{v.Cursor()}
	for _, by := range []int{1, 1, -1} {
		v.Next(by)
		visited = append(visited, v.Cursor())
	}
	if got := window(v, 5); fmt.Sprint(visited) != "[5 20 5 20]" || !strings.Contains(got, "a Needle") {
		t.Errorf("visited %v, showing %q", visited, got)
	}
}

func TestTheWindowIsFullAndHoldsTheCursor(t *testing.T) {
	moves := []keys.Action{keys.Down, keys.Up, keys.HalfDown, keys.HalfUp, keys.PageDown, keys.PageUp, keys.Top, keys.Bottom}
	rapid.Check(t, func(t *rapid.T) {
		list, total := &scroll.List{}, 0
		for _, rows := range rapid.SliceOfN(rapid.IntRange(1, 15), 1, 20).Draw(t, "items") {
			list.Items = append(list.Items, scroll.Item{Text: paint.Plain("x" + strings.Repeat("\nx", rows-1))})
			total += rows
		}
		v := &scroll.View{Source: list, Pointing: true}
		for _, move := range rapid.SliceOf(rapid.SampledFrom(moves)).Draw(t, "moves") {
			v.Move(move)
			height := rapid.IntRange(1, 12).Draw(t, "height")
			if got := window(v, height); strings.Count(got, "x") != min(height, total) || !strings.Contains(got, "▌") {
				t.Fatalf("after %s at height %d: %q", move, height, got)
			}
		}
	})
}
