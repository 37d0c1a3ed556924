package digest

import (
	"strings"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
	"loopgate/gate/digest/scan"
)

// stream offers the lines of one program to the parsers.
type stream struct {
	history scan.History
	parsers []runners.Parser
	holder  runners.Parser // the parser that held the last line, and so sees the next one first
}

func newStream(root string) *stream {
	s := &stream{}
	s.startParsers(root)
	return s
}

func (s *stream) startParsers(root string) {
	for _, runner := range knownRunners {
		if runner.NewParser != nil {
			s.parsers = append(s.parsers, runner.NewParser(runners.Stream{Root: root, History: &s.history}))
		}
	}
}

// parse reports whether a parser took the line.
func (s *stream) parse(l scan.Line) bool {
	first := s.holder
	s.holder = nil
	if first != nil && s.offer(first, l) {
		return true
	}
	if l.Text == "" {
		return false
	}
	for _, parser := range s.parsers {
		if parser != first && s.offer(parser, l) {
			return true
		}
	}
	return false
}

func (s *stream) offer(parser runners.Parser, l scan.Line) bool {
	use := parser.Read(l)
	if use == runners.Held {
		s.holder = parser
	}
	return use != runners.Unread
}

// end removes the parsers, and returns the tallies of those that recognised their tool.
func (s *stream) end() (tallies []*result.Tally) {
	for _, parser := range s.parsers {
		if t := parser.End(); t.Runner != "" {
			tallies = append(tallies, t)
		}
	}
	s.parsers, s.holder = nil, nil
	return tallies
}

const (
	maxStreams = 32 // further tasks share the last stream
	maxLabels  = 10_000
)

// router parts the output of pnpm -r and Turborepo, which interleave their
// tasks and label each line, as in "packages/cart test: …".
type router struct {
	root      string
	streams   []*stream // the command's own, then those of its tasks
	byLabel   map[string]*stream
	announced bool // one of those tools has said that it will run tasks
}

func newRouter(root string) router {
	return router{root: root, streams: []*stream{newStream(root)}, byLabel: map[string]*stream{}}
}

func (r *router) main() *stream { return r.streams[0] }

// route returns the stream that a line belongs to, and the line without its label.
func (r *router) route(text string) (*stream, string) {
	if len(r.byLabel) > 0 {
		label, rest, _ := strings.Cut(text, ": ")
		if s := r.byLabel[strings.TrimSuffix(label, ":")]; s != nil {
			return s, rest
		}
	}
	if !r.announced {
		r.announced = scan.StartsWith(text, "Scope: ", "• Running ")
	} else if r.startTask(text) {
		return r.main(), ""
	}
	return r.main(), text
}

// taskStart matches pnpm's "packages/cart test$ jest" and Turborepo's "cart:test: cache miss".
var taskStart = scan.Lazy(`^(?:(\S+ [\w:-]+)\$ |(\S+:[\w-]+): cache (?:miss|hit|bypass))`)

// startTask gives a task its stream, and reports whether text is the first line of one.
func (r *router) startTask(text string) bool {
	if len(r.byLabel) >= maxLabels || !scan.Contains(text, "$ ", ": cache ") {
		return false
	}
	groups := taskStart.Groups(text)
	if groups == nil {
		return false
	}
	if len(r.streams) < maxStreams {
		r.streams = append(r.streams, newStream(r.root))
	}
	r.byLabel[strings.Clone(groups[1]+groups[2])] = r.streams[len(r.streams)-1]
	return true
}
