package card_test

import (
	"reflect"
	"testing"

	"loopgate/state"
	"loopgate/state/card"
)

func TestRead(t *testing.T) {
	for request, want := range map[string]state.Card{
		"- [ ] one line is a goal, not a card":                                 {},
		"# Plan\n- a remark\n- [ ] open\n- [x] done\n```\n- [ ] quoted\n```\n": {Criteria: []string{"open"}},
		"Done when:\r\n1. first\r\n2) second\r\n\r\n## Notes\r\n- a remark":    {Criteria: []string{"first", "second"}},
		"【验收】\n1、可以取消\n## 禁止\n* 改接口":                                           {Criteria: []string{"可以取消"}, Prohibitions: []string{"改接口"}},
		"**Non-goals**\n- [ ] speed\n# More\n- Do not touch `vendor/`.":        {Prohibitions: []string{"speed", "Do not touch `vendor/`."}},
		"验收标准：\n    • 一\n    2. 二\n~~~\n- [ ] quoted\n~~~\n#禁止\n3）三":           {Criteria: []string{"一", "二"}, Prohibitions: []string{"三"}},
	} {
		if got := card.Read(request); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", request, got, want)
		}
	}
}
