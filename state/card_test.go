package state_test

import (
	"reflect"
	"testing"

	"loopgate/state"
)

func TestOnlyABareProhibitionProtectsItsPath(t *testing.T) {
	card := state.Card{Prohibitions: []string{"don't edit `db/**`", "禁止修改`旧代码`。", "do not change the signature of `total` in `cart.js`", "do not change `cart.js` much"}}
	if got, want := card.Untouchable(), []string{"db/**", "旧代码"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
