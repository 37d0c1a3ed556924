package stream_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/stream"
)

func shown(feed *stream.Feed) string {
	var rows []string
	for i := range feed.Len() {
		for _, row := range feed.Rows(i, 60) {
			rows = append(rows, strings.Join(strings.Fields(row.String()), " "))
		}
	}
	return strings.Join(rows, "|")
}

func TestPiecesJoinAndCallsUnfold(t *testing.T) {
	feed := &stream.Feed{}
	for _, item := range []state.Output{
		{Kind: state.OutputText, Text: "The **cause** is \x1b[3"},
		{Kind: state.OutputText, Text: "1m`qty`.\n\n\n\nNext"},
		{Kind: state.OutputTool, Tool: "run", Text: "go test", ID: "a"},
		{Kind: state.OutputTool, Tool: "read", Text: "cart.go", ID: "b"},
		{Kind: state.OutputResult, Text: "FAIL\ngot 3", ID: "a", Failed: true},
	} {
		feed.Output(item)
	}
	if got, want := shown(feed), "The cause is qty.||Next|▸ run go test ✗|▸ read cart.go"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if feed.Toggle(3); !strings.Contains(shown(feed), "▾ run go test ✗|│ FAIL|│ got 3") {
		t.Errorf("unfolded: %q", shown(feed))
	}
}

func TestTheBufferIsBounded(t *testing.T) {
	feed := &stream.Feed{}
	feed.Output(state.Output{Kind: state.OutputText, Text: strings.Repeat("中", 8<<20) + "\nlast\n"})
	feed.Trim()
	if n := feed.Len(); n > stream.Kept+1 || feed.Text(n-1) != "last" || !strings.Contains(feed.Text(0), "on disk") || strings.Trim(feed.Text(1), "中") != "" {
		t.Errorf("%d entries, from %q to %q", n, feed.Text(0), feed.Text(n-1))
	}
}

func TestEveryLineOfALogIsReachable(t *testing.T) {
	const lines = 9000
	var log strings.Builder
	for n := range lines {
		fmt.Fprintf(&log, `{"kind":"text","text":"line %d %s\n"}`+"\n", n, strings.Repeat("x", 1000))
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "turn.log"), []byte(log.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	seen, pages := 0, 0
	for page, more := (detail.Log{Path: "turn.log", Turn: true}), true; more; pages++ {
		feed, err := stream.Read(dir, page)
		if err != nil {
			t.Fatal(err)
		}
		for i := range feed.Len() {
			if strings.HasPrefix(feed.Text(i), fmt.Sprintf("line %d ", seen)) {
				seen++
			}
		}
		page, more = feed.Target(feed.Len() - 1).(detail.Log)
	}
	if seen != lines || pages != 3 {
		t.Errorf("saw %d lines on %d pages", seen, pages)
	}
}

func TestAReplyOfManyLinesIsOneEntry(t *testing.T) {
	for text, want := range map[string]int{
		"{\n  \"goal\": \"g\",\n  \"slices\": [\n    {}\n  ]\n}\nDone.\n": 2,
		"{\"a\":1}\n{\"b\":2}\n":                     2,
		"{\"never closed\nplain words\n\"quoted\"\n": 3,
	} {
		feed := &stream.Feed{}
		feed.Output(state.Output{Kind: state.OutputText, Text: text})
		if feed.Len() != want {
			t.Errorf("%q makes %d entries, want %d", text, feed.Len(), want)
		}
	}
}
