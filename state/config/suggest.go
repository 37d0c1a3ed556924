package config

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
)

// unknownKey suggests a key of the same table, unless another table has a much likelier one.
func unknownKey(at address, table reflect.Type) *fault {
	key, keysHere := at.last(), slices.Sorted(maps.Keys(fieldsOf(table)))
	local := nearest(key, keysHere)
	other := slices.MinFunc(knownKeys(reflect.TypeFor[state.Config](), "", ""), func(a, b knownKey) int {
		return cmp.Compare(distance(key, a.name), distance(key, b.name))
	})
	switch {
	case !isMisplaced(key, local, other.name):
		return at.fault("the keys here are "+strings.Join(keysHere, ", "),
			"unknown key %q; the nearest known key is %q", at, local)
	case other.header == "":
		return at.fault("move it above the first [table] of the file",
			"unknown key %q; %q belongs at the top level", at, other.name)
	}
	return at.fault("move it below a line that says "+other.header,
		"unknown key %q; %q belongs in %s", at, other.name, other.header)
}

// isMisplaced reports whether key more likely means other, a key of another table, than local, the nearest of its own.
func isMisplaced(key, local, other string) bool {
	if other == local || synonyms[key] == local {
		return false
	}
	if distance(key, other) == 0 {
		return true
	}
	return distance(key, other) <= typoDistance && distance(key, local) > typoDistance
}

func nearest(word string, known []string) string { return words.Nearest(word, known, distance) }

// typoDistance is the greatest distance that still looks like a typing mistake.
const typoDistance = 2

// synonyms are what other tools call our keys.
var synonyms = map[string]string{
	"command": "run", "cmd": "run", "script": "run", "cwd": "dir", "needs": "after", "depends_on": "after",
	"timeout": "time", "budget": "cost_usd", "iterations": "rounds", "max_iterations": "rounds", "args": "command",
}

// distance is words.Edits, except that a synonym of the key is near it,
// and so is a word that contains the key or is part of it, such as max_rounds or cost.
func distance(word, key string) int {
	word = strings.ToLower(word)
	edits := words.Edits(word, key)
	if synonyms[word] == key || overlaps(word, key) {
		return min(edits, typoDistance)
	}
	return edits
}

func overlaps(a, b string) bool {
	if min(len(a), len(b)) < 4 {
		return false
	}
	return strings.Contains(a, b) || strings.Contains(b, a)
}
