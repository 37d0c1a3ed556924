package detail

import (
	"fmt"
	"strconv"
	"strings"

	"loopgate/loop/view"
	"loopgate/state"
	"loopgate/state/lazy"
	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Files returns a file of the run's start by its path, or nil while it is not at hand.
type Files func(path string) []byte

func (p *page) model(files Files) {
	p.skipped(state.StageModel)
	if visit := view.ModelVisit(p.run); visit != nil {
		contradictions := visit.Reply().Model.Contradictions
		if len(contradictions) == 0 {
			p.bullet(Sign(view.Good), paint.Plain("The request and the code agree."))
		}
		for _, contradiction := range contradictions {
			p.section(paint.Accent("Contradiction").Bold(), paint.Muted(contradiction.Where))
			p.field("Request", paint.Plain(contradiction.Claim))
			p.field("Code", paint.Plain(contradiction.Code))
			p.excerpt(contradiction.Where, files)
		}
	}
	p.endSection()
	p.decided("Decided", everySlice, state.AskContradiction)
	p.turns(state.StageModel, everySlice)
}

const (
	// excerptContext is how many lines are quoted on each side of the cited one.
	excerptContext = 3
	// excerptLineBytes bounds the cost of a minified line.
	excerptLineBytes = 500
)

var fileAndLine = lazy.Regexp(`([^\s:,;()]+):(\d+)`)

// excerpt quotes the code around a place such as "order.js:12".
func (p *page) excerpt(where string, files Files) {
	match := fileAndLine().FindStringSubmatch(where)
	if match == nil {
		return
	}
	cited, _ := strconv.Atoi(match[2])
	n := 0
	for code := range strings.Lines(string(files(match[1]))) {
		n++
		if n >= cited-excerptContext && n <= cited+excerptContext {
			p.add(codeItem(n, strings.TrimRight(code, "\r\n"), n == cited))
		}
	}
}

func codeItem(n int, code string, cited bool) scroll.Item {
	number := fmt.Sprintf("%*d", labelWidth-3, n)
	line := paint.Code(text.Head(code, excerptLineBytes))
	if cited {
		return scroll.Item{Lead: paint.Warn(number + " ┃ "), Text: line.Tinted(themes.Text).Bold(), Clip: true}
	}
	return scroll.Item{Lead: paint.Muted(number + " │ "), Text: line.Tinted(themes.Muted), Clip: true}
}
