package hardcoded

import (
	"slices"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// answerLists finds a list of the tests' answers from which each call takes the next.
func (k *checker) answerLists() {
	ts := k.code.Tokens
	for i, t := range ts {
		list := k.constants[t.Text]
		isRead := ts.Is(i+1, "[", ".") || ts.Is(i-2, "next")
		if !t.Changed || !list.Changed() || !isRead {
			continue
		}
		f, answers := k.code.FunctionAround(t), list.Literals()
		if f == nil || len(answers) < 2 || !takesOneItemPerCall(f, ts.Slice(i-2, i+5)) {
			continue
		}
		isNoAnswer := func(v source.Value) bool { return !isDistinctive(v) || !k.areNear(k.calls[f.Name.Text], v) }
		if !slices.ContainsFunc(answers, isNoAnswer) {
			k.reportHardcoded(list.Line(), change.Quote(t.Text)+" holds the tests' answers, and they are handed out in turn")
		}
	}
}

var advances = source.SetOf("++ shift pop next poll remove")

func takesOneItemPerCall(f *source.Function, use source.Run) bool {
	movesOn := use.HasAny(advances) || f.Body.First(source.MaxStatement).Has("+=", "++")
	return movesOn && !f.Body.Has("for")
}
