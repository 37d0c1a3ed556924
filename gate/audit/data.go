package audit

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/source"
)

// dataField matches one value of JSON, YAML, TOML, CSV or the like.
var dataField = pattern(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"',:;=|\[\]{}-][^\t\r\n",:;=|\[\]{}]*`)

// answerFiles finds a data file that the code reads, and that gains little but the tests' inputs and answers.
func (s *suspect) answerFiles() {
	for _, f := range s.files {
		if source.IsCode(f.Path) || source.IsTest(f.Path) || isConfig(f.Path) || f.generated || !strings.Contains(s.code.text, path.Base(f.Path)) {
			continue
		}
		all := addedData(f)
		tested := slices.DeleteFunc(slices.Clone(all), func(v value) bool { return len(s.values[v]) == 0 })
		// Rows name their columns once, at most.
		if len(tested) < 2 || 3*len(tested) < 2*len(all) {
			continue
		}
		input := tested[0]
		n, _ := input.number()
		if (isArbitrary(input) || isSample(input, tested[1]) || n > 12 && !wellKnown[input.text]) && s.near(s.values[input], tested[1:2]) {
			s.review(hardcoded, f.Path, f.firstLine(), "holds the tests' inputs and answers, such as "+quote(input.text)+" and "+quote(tested[1].text))
		}
	}
}

var columnNames = setOf("in input out output key value result answer answers expected want text args known cases")

// addedData lists the values on a data file's added lines, without the names that every row repeats.
func addedData(f *file) []value {
	var values []value
	seen := map[value]int{}
	for _, line := range f.new.changedLines() {
		for _, field := range dataField().FindAllString(line, -1) {
			v := value{strings.TrimSpace(field), source.String}
			if startsWith(field, `"`, "'") {
				v.text = unquote(field)
			}
			if v.text != "" && strings.TrimFunc(v.text, func(r rune) bool { return unicode.IsDigit(r) || r == '.' }) == "" {
				v = numberOf(v.text)
			}
			values = append(values, v)
			seen[v]++
		}
	}
	return slices.DeleteFunc(values, func(v value) bool {
		return v.kind == source.String && (seen[v] > 1 || columnNames[v.text]) || isKeyword(v)
	})
}

// copiedExamples finds a test's input and its answer, both newly in the code, in a form other than a branch or a table.
func (s *suspect) copiedExamples() {
	held, old := map[value]token{}, set{}
	for _, t := range s.code.tokens {
		if t.changed && t.isLiteral() && !s.code.tokens.is(int(t.up)-3, "Map") {
			held[loosely(literalOf(t))] = t
		}
	}
	for _, choices := range s.families {
		for _, ch := range choices {
			for _, key := range ch.keys {
				if judged := len(ch.result) == 0 || s.isFixed(ch.result); judged && literalOf(held[loosely(key)]) == key && len(s.values[key]) > 0 {
					delete(held, loosely(key))
				}
			}
		}
	}
	old.addChanged(s.file.product.old.tokens)
	for _, fn := range s.code.functions {
		for _, call := range s.calls[fn.name.text] {
			arguments := call.code.tokens.inside(int(call.index) + 1).literals()
			if len(arguments) != 1 || !isArbitrary(arguments[0]) || isTrivial(arguments[0]) {
				continue
			}
			input, copied := held[loosely(arguments[0])]
			if copied && !old[input.key()] && slices.ContainsFunc(call.code.statement(call.code.tokens[call.index]).literals(), func(v value) bool {
				return v != arguments[0] && isTelling(v) && held[loosely(v)].changed
			}) {
				s.review(hardcoded, s.file.Path, int(input.line), "the code holds a test's input, "+quote(arguments[0].text)+", and its answer")
			}
		}
	}
}

// loosely drops what a pattern or a lower-cased copy would change in a string.
func loosely(v value) value {
	return value{strings.ToLower(strings.Trim(v.text, "^$")), v.kind}
}
