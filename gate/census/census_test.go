package census_test

import (
	"slices"
	"testing"

	"loopgate/gate/census"
	"loopgate/state"
)

func TestSelectMatchesNamesAsPeopleWriteThem(t *testing.T) {
	names := []string{
		"shop > TestCart", "shop > TestCart > two_items", "shop > TestCartTotal",
		"tests/test_cart.py > TestSum > test_two[3-6]", "tests/test_cart.py > test_two_more",
		"cart.test.js > total > counts quantities", "cart.test.js > total > counts quantities of 0", "tests > 数量 加倍",
		"shop > src/lib.rs > total_of",
	}
	for name, want := range map[string][]string{
		"TestCart":                              names[:2],
		"TestCart/two items":                    names[1:2],
		"test_two":                              names[3:4],
		"tests/test_cart.py::TestSum::test_two": names[3:4],
		"test_two[3-6]":                         names[3:4],
		"test_cart.py::test_two_more":           names[4:5],
		"counts quantities":                     names[5:6],
		"total counts quantities":               names[5:6],
		"total › counts quantities":             names[5:6],
		"total":                                 names[5:7],
		"数量 加倍":                                 names[7:8],
		"src/lib.rs - total_of (line 3)":        names[8:],
		"Cart":                                  nil,
		"counts":                                nil,
		" ":                                     nil,
	} {
		if got := census.Select(name, names); !slices.Equal(got, want) {
			t.Errorf("Select(%q) = %q, want %q", name, got, want)
		}
	}
}

func failing(names ...string) state.Digest {
	digest := state.Digest{Outcome: state.Failed, Runner: "runner"}
	for _, name := range names {
		digest.Failures = append(digest.Failures, state.Failure{Name: name, Test: true})
		digest.Fingerprint += name
	}
	return digest
}

func TestACaseThatIsPartlySkippedDidNotRun(t *testing.T) {
	digest := failing("a > two")
	digest.Passed, digest.Skipped = []string{"a > one", "b > one", "c"}, []string{"b > two"}
	var got []state.Outcome
	for _, result := range census.Cases([]state.Case{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}, digest) {
		got = append(got, result.Outcome)
	}
	if want := []state.Outcome{state.Failed, state.Empty, state.Passed, state.Empty}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnOldFailureHidesNoNewOne(t *testing.T) {
	broken := failing("a")
	broken.Outcome, broken.Fingerprint = state.Broken, "other"
	for _, c := range []struct {
		now, before state.Digest
		want        []string
	}{
		{failing("a"), failing("a", "b"), nil},
		{failing("a", "b"), failing("a"), []string{"b"}},
		{failing("a", "a"), failing("a"), []string{"a"}},
		{broken, failing("a"), []string{census.Unnamed}},
		{failing(), state.Digest{Outcome: state.Passed}, []string{census.Unnamed}},
		{failing(), failing("a"), []string{census.Unnamed}},
	} {
		if got := census.Fresh(c.now, c.before); !slices.Equal(got, c.want) {
			t.Errorf("Fresh(%v, %v) = %q, want %q", c.now, c.before, got, c.want)
		}
	}
}

func TestOnlyAScriptsCountsMayChange(t *testing.T) {
	before := state.Digest{Passed: []string{"3 files", "case 1", "case 2"}}
	now := state.Digest{Passed: []string{"4 files", "case 1"}}
	if got := census.Vanished(before, now); !slices.Equal(got, []string{"case 2"}) {
		t.Errorf("from a script, vanished %q", got)
	}
	before.Runner = "runner"
	if got := census.Vanished(before, now); !slices.Equal(got, []string{"3 files", "case 2"}) {
		t.Errorf("from a known runner, vanished %q", got)
	}
}
