package remote

import (
	"strconv"
	"testing"

	"loopgate/state"
)

func TestALateWatcherGetsTheEndOfTheRunningTurn(t *testing.T) {
	a := subscribers{queues: map[chan message]bool{}}
	const said = 3 * recentOutputs
	for n := range said {
		a.publish(message{Turn: 1, Output: &state.Output{Text: strconv.Itoa(n)}})
	}
	queue := a.subscribe()
	if len(queue) != 1+recentOutputs || (<-queue).Output != nil {
		t.Fatalf("want the journal's count and then %d outputs", recentOutputs)
	}
	for n := said - recentOutputs; n < said; n++ {
		if got := (<-queue).Output.Text; got != strconv.Itoa(n) {
			t.Fatalf("output %q, want %d", got, n)
		}
	}
	a.endTurn(1)
	if left := len(a.subscribe()) - 1; left != 0 {
		t.Errorf("%d outputs of a turn that has ended", left)
	}
}
