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
			pick := max(0, slices.IndexFunc(same, func(i int) bool { return have[i].isTest == it.isTest }))
			found[w] = same[pick]
			byKey[it.key] = slices.Delete(same, pick, pick+1)
		}
	}
	return found
}

// keepsTests reports whether every wanted test is there unchanged.
func keepsTests(have, want []item) bool {
	for w, h := range counterparts(have, want) {
		wanted := want[w]
		switch {
		case !wanted.holdsTests():
		case h < 0:
			return false
		case wanted.isTest:
			if !keepsItem(have[h], wanted) {
				return false
			}
		case !keepsTests(have[h].children, wanted.children):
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
	used := Set{}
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
func shadows(it item, used Set) bool {
	if !strings.HasPrefix(it.key, "use ") {
		redefinesName := used[it.name] && !it.isTestFunction
		return redefinesName || strings.HasPrefix(it.name, "#!")
	}
	for i, token := range it.tokens {
		isImportedName := it.tokens.Is(i+1, ";", ",", "}")
		if isImportedName && used[token.Text] {
			return true
		}
	}
	return false
}

func sameTokens(a, b Run) bool {
	return slices.EqualFunc(a, b, func(x, y Token) bool { return x.Text == y.Text })
}

// graft lists the edits within one module. Tests that it lacks go in at the offset end.
func graft(have, want []item, from []byte, end int) []edit {
	var edits []edit
	handled := make([]bool, len(have))
	for w, h := range counterparts(have, want) {
		wanted := want[w]
		text := string(from[wanted.Start:wanted.End])
		switch {
		case h < 0:
			if wanted.holdsTests() {
				edits = append(edits, edit{Span{end, end}, "\n" + text + "\n"})
			}
		case wanted.isTest:
			edits = append(edits, edit{have[h].Span, text})
			handled[h] = true
		case !have[h].isTest && have[h].hasBody():
			edits = append(edits, graft(have[h].children, wanted.children, from, have[h].bodyEnd())...)
			handled[h] = true
		}
	}
	for h, it := range have {
		if !handled[h] {
			for _, span := range testSpans([]item{it}) {
				edits = append(edits, edit{Span: span})
			}
		}
	}
	return edits
}

func (it item) hasBody() bool { return it.head < len(it.tokens) }

// bodyEnd is the offset of the item's closing brace, at which a new child can go.
func (it item) bodyEnd() int {
	end := it.tokens.Last().Offset
	if n := len(it.children); n > 0 {
		end = max(end, it.children[n-1].End)
	}
	return end
}
