package state_test

import (
	"reflect"
	"testing"

	"loopgate/state"
)

func TestReadCard(t *testing.T) {
	for request, want := range map[string]state.Card{
		"- [ ] one line is a goal, not a card":                                 {},
		"# Plan\n- a remark\n- [ ] open\n- [x] done\n```\n- [ ] quoted\n```\n": {Criteria: []string{"open"}},
		"Done when:\r\n1. first\r\n2) second\r\n\r\n## Notes\r\n- a remark":    {Criteria: []string{"first", "second"}},
		"【验收】\n1、可以取消\n## 禁止\n* 改接口":                                           {Criteria: []string{"可以取消"}, Prohibitions: []string{"改接口"}},
		"**Non-goals**\n- [ ] speed\n# More\n- Do not touch `vendor/`.":        {Prohibitions: []string{"speed", "Do not touch `vendor/`."}},
	} {
		if got := state.ReadCard(request); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", request, got, want)
		}
	}
}

func TestOnlyABareProhibitionProtectsItsPath(t *testing.T) {
	card := state.Card{Prohibitions: []string{"don't edit `db/**`", "禁止修改`旧代码`。", "do not change the signature of `total` in `cart.js`", "do not change `cart.js` much"}}
	if got, want := card.Untouchable(), []string{"db/**", "旧代码"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
