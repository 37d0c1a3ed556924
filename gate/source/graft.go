package source

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// GraftTests returns onto with its inline tests made those of from. While every test of from
// stands unchanged in onto (layout and comments aside), onto is returned as it is, with any tests that it adds.
func GraftTests(file string, onto, from []byte) []byte {
	if path.Ext(file) != ".rs" {
		return onto
	}
	have, want := rustItems(onto), rustItems(from)
	if keepsTests(have, want) {
		return onto
	}
	edits := graft(have, want, from, len(onto))
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var result []byte
	at := 0
	for _, e := range edits {
		result = append(append(result, onto[at:e.Start]...), e.text...)
		at = e.End
	}
	return append(result, onto[at:]...)
}

type edit struct {
	Span
	text string
}

// counterparts gives, for each wanted item, the index of the item that stands for it, or -1.
func counterparts(have, want []item) []int {
	byKey := map[string][]int{}
	for i, it := range have {
		byKey[it.key] = append(byKey[it.key], i)
	}
	found := make([]int, len(want))
	for w, it := range want {
		found[w] = -1
		if same := byKey[it.key]; len(same) > 0 {
			// A test-only function may have a namesake under cfg(not(test)).
			pick := max(0, slices.IndexFunc(same, func(i int) bool { return have[i].test == it.test }))
			found[w] = same[pick]
			byKey[it.key] = slices.Delete(same, pick, pick+1)
		}
	}
	return found
}

func keepsTests(have, want []item) bool {
	for w, h := range counterparts(have, want) {
		switch it := want[w]; {
		case !it.test && len(testSpans(it.children)) == 0:
		case h < 0, it.test && !keepsItem(have[h], it), !it.test && !keepsTests(have[h].children, it.children):
			return false
		}
	}
	return true
}

// keepsItem allows a test module to grow, but not by anything that would change what its tests mean.
func keepsItem(have, want item) bool {
	if !strings.HasPrefix(want.key, "mod ") {
		return sameTokens(have.tokens, want.tokens)
	}
	matched := make([]bool, len(have.children))
	for w, h := range counterparts(have.children, want.children) {
		if h < 0 || !keepsItem(have.children[h], want.children[w]) {
			return false
		}
		matched[h] = true
	}
	used := map[string]bool{}
	for _, token := range want.tokens {
		used[token.Text] = token.Kind == Identifier
	}
	for h, added := range have.children {
		if !matched[h] && shadows(added, used) {
			return false
		}
	}
	return sameTokens(have.tokens[:have.head], want.tokens[:want.head])
}

// shadows reports whether an item is an inner attribute, or takes over a name that is in use.
func shadows(it item, used map[string]bool) bool {
	if !strings.HasPrefix(it.key, "use ") {
		return strings.HasPrefix(it.name, "#!") || !it.function && used[it.name]
	}
	for i, token := range it.tokens[1:] {
		if slices.Contains([]string{";", ",", "}"}, token.Text) && used[it.tokens[i].Text] {
			return true
		}
	}
	return false
}

func sameTokens(a, b []Token) bool {
	return slices.EqualFunc(a, b, func(x, y Token) bool { return x.Text == y.Text })
}

// graft lists the edits within one module. Tests that it lacks go in at the offset end.
func graft(have, want []item, from []byte, end int) []edit {
	var edits []edit
	settled := make([]bool, len(have))
	for w, h := range counterparts(have, want) {
		it := want[w]
		text := string(from[it.Start:it.End])
		switch {
		case h >= 0 && it.test:
			edits, settled[h] = append(edits, edit{have[h].Span, text}), true
		case h >= 0 && !have[h].test && have[h].head < len(have[h].tokens):
			closer := have[h].tokens[len(have[h].tokens)-1].Offset
			if n := len(have[h].children); n > 0 {
				closer = max(closer, have[h].children[n-1].End)
			}
			edits, settled[h] = append(edits, graft(have[h].children, it.children, from, closer)...), true
		case h < 0 && (it.test || len(testSpans(it.children)) > 0):
			edits = append(edits, edit{Span{end, end}, "\n" + text + "\n"})
		}
	}
	for h, it := range have {
		if !settled[h] {
			for _, span := range testSpans([]item{it}) {
				edits = append(edits, edit{Span: span})
			}
		}
	}
	return edits
}
