package secret

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// spellings lists the ways in which programs write a value into JSON, URLs and files of UTF-16.
func spellings(value string) []string {
	query := url.QueryEscape(value)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	plain := jsonString(value, false)
	return []string{
		value, plain, jsonString(value, true), strings.ReplaceAll(plain, "/", `\/`), asciiOnly(plain),
		query, url.PathEscape(value), component.Replace(query), strings.ReplaceAll(query, "+", "%20"),
		strings.TrimPrefix(url.UserPassword("", value).String(), ":"),
		inUTF16(value, binary.LittleEndian), inUTF16(value, binary.BigEndian),
	}
}

func jsonString(value string, escapeHTML bool) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSuffix(b.String()[1:], "\"\n")
}

// asciiOnly escapes JSON text as Python and PHP do.
func asciiOnly(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			b.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
