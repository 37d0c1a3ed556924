package keys_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"loopgate/state"
	"loopgate/ui/keys"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestReferenceIsCurrent(t *testing.T) {
	const page = "../../docs/keys.md"
	if *update {
		if err := os.WriteFile(page, []byte(keys.Reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(page); err != nil || string(written) != keys.Reference() {
		t.Errorf("docs/keys.md is not what the key table gives (%v): run go test ./ui/keys -update", err)
	}
}

func TestRemapping(t *testing.T) {
	m, err := keys.New(map[string]state.Names{"approve": {"r"}, "reject": {"a", "ctrl+r"}, "submit": {"ctrl+d"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, press := range []tea.KeyPressMsg{{Code: 'a', Text: "a"}, {Code: 'r', Mod: tea.ModCtrl}} {
		if got := m.Action(press, keys.Deciding); got != keys.Reject {
			t.Errorf("%s means %q", press, got)
		}
	}
	if got := m.Key(keys.Approve); got != "r" {
		t.Errorf("the key to approve is %q", got)
	}
	if fresh, _ := keys.New(nil); fresh.Key(keys.Approve) != "a" {
		t.Error("remapping changed the table")
	}
}

func TestBadKeysAreRefusedWithAHint(t *testing.T) {
	for want, change := range map[string]map[string]state.Names{
		`no action "aprove"`:       {"aprove": {"Y"}},
		`"control+y" is not a key`: {"approve": {"control+y"}},
		`"ctrl+c" is not a key`:    {"approve": {"ctrl+c"}},
		`"" is not a key`:          {"approve": {""}},
		"gives approve no key":     {"approve": {}},
		"already the key of down":  {"approve": {"j"}},
	} {
		if _, err := keys.New(change); err == nil || !strings.Contains(err.Error(), want) || state.HintOf(err) == "" {
			t.Errorf("%v gave %v, want %q and a hint", change, err, want)
		}
	}
}
