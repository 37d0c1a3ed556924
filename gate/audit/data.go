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
