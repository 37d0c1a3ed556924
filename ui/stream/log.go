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
	feed, reader := &Feed{Whole: true}, bufio.NewReader(file)
	for end := log.Offset + pageBytes; log.Offset < end; {
		line, err := reader.ReadString('\n')
		log.Offset += int64(len(line))
		var item state.Output
		if log.Turn && json.NewDecoder(strings.NewReader(line)).Decode(&item) == nil {
			feed.Output(item)
		} else {
			feed.raw(line)
		}
		if errors.Is(err, io.EOF) {
			return feed, nil
		} else if err != nil {
			return nil, err
		}
	}
	feed.Add(scroll.Item{Lead: paint.Accent("⋯ "), Text: paint.Accent("the log goes on"), Tail: paint.Muted("next page ▸"), Target: log})
	return feed, nil
}

// raw appends a line of a command's output, in which no mark means anything.
func (f *Feed) raw(line string) {
	first := len(f.entries)
	f.prose(line)
	for _, e := range f.entries[first:] {
		e.raw = true
	}
}
