package config

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"loopgate/state"
)

// Text turns a file as an editor saved it (UTF-8, or UTF-16 with a byte-order
// mark; any line ending) into UTF-8 whose lines end in "\n".
func Text(raw []byte) (string, error) {
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), raw)
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if err != nil || strings.Contains(text, "\x00") {
		return "", state.Hinted("save the file as UTF-8", "not UTF-8 text")
	}
	return text, nil
}

func fileText(name string, raw []byte) (string, error) {
	text, err := Text(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}
