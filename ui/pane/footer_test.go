package pane_test

import (
	"strings"
	"testing"

	"loopgate/ui/keys"
	"loopgate/ui/paint"
	"loopgate/ui/pane"
)

func TestHintsGiveWayWholeAndPinnedOnesStay(t *testing.T) {
	keyMap, err := keys.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	content := pane.FooterContent{
		Hints:  []keys.Hint{keys.Stages[0].Hint("stage"), keys.GoBack.Hint("go back")},
		Pinned: []keys.Hint{keys.Quit.Hint("quit")},
	}
	var footer pane.Footer
	for width, want := range map[int]string{
		30: "1-5 stage  b go back  q quit",
		29: "1-5 stage  q quit",
		19: "1-5 stage  q quit",
		18: "q quit",
		10: "q quit",
	} {
		if got := strings.TrimSpace(footer.Draw(keyMap, width, content)[0].String()); got != want {
			t.Errorf("at %d columns the footer is %q, want %q", width, got, want)
		}
	}
}

func TestAnEarlierMessageDoesNotExpireALaterOne(t *testing.T) {
	var footer pane.Footer
	earlier := footer.Show(paint.Plain("earlier"))
	footer.Show(paint.Plain("later"))
	footer.Expire(earlier)
	if got := strings.TrimSpace(footer.Draw(nil, 20, pane.FooterContent{})[0].String()); got != "later" {
		t.Errorf("the footer is %q", got)
	}
}
