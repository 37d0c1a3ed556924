package secret

import (
	"bytes"
	"io"
	"slices"
)

// Placeholder stands where a secret was. It needs no escaping in JSON or HTML.
const Placeholder = "[masked]"

// A secret shorter than this could be part of an ordinary word or number, so it
// is masked only where it stands alone.
const distinctiveLength = 8

// Mask replaces known secrets in text. It is safe for concurrent use, and a
// nil Mask masks nothing.
type Mask struct {
	starts  [1 << 16]bool    // the first two bytes of each spelling: most text is ruled out by one look
	byFirst [1 << 8][][]byte // spellings by their first byte
}

// New collects the secrets of an environment, given as KEY=value, and of the
// files that the configuration copies, given by name, and adds the known values.
// With none it returns nil.
func New(environ []string, files map[string][]byte, known ...string) *Mask {
	secrets := slices.Clone(known)
	for _, variable := range environ {
		secrets = append(secrets, environEntry(variable).declared()...)
	}
	for name, content := range files {
		for _, e := range entries(name, content) {
			secrets = append(secrets, e.declared()...)
			secrets = append(secrets, e.apparent()...)
		}
	}
	return (*Mask)(nil).With(secrets...)
}

// With returns a mask that hides more values, each of at least two bytes.
func (m *Mask) With(values ...string) *Mask {
	var all []string
	for _, value := range values {
		all = append(all, spellings(value)...)
	}
	if m != nil {
		for _, spelling := range slices.Concat(m.byFirst[:]...) {
			all = append(all, string(spelling))
		}
	}
	if len(all) == 0 {
		return nil
	}
	slices.Sort(all)
	wider := &Mask{}
	for _, s := range slices.Compact(all) {
		wider.starts[pair(s[0], s[1])] = true
		wider.byFirst[s[0]] = append(wider.byFirst[s[0]], []byte(s))
	}
	return wider
}

// Without returns a mask that no longer hides the given values, if they are plain words.
func (m *Mask) Without(values ...string) *Mask {
	if m == nil {
		return nil
	}
	narrower := *m
	for _, value := range values {
		if plainName().MatchString(value) && !looksGenerated(value) {
			isValue := func(spelling []byte) bool { return string(spelling) == value }
			narrower.byFirst[value[0]] = slices.DeleteFunc(slices.Clone(narrower.byFirst[value[0]]), isValue)
		}
	}
	return &narrower
}

func pair(a, b byte) uint16 { return uint16(a)<<8 | uint16(b) }

// String returns text with its secrets masked.
func (m *Mask) String(text string) string {
	if m == nil {
		return text
	}
	return string(m.Bytes([]byte(text)))
}

// Bytes returns b with its secrets masked, and leaves b as it was.
func (m *Mask) Bytes(b []byte) []byte {
	if m == nil {
		return b
	}
	out := bytes.NewBuffer(make([]byte, 0, len(b)))
	(&scanner{mask: m}).scan(out, b, true)
	return out.Bytes()
}

// Finds reports whether b holds a secret.
func (m *Mask) Finds(b []byte) bool { return !bytes.Equal(m.Bytes(b), b) }

// Writer masks what is written through it. It holds back only an ending that
// could be the start of a secret; Close writes that, and does not close w.
func (m *Mask) Writer(w io.Writer) io.WriteCloser {
	return &writer{to: w, scanner: scanner{mask: m}}
}
