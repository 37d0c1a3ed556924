package diff

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// blanks are the characters that indent a line and set its words apart.
const blanks = " \t"

// Span is a stretch of a line, in bytes.
type Span struct{ From, To int }

// ChangedWords compares a line with its partner, and returns the stretches that differ on each side.
// Lines that are too long or too unlike have none, since marks all over them would not help.
func ChangedWords(lines [2]string) (changed [2][]Span) {
	if max(len(lines[Old]), len(lines[New])) > maxComparedLine {
		return changed
	}
	dictionary := dictionary{codes: map[string]rune{}}
	differ := diffmatchpatch.New()
	edits := differ.DiffMainRunes(dictionary.encode(lines[Old]), dictionary.encode(lines[New]), false)
	var at [2]int
	kept := 0
	for _, edit := range differ.DiffCleanupSemantic(edits) {
		size := dictionary.size(edit.Text)
		if edit.Type == diffmatchpatch.DiffEqual {
			at[Old] += size
			at[New] += size
			kept += 2 * size
			continue
		}
		side := New
		if edit.Type == diffmatchpatch.DiffDelete {
			side = Old
		}
		changed[side] = append(changed[side], Span{at[side], at[side] + size})
		at[side] += size
	}
	// Shared indentation does not make two lines alike.
	indent := 2 * min(indentOf(lines[Old]), indentOf(lines[New]))
	if float64(kept-indent) < minLikeness*float64(at[Old]+at[New]-indent) {
		return [2][]Span{}
	}
	return changed
}

// dictionary gives each word a rune, so that a differ of characters compares whole words.
type dictionary struct {
	codes map[string]rune
	words []string
}

// firstCode keeps the codes clear of ASCII, where the differ looks for spaces and punctuation.
const firstCode = 0x100

func (d *dictionary) encode(line string) (coded []rune) {
	for line != "" {
		word := firstWord(line)
		line = line[len(word):]
		if _, known := d.codes[word]; !known {
			d.codes[word] = firstCode + rune(len(d.words))
			d.words = append(d.words, word)
		}
		coded = append(coded, d.codes[word])
	}
	return coded
}

// size is the length in bytes of the words that the codes stand for.
func (d *dictionary) size(coded string) (bytes int) {
	for _, code := range coded {
		bytes += len(d.words[code-firstCode])
	}
	return bytes
}

// firstWord returns a name, a run of blanks, or any one other character, so Chinese is compared by character.
func firstWord(line string) string {
	size := len(line) - len(strings.TrimLeftFunc(line, inName))
	if size == 0 {
		size = indentOf(line)
	}
	if size == 0 {
		_, size = utf8.DecodeRuneInString(line)
	}
	return line[:size]
}

func inName(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, blanks)) }
