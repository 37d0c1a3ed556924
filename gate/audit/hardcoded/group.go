package hardcoded

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
)

// groupTraits describes the branches of one function or table together.
type groupTraits struct {
	// isDomainTable is set when they make up a table of the domain, rather than of the tests.
	isDomainTable bool
	// computesOtherwise is set when the function works the answer out for other inputs, or did so before.
	computesOtherwise bool
}

func (k *checker) traitsOf(b branch) groupTraits {
	traits, known := k.traits[b.group]
	if !known {
		traits = groupTraits{isDomainTable: k.isDomainTable(k.groups[b.group]), computesOtherwise: k.computesOtherwise(b)}
		k.traits[b.group] = traits
	}
	return traits
}

// isDomainTable reports whether the branches go well beyond the tests, or their keys count up without a gap.
func (k *checker) isDomainTable(group []branch) bool {
	tested, untested := 0, 0
	var numbers []float64
	for _, b := range group {
		for _, key := range b.keys {
			if n, ok := key.Number(); ok {
				numbers = append(numbers, n)
			}
			isEdgeCase := isTrivial(key) && !b.isTableEntry()
			switch {
			case isEdgeCase, len(b.answers) == 0:
			case b.condition.Changed() && len(k.occurrencesOf(key, b)) > 0:
				tested++
			default:
				untested++
			}
		}
	}
	manyUntested := untested >= 2 && untested*2 >= tested
	isMostlyUntestedTable := untested > 0 && untested >= tested && group[0].isTableEntry()
	return manyUntested || isMostlyUntestedTable || areConsecutive(numbers)
}

func areConsecutive(numbers []float64) bool {
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	return len(numbers) >= 3 && numbers[len(numbers)-1]-numbers[0] == float64(len(numbers)-1)
}

func (k *checker) isInUnusedTable(b branch) bool { return b.isTableEntry() && k.lookupOf(b) == nil }

// lookupOf returns the token at which a function looks something up in an entry's table, or nil if none does.
func (k *checker) lookupOf(entry branch) *source.Token {
	ts := k.code.Tokens
	definition := k.code.Statement(entry.condition[0])
	if entry.group >= 0 {
		end := ts.Next(entry.group)
		isUsedInPlace := ts.Is(end, "[") || ts.Is(end+1, "get")
		if isUsedInPlace {
			return &ts[end-1]
		}
		isInsertion := definition.Is(1, ".", "[")
		if !isInsertion {
			definition = k.code.Statement(ts[entry.group])
		}
	}
	if k.lookups == nil {
		k.lookups = firstLookups(k.code)
	}
	return k.lookups[definition.AssignedName()]
}

var lookup = source.NewPattern("[ NAME", ". get/has/containsKey/getOrDefault/find")

func firstLookups(c *change.Code) map[string]*source.Token {
	first := map[string]*source.Token{}
	for i, t := range c.Tokens {
		if !t.IsName() || first[t.Text] != nil {
			continue
		}
		isRustSearch := c.Tokens.Match(i+2, "iter ONE ONE ONE find")
		isLookup := isRustSearch || lookup.At(c.Tokens, i+1)
		if isLookup && c.FunctionAround(t) != nil {
			first[t.Text] = &c.Tokens[i]
		}
	}
	return first
}

func (k *checker) computesOtherwise(b branch) bool {
	from, subject := b.condition.Last(), b.subject
	if b.isTableEntry() {
		table := k.lookupOf(b)
		if table == nil {
			return false
		}
		from, subject = *table, k.code.Statement(*table)
	}
	f := k.code.FunctionAround(from)
	if f == nil {
		return false
	}
	inputs, compared := k.code.Inputs(f), source.Set{}
	for _, t := range subject {
		compared[t.Text] = inputs[t.Text]
	}
	old := k.oldFunctions[f.Name.Text]
	if old != nil && !b.isTableEntry() && computesWith(k.file.Product.Old, old.Body, compared, "") {
		return true
	}
	restOfBody := f.Body.From(from.Index - f.Body.At(0).Index + 1)
	return computesWith(k.code, restOfBody, compared, from.Text)
}

// computesWith reports whether the run does more with one of the inputs than compare it,
// look it up in the named table, return it, or reject it.
func computesWith(c *change.Code, r source.Run, inputs source.Set, table string) bool {
	for i, t := range r {
		isUse := inputs[t.Text] && !r.Is(i-1, ".")
		if !isUse || isLookedUp(c.Tokens, t.Index, table) || isCompared(c.Tokens, t.Index) {
			continue
		}
		if !isReturnedUnchanged(c.Tokens, t) && !isRejected(c, t) {
			return true
		}
	}
	return false
}

func isLookedUp(ts source.Run, i int, table string) bool {
	return ts.Is(i-2, table, "get", "has", "getOrDefault", "containsKey", "switch") || ts.Is(i-1, "switch", "match")
}

func isCompared(ts source.Run, i int) bool {
	byOperator := ts.Is(i+1, "==", "===", "!=", "!==", "in") && !ts.Is(i-1, "for")
	return byOperator || ts.Is(i+2, "equals") || ts.Is(i-2, "equals")
}

// isReturnedUnchanged also recognizes the default of a look-up, as in table.get(key, key).
func isReturnedUnchanged(ts source.Run, t source.Token) bool {
	callee := t.Parent - 1
	if !ts.Is(t.Index+1, ";", "}", ")") || ts.Is(callee, "format") {
		return false
	}
	if ts.Is(t.Index-1, ",") {
		return ts.Is(callee, "get", "getOrDefault")
	}
	return ts.Is(t.Index-1, "return", "=>", "??", "||", "else")
}

// numberParsers are the usual fallback after a list of named numbers.
var numberParsers = source.SetOf("parse parseInt parseFloat Atoi ParseInt")

// isRejected reports whether the input is used only in an error, or is parsed as a number.
func isRejected(c *change.Code, input source.Token) bool {
	return c.Statement(input).Any(func(t source.Token) bool {
		if t.IsString() {
			return source.ContainsAny(strings.ToLower(t.Text), "unknown", "invalid", "unsupported")
		}
		return errorWords[t.Text] || numberParsers[t.Text]
	})
}
