package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"loopgate/state"
)

// The known keys are the toml tags of state.Config, so a new field needs nothing here.

func isTable(t reflect.Type) bool { return t.Kind() == reflect.Struct || t.Kind() == reflect.Map }

// fieldsOf returns a struct's fields by their TOML keys.
func fieldsOf(table reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(table) {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		if key != "" && key != "-" {
			fields[key] = field
		}
	}
	return fields
}

// knownKey is a key and the header of the table that takes it, "" at the top.
type knownKey struct{ name, header string }

// knownKeys lists the keys of a table, then those of the tables within it.
func knownKeys(table reflect.Type, path, header string) []knownKey {
	var own, below []knownKey
	fields := fieldsOf(table)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		own = append(own, knownKey{name, header})
		t, inner := fields[name].Type, strings.TrimPrefix(path+"."+name, ".")
		switch {
		case t.Kind() == reflect.Struct:
			below = append(below, knownKeys(t, inner, "["+inner+"]")...)
		case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Struct:
			below = append(below, knownKeys(t.Elem(), inner+".NAME", "["+inner+".NAME]")...)
		case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
			below = append(below, knownKeys(t.Elem(), inner, "[["+inner+"]]")...)
		}
	}
	return append(own, below...)
}

func wrongType(at address, want reflect.Type) *fault {
	what, example := describe(at, want)
	return at.fault("write it like this: "+example, "%s must be %s", at, what)
}

// describe says in words what type the value at an address must have, and gives an example.
func describe(at address, t reflect.Type) (what, example string) {
	assigned := func(value string) string { return fmt.Sprintf("%s = %s", at.last(), value) }
	switch {
	case t.Kind() == reflect.Pointer:
		return describe(at, t.Elem())
	case t == reflect.TypeFor[state.Duration]():
		return `a duration such as "90s", "30m" or "4h"`, assigned(`"30m"`)
	case t.Kind() == reflect.Map && isTable(t.Elem()):
		return "a table of tables", "[" + at.String() + ".NAME]"
	case isTable(t) && at.inList():
		return "a list of tables", "[[" + at.String() + "]]"
	case isTable(t) && len(at) > 1 && at[0].key == "agents":
		return "a table", "[agents.NAME]"
	case isTable(t):
		return "a table", "[" + at.String() + "]"
	case t.Kind() == reflect.Slice && isTable(t.Elem()):
		return "a list of tables", "[[" + at.String() + "]]"
	case t.Kind() == reflect.Slice:
		return "a list of strings", assigned(`["one", "two"]`)
	case t.Kind() == reflect.String:
		return "a string", assigned(`"text"`)
	case t.Kind() == reflect.Bool:
		return "true or false, without quotes", assigned("true")
	case t.Kind() == reflect.Float64:
		return "a number, without quotes", assigned("20")
	default:
		return "a whole number, without quotes", assigned("10")
	}
}
