package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"loopgate/state"
)

// The known keys are the toml tags of state.Config, so a new field needs nothing here.

func isTable(t reflect.Type) bool { return t.Kind() == reflect.Struct || t.Kind() == reflect.Map }

func fieldsOf(table reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(table) {
		if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "" && key != "-" {
			fields[key] = field
		}
	}
	return fields
}

// knownKey is a key and the header of the table that takes it, "" at the top.
type knownKey struct{ name, header string }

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

// unknownKey suggests a key of the same table, unless another table has a much likelier one.
func unknownKey(at address, table reflect.Type) *fault {
	key, here := at.last(), slices.Sorted(maps.Keys(fieldsOf(table)))
	local := nearest(key, here)
	other := slices.MinFunc(knownKeys(reflect.TypeFor[state.Config](), "", ""), func(a, b knownKey) int {
		return cmp.Compare(distance(key, a.name), distance(key, b.name))
	})
	gap := distance(key, other.name)
	if gap > likely || gap > 0 && distance(key, local) <= likely || otherWords[key] == local || other.name == local {
		return at.fault("the keys here are "+strings.Join(here, ", "),
			"unknown key %q; the nearest known key is %q", at, local)
	}
	if other.header == "" {
		return at.fault("move it above the first [table] of the file",
			"unknown key %q; %q belongs at the top level", at, other.name)
	}
	return at.fault("move it below a line that says "+other.header,
		"unknown key %q; %q belongs in %s", at, other.name, other.header)
}

func nearest(word string, known []string) string {
	return slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(word, a), distance(word, b)) })
}

// likely is the greatest distance that still looks like a slip.
const likely = 2

// otherWords are what other tools call our keys.
var otherWords = map[string]string{
	"command": "run", "cmd": "run", "script": "run", "cwd": "dir", "needs": "after", "depends_on": "after",
	"timeout": "time", "budget": "cost_usd", "iterations": "rounds", "max_iterations": "rounds", "args": "command",
}

// distance also counts as near a word that holds the key or is part of it, such as max_rounds or cost.
func distance(word, key string) int {
	word = strings.ToLower(word)
	edits := levenshtein.ComputeDistance(word, key)
	if otherWords[word] == key || min(len(word), len(key)) >= 4 && (strings.Contains(word, key) || strings.Contains(key, word)) {
		return min(edits, likely)
	}
	return edits
}

func wrongType(at address, want reflect.Type) *fault {
	what, example := describe(at, want)
	return at.fault("write it like this: "+example, "%s must be %s", at, what)
}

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
