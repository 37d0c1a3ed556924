package keys_test

import (
	"flag"
	"os"
	"strings"
	"testing"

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
	if m.Action("a", keys.Deciding) != keys.Reject || m.Action("ctrl+r", keys.Deciding) != keys.Reject || m.Key(keys.Approve) != "r" {
		t.Errorf("the keys were not swapped: %v", m[:3])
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
