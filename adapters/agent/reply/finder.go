package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"

	"loopgate/state"

	"github.com/tidwall/gjson"
)

const (
	// maxObject is the size up to which an object is sure to be found.
	maxObject = 4 << 20
	// maxQuickLine bounds the depth to which gjson's validator recurses.
	maxQuickLine = 64 << 10
	jsonSpace    = " \t\r\n"
)

// Finder finds the last top-level JSON object in a stream of prose, in bounded memory.
type Finder struct {
	// unread begins with the byte before the text that is still to be scanned.
	unread []byte
	last   []byte
}

// LastObject returns the last top-level JSON object in the text, or "".
func LastObject(text string) string {
	var finder Finder
	_, _ = finder.Write([]byte(text))
	return finder.Last()
}

func (f *Finder) Write(data []byte) (int, error) {
	if f.unread == nil {
		f.unread = []byte{'\n'}
	}
	f.unread = append(f.unread, data...)
	if len(f.unread) > 2*maxObject {
		scanned := f.scan(len(f.unread) - maxObject)
		f.unread = f.unread[:copy(f.unread, f.unread[scanned-1:])]
	}
	return len(data), nil
}

// Last returns the last object, or "", once all the text has been written.
func (f *Finder) Last() string {
	f.scan(len(f.unread))
	return string(f.last)
}

// EndsInReply reports whether the text so far ends with an object that is surely the stage's reply. More text may be written afterwards.
func (f *Finder) EndsInReply(stage state.Stage) bool {
	copied := Finder{unread: f.unread} // Last writes to the buffer of the last object, which must stay as it is
	object := copied.Last()
	if object == "" || !bytes.HasSuffix(bytes.TrimRight(f.unread, jsonSpace+"`"), []byte(object)) {
		return false
	}
	reply, unreadable := Read(stage, object)
	// Any object reads as a maker's reply, so one with none of its fields does not count.
	isEmpty := reflect.DeepEqual(reply.Implement, &state.ImplementReply{})
	return unreadable == "" && !isEmpty
}

// scan reads the objects that begin before limit, and returns where it stopped.
func (f *Finder) scan(limit int) int {
	at := 1
	for at < limit {
		skip := bytes.IndexByte(f.unread[at:limit], '{')
		if skip < 0 {
			return limit
		}
		at += skip
		at += f.read(f.unread[at:], f.unread[at-1] == '\n')
	}
	return at
}

// read considers text that begins with a brace, and returns how much of it to pass over.
func (f *Finder) read(text []byte, beginsLine bool) int {
	inside := bytes.TrimLeft(text[1:], jsonSpace)
	// A "{}" in the middle of a line is more likely quoted code, so it does not replace an object found before.
	mayBeEmpty := beginsLine || len(f.last) == 0
	empty := mayBeEmpty && bytes.HasPrefix(inside, []byte("}"))
	if !empty && !bytes.HasPrefix(inside, []byte(`"`)) {
		return 1
	}
	length, valid := measure(text, beginsLine)
	if valid {
		f.last = append(f.last[:0], text[:length]...)
		return length
	}
	if f.replacesLast(inside) {
		f.last = f.last[:0]
	}
	return resumeAt(text[:length])
}

// replacesLast reports whether a broken object's first key is one of the last object's.
// The last was then a draft or an example, and must not pass for the reply.
func (f *Finder) replacesLast(inside []byte) bool {
	key, _, _ := bytes.Cut(inside[1:min(len(inside), 64)], []byte(`"`))
	return len(f.last) > 0 && gjson.GetBytes(f.last, gjson.Escape(string(key))).Exists()
}

// measure returns the length of the object that text begins with, or how far it gets before it breaks.
func measure(text []byte, beginsLine bool) (length int, valid bool) {
	if beginsLine {
		// Programs that log JSON print a great many objects, one a line.
		line, _, whole := bytes.Cut(text[:min(len(text), maxQuickLine)], []byte("\n"))
		if whole && gjson.ValidBytes(line) {
			return len(bytes.TrimRight(line, jsonSpace)), true
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&struct{}{})
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return max(1, int(syntax.Offset)-1), false
	}
	if err != nil {
		return len(text), false
	}
	return int(decoder.InputOffset()), true
}

// resumeAt returns where to look next, given text that was JSON until it broke off.
// The objects nested in it are not top-level, but a stray `{"` may have swallowed the start of one that is.
func resumeAt(broken []byte) int {
	if i := bytes.LastIndex(broken, []byte("\n{")); i >= 0 {
		return i + 1
	}
	beforeKey := bytes.TrimRight(bytes.TrimSuffix(broken, []byte(`"`)), jsonSpace)
	if len(beforeKey) > 1 && beforeKey[len(beforeKey)-1] == '{' {
		return len(beforeKey) - 1
	}
	return len(broken)
}
