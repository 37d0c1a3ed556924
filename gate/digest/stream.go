package digest

import "strings"

// stream offers the lines of one program to the parsers.
type stream struct {
	recent  recent
	parsers []parser
	holder  parser
}

func newStream(root string) *stream {
	s := &stream{}
	s.parsers = parsers(root, &s.recent)
	return s
}

// parse reports whether a parser took the line.
func (s *stream) parse(l line) bool {
	first := s.holder
	s.holder = nil
	if first != nil && s.try(first, l) {
		return true
	}
	if l.text == "" {
		return false
	}
	for _, p := range s.parsers {
		if p != first && s.try(p, l) {
			return true
		}
	}
	return false
}

func (s *stream) try(p parser, l line) bool {
	result := p.read(l)
	if result == held {
		s.holder = p
	}
	return result != unread
}

// maxStreams is how many packages of a workspace are read apart. More share one stream.
const maxStreams = 32

var taskStart = lazy(`^(?:(\S+ [\w:-]+)\$ |(\S+:[\w-]+): cache (?:miss|hit|bypass))`)

// route parts the output of pnpm -r and Turborepo, which interleave their
// tasks and label each line, as in "packages/cart test: …".
func (r *Reader) route(text string) (*stream, string) {
	if len(r.labelled) > 0 {
		label, rest, _ := strings.Cut(text, ": ")
		if s := r.labelled[strings.TrimSuffix(label, ":")]; s != nil {
			return s, rest
		}
	}
	if r.tasks && len(r.labelled) < maxFailures && containsAny(text, "$ ", ": cache ") {
		if m := taskStart.find(text); m != nil {
			if len(r.streams) < maxStreams {
				r.streams = append(r.streams, newStream(r.root))
			}
			r.labelled[strings.Clone(m[1]+m[2])] = r.streams[len(r.streams)-1]
			return r.streams[0], ""
		}
	}
	r.tasks = r.tasks || startsWith(text, "Scope: ", "• Running ")
	return r.streams[0], text
}
