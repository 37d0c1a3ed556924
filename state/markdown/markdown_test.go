package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"loopgate/state/markdown"
)

func outline(document string, options markdown.Options) string {
	var parts []string
	for _, block := range markdown.Read(document, options) {
		if block.Code != nil {
			parts = append(parts, fmt.Sprintf("%d %s%q", block.Line, block.Code.Language, block.Code.Lines))
		} else {
			parts = append(parts, fmt.Sprintf("%d %s%s(%s)", block.Line, strings.Repeat("#", block.Level), block.Marker, block.Content))
		}
	}
	return strings.Join(parts, ", ")
}

func TestRead(t *testing.T) {
	for _, test := range []struct{ name, document, want string }{
		{"headings", "# A\r\n\r\n## B ##\r\n#tag\r\n#", "1 #(A), 3 ##(B), 4 (#tag), 5 (#)"},
		{"items", "- a\n\t*\tb\n2) c\n3、d\n4）e\n• f\n- # g", "1 -(a), 2 *(b), 3 2)(c), 4 3、(d), 5 4）(e), 6 •(f), 7 -(# g)"},
		{"an item after prose", "Then:\n    2. b\nmore", "1 (Then:), 2 2.(b), 3 (more)"},
		{"a quotation", "> # A\n>\n> - b\n> ```sh\n> ls\n> ```\nc", `1 (> # A), 3 (> - b), 4 sh["> ls"], 7 (c)`},
		{"tildes", "~~~Bash x\n```\n\n~~~\na", "1 bash[\"```\" \"\"], 5 (a)"},
		{"code that leaves its item", "1. a\n      ```\nls\n  ```\n2. b", `1 1.(a), 2 ["ls"], 5 2.(b)`},
		{"nested fences", "```md\n```sh\n```\n# A\n```\nb", "1 md[\"```sh\" \"```\" \"# A\"], 6 (b)"},
		{"an open fence", "```\n# A", `1 ["# A"]`},
		{"a code span", "```a``` b\n# C", "1 (```a``` b), 2 #(C)"},
		{"HTML", "<steps>\n# A\n<!-- x\n```\n-->\nb", "1 (<steps>), 2 #(A), 6 (b)"},
	} {
		if got := outline(test.document, markdown.Options{SkipComments: true}); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
	if got, want := outline("<!--\n- a", markdown.Options{}), "1 (<!--), 2 -(a)"; got != want {
		t.Errorf("with comments: got %s, want %s", got, want)
	}
}

func TestBlocksKeepTheirLines(t *testing.T) {
	pieces := rapid.SampledFrom(append(strings.Fields("``` ~~~ md # - * 1. 2、 • > <!-- --> a \xff \x00"), " ", "    ", "\t", "\r", "\n", "\n"))
	rapid.Check(t, func(t *rapid.T) {
		document := strings.Join(rapid.SliceOf(pieces).Draw(t, "document"), "")
		lines, last := strings.Split(document, "\n"), 0
		for _, block := range markdown.Read(document, markdown.Options{SkipComments: true}) {
			if block.Line <= last || block.Text != lines[block.Line-1] {
				t.Fatalf("%+v follows line %d", block, last)
			}
			last = block.Line
		}
	})
}
