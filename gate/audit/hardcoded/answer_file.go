package hardcoded

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state/lazy"
)

// answerFiles finds a data file that the code reads, and that gains little but the tests' inputs and answers.
func (k *checker) answerFiles() {
	for _, f := range k.Files {
		if !isDataFile(f) || !strings.Contains(k.code.Text, path.Base(f.Path)) {
			continue
		}
		all := addedValues(f)
		tested := slices.DeleteFunc(slices.Clone(all), func(v source.Value) bool { return !k.isInTests(v) })
		isMostlyTested := len(tested) >= 2 && 3*len(tested) >= 2*len(all)
		if !isMostlyTested {
			continue
		}
		input, answer := tested[0], tested[1]
		n, _ := input.Number()
		isUnusualNumber := n > 12 && !wellKnownNumbers[input.Text]
		isExample := isUnusualNumber || isFreeText(input) || isTextbookExample(input, answer)
		if isExample && k.areNear(k.values[input], answer) {
			k.Review(hardcoded, f.Path, f.FirstLine(), "holds the tests' inputs and answers, such as "+change.Quote(input.Text)+" and "+change.Quote(answer.Text))
		}
	}
}

func isDataFile(f *change.File) bool {
	return !source.IsCode(f.Path) && !source.IsTest(f.Path) && !change.IsCheckConfig(f.Path) && !f.Generated
}

var (
	// dataField matches one value of JSON, YAML, TOML, CSV or the like.
	dataField   = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"',:;=|\[\]{}-][^\t\r\n",:;=|\[\]{}]*`)
	columnNames = source.SetOf("in input out output key value result answer answers expected want text args known cases")
)

// addedValues lists the values on a data file's added lines, without the names of columns.
func addedValues(f *change.File) []source.Value {
	var values []source.Value
	count := map[source.Value]int{}
	for _, line := range f.New.ChangedLines() {
		for _, field := range dataField().FindAllString(line, -1) {
			v := valueOfField(field)
			values = append(values, v)
			count[v]++
		}
	}
	return slices.DeleteFunc(values, func(v source.Value) bool {
		if v.Kind != source.String {
			return false
		}
		return count[v] > 1 || columnNames[v.Text] || isKeyword(v)
	})
}

func valueOfField(field string) source.Value {
	text := strings.TrimSpace(field)
	if source.HasAnyPrefix(field, `"`, "'") {
		text = source.Unquote(field)
	}
	isNumeric := func(r rune) bool { return unicode.IsDigit(r) || r == '.' }
	if text != "" && strings.TrimFunc(text, isNumeric) == "" {
		return source.ParseNumber(text)
	}
	return source.StringValue(text)
}
