package paint_test

import (
	"fmt"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"loopgate/themes"
	"loopgate/ui/paint"
)

// BenchmarkFrame draws a full screen of 120 by 38 cells: five stages above two panes of text.
func BenchmarkFrame(b *testing.B) {
	pair, err := themes.Load("dark", b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	painter := paint.NewPainter(pair.Dark, colorprofile.TrueColor, false)
	var rows []paint.Line
	for i := range 32 {
		rows = append(rows, paint.Dotted(paint.Good("✓ read"), paint.Plain("the total leaves out shipping over the threshold"), paint.Muted(fmt.Sprint("cart.go:", i))))
	}
	box := paint.Box{Title: paint.Strong("Stream"), Note: paint.Muted("following"), Thumb: [2]int{4, 9}}
	b.ReportAllocs()
	for b.Loop() {
		var stages [][]paint.Line
		for range 5 {
			stages = append(stages, paint.Box{Title: paint.Strong("Stage")}.Draw(rows, 24, 4))
		}
		panes := paint.Beside(box.Draw(rows, 32, 34), box.Draw(rows, 88, 34))
		painter.Render(append(paint.Beside(stages...), panes...))
	}
}
