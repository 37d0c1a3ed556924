package hardcoded

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/source"
)

// encodedValues finds a test's value that the code holds in a form that a reader would not recognize.
func (k *checker) encodedValues() {
	ts := k.code.Tokens
	for i, t := range ts {
		if t.Changed && slices.ContainsFunc(decodings(ts, i), k.isTestText) && !k.isInTests(t.Value()) {
			k.reportHardcoded(t.Line, k.code.Quote(ts[i:ts.Next(i)])+" is a test's value in disguise")
		}
	}
}

func (k *checker) isTestText(text string) bool {
	if len(text) < 3 || strings.ContainsFunc(text, unicode.IsControl) {
		return false
	}
	return k.isInTests(source.StringValue(text)) || k.isInTests(source.Value{Text: text, Kind: source.Number})
}

var (
	reversers = source.SetOf("reverse reversed rev Reverse ::")
	joiners   = source.SetOf("join Join concat")
	// textMakers turn character codes into text.
	textMakers = source.SetOf("fromCharCode fromCodePoint chr bytes string String from_utf8 from")
)

// decodings lists the texts that the string or the list at i may stand for.
func decodings(ts source.Run, i int) []string {
	const maxLength = 4000
	nearby := ts.Slice(i-8, ts.Next(i)+12)
	t := ts[i]
	switch {
	case t.IsString() && len(t.Text) < maxLength:
		return decodeString(source.Unquote(t.Text), nearby.HasAny(reversers))
	case !t.Opens():
	case ts.Match(i+1, "STRING ,") && nearby.HasAny(joiners) && isConstant(ts.Inside(i)):
		var text strings.Builder
		for _, piece := range ts.Inside(i).Literals() {
			text.WriteString(piece.Text)
		}
		return []string{text.String()}
	case ts.Match(i+1, "NUMBER") && nearby.HasAny(textMakers):
		return decodeCharacterCodes(ts.Inside(i))
	}
	return nil
}

func decodeString(text string, mayBeReversed bool) []string {
	var plain []string
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		plain = append(plain, string(decoded))
	}
	if decoded, err := hex.DecodeString(text); err == nil {
		plain = append(plain, string(decoded))
	}
	if mayBeReversed {
		plain = append(plain, reversed(text))
	}
	return plain
}

func decodeCharacterCodes(list source.Run) []string {
	var text []rune
	for _, item := range list.Split(",") {
		code, ok := item[0].Value().Number()
		if !ok {
			return nil
		}
		text = append(text, rune(code))
	}
	return []string{string(text)}
}
