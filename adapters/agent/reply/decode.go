package reply

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// decode fills target as encoding/json would, but takes whatever plainly means
// the same, since asking a model again costs a turn. Text is trimmed.
func decode(target reflect.Value, source gjson.Result, enum []string) error {
	if IsBlank(source) {
		return nil
	}
	switch target.Kind() {
	case reflect.Pointer:
		if source.Type == gjson.False {
			return nil
		}
		target.Set(reflect.New(target.Type().Elem()))
		return decode(target.Elem(), source, enum)
	case reflect.Struct:
		return decodeStruct(target, source)
	case reflect.Slice:
		return decodeList(target, source)
	case reflect.Bool:
		value, ok := boolOf(source)
		if !ok {
			return fmt.Errorf("want true or false, not %s", source.Raw)
		}
		target.SetBool(value)
	case reflect.Int:
		// No number is required, so one that cannot be read is left out.
		if value, ok := numberOf(source); ok && math.Abs(value) <= math.MaxInt32 {
			target.SetInt(int64(value))
		}
	default:
		target.SetString(textOf(source, enum))
	}
	return nil
}

func decodeStruct(target reflect.Value, source gjson.Result) error {
	if !source.IsObject() {
		return fmt.Errorf("want an object, not %s", source.Raw)
	}
	for field := range target.Type().Fields() {
		name := jsonName(field)
		if err := decode(target.FieldByIndex(field.Index), source.Get(name), enumOf(field)); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

// decodeList accepts a single item in place of a list, and leaves out empty items.
func decodeList(target reflect.Value, source gjson.Result) error {
	if source.Type == gjson.False {
		return nil
	}
	for _, entry := range source.Array() {
		item := reflect.New(target.Type().Elem()).Elem()
		if err := decode(item, entry, nil); err != nil {
			return err
		}
		if !item.IsZero() {
			target.Set(reflect.Append(target, item))
		}
	}
	return nil
}

// IsBlank reports whether a value is missing, null, or a string of nothing but spaces.
func IsBlank(value gjson.Result) bool {
	if value.Type == gjson.String {
		return strings.TrimSpace(value.Str) == ""
	}
	return value.Type == gjson.Null
}

// textOf returns a value as trimmed text. With an enum, it returns the enum's own spelling of the value, or "" if it is none of them.
func textOf(value gjson.Result, enum []string) string {
	given := strings.TrimSpace(value.String())
	isEmptyList := value.IsArray() && len(value.Array()) == 0
	if isEmptyList || value.Type == gjson.False {
		return ""
	}
	if enum == nil {
		return strings.Clone(given)
	}
	if i := slices.IndexFunc(enum, func(known string) bool { return strings.EqualFold(known, given) }); i >= 0 {
		return enum[i]
	}
	return ""
}

func boolOf(value gjson.Result) (truth, ok bool) {
	switch strings.ToLower(strings.TrimSpace(value.String())) {
	case "true", "yes", "1":
		return true, true
	case "false", "no", "0":
		return false, true
	}
	return false, false
}

func numberOf(value gjson.Result) (float64, bool) {
	parsed, err := strconv.ParseFloat(strings.TrimSpace(value.String()), 64)
	return parsed, err == nil && !math.IsNaN(parsed)
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

func enumOf(field reflect.StructField) []string {
	if values := field.Tag.Get("enum"); values != "" {
		return strings.Split(values, ",")
	}
	return nil
}
