package report

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"loopgate/state"
)

// mapStrings changes every piece of free text in a value, in place. Secrets are masked
// this way, because one that is already cut or escaped would not be recognised.
// A named string type holds loopgate's own words, and is left alone.
func mapStrings(value reflect.Value, change func(string) string) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		mapStrings(value.Elem(), change)
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Type().Field(i).IsExported() {
				mapStrings(value.Field(i), change)
			}
		}
	case reflect.Slice:
		for i := range value.Len() {
			mapStrings(value.Index(i), change)
		}
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			value.SetString(change(value.String()))
		}
	}
}

// mapResult returns a copy of the result with its text changed.
func mapResult(result *state.Result, change func(string) string) (*state.Result, error) {
	text, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	var copied state.Result
	err = json.Unmarshal(text, &copied)
	mapStrings(reflect.ValueOf(&copied), change)
	return &copied, err
}

// visible spells out the characters that would hide or reorder text.
func visible(text string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if hidesText(r) {
			fmt.Fprintf(&b, "‹%U›", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hidesText(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}
