package report

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
)

// rewrite changes every piece of free text in a value, in place. Secrets are
// masked this way, before text is cut or escaped and so no longer recognised.
// A named string type holds loopgate's own words, and is left alone.
func rewrite(value reflect.Value, change func(string) string) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		rewrite(value.Elem(), change)
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Type().Field(i).IsExported() {
				rewrite(value.Field(i), change)
			}
		}
	case reflect.Slice:
		for i := range value.Len() {
			rewrite(value.Index(i), change)
		}
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			value.SetString(change(value.String()))
		}
	}
}

// visible spells out the characters that would hide or reorder text.
func visible(text string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&b, "‹%U›", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// clip keeps at most limit characters, and their spacing.
func clip(text string, limit int) string {
	for at := range text {
		if limit--; limit < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
