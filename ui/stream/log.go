package stream

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"loopgate/state"
	"loopgate/ui/detail"
	"loopgate/ui/paint"
	"loopgate/ui/scroll"
)

// pageBytes is how much of a log is read at a time.
const pageBytes = 4 << 20

// Read returns a page of a log in the run's folder. Its last line opens the next page, if there is one.
func Read(dir string, log detail.Log) (*Feed, error) {
	file, err := os.Open(filepath.Join(dir, log.Path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := file.Seek(log.Offset, io.SeekStart); err != nil {
		return nil, err
	}
	feed := &Feed{Whole: true}
	reader := bufio.NewReader(file)
	end := log.Offset + pageBytes
	for log.Offset < end {
		line, err := reader.ReadString('\n')
		log.Offset += int64(len(line))
		if log.Turn {
			feed.addTurnLine(line)
		} else {
			feed.addRaw(line)
		}
		if errors.Is(err, io.EOF) {
			return feed, nil
		}
		if err != nil {
			return nil, err
		}
	}
	feed.Add(scroll.Item{Lead: paint.Accent("⋯ "), Text: paint.Accent("the log goes on"), Tail: paint.Muted("next page ▸"), Target: log})
	return feed, nil
}

// addTurnLine appends a line of a turn's log. One that a crash cut short is shown as it is.
func (f *Feed) addTurnLine(line string) {
	var item state.Output
	if err := json.NewDecoder(strings.NewReader(line)).Decode(&item); err != nil {
		f.addRaw(line)
		return
	}
	f.Output(item)
}

// addRaw appends a line of a command's output, which is not read as Markdown.
func (f *Feed) addRaw(line string) {
	first := len(f.entries)
	f.addProse(line)
	for _, e := range f.entries[first:] {
		e.raw = true
	}
}
