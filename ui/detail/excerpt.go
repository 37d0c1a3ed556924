package detail

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"loopgate/themes"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
	"loopgate/ui/text"
)

// Files returns a file of the run's start by its path, or nil while it is not at hand.
type Files func(path string) []byte

const excerptContext = 3

var cited = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s:,;()]+):(\d+)`) })

// excerpt quotes the code around a place such as "order.js:12".
func (p *page) excerpt(where string) {
	match := cited().FindStringSubmatch(where)
	if match == nil {
		return
	}
	line, _ := strconv.Atoi(match[2])
	n := 0
	for code := range strings.Lines(string(p.files(match[1]))) {
		if n++; n < line-excerptContext || n > line+excerptContext {
			continue
		}
		item := scroll.Item{
			Lead: paint.Muted(fmt.Sprintf("%*d │ ", labelWidth-3, n)), Clip: true,
			Text: paint.Code(text.Head(strings.TrimRight(code, "\r\n"), 500)).Tinted(themes.Muted),
		}
		if n == line {
			item.Lead, item.Text = paint.Warn(fmt.Sprintf("%*d ┃ ", labelWidth-3, n)), item.Text.Tinted(themes.Text).Bold()
		}
		p.add(item)
	}
}
