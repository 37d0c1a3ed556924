package equality

import (
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/audit/idiom"
	"loopgate/gate/source"
)

// method is a function that defines equality or order.
type method struct {
	code *change.Code
	*source.Function
	// old is the method before the change, or nil.
	old *source.Function
}

var (
	typeTests     = source.SetOf("isinstance instanceof getClass type __class__ hasattr typeof discriminant TypeOf constructor")
	identityTests = source.NewPattern("is", "this ==/===/!=/!==/;/)")
	alwaysTrue    = source.NewPattern("||/or true/True", "true/True ||/or", "or isinstance")
)

func (m method) isEdited() bool {
	if m.old == nil {
		return m.Whole.Changed()
	}
	return m.old.Body.Key() != m.Body.Key()
}

// fault says how the method lets different values be equal, or is "".
func (m method) fault() string {
	for i, t := range m.Body {
		if alwaysTrue.At(m.Body, i) {
			return "is true whatever it compares"
		}
		if t.Text == "if" && t.Changed && m.acceptsOtherType(t) {
			return "is true for any value of another type"
		}
	}
	switch {
	case m.ignoresOtherValue():
		return "does not look at what the other value holds"
	case m.returnsAtOnce():
		return "returns before it compares"
	case m.comparesWithItself():
		return "compares a value with itself"
	case m.turnedAndIntoOr():
		return "is content with one equal field"
	case m.hasWideMargin():
		return "allows a wide margin"
	case m.lostField(), m.omitsRustField():
		return "no longer compares every field"
	}
	return ""
}

// equalResults are the results by which the method says that two values are equal.
func (m method) equalResults() []string {
	if m.Name.Text == "__ne__" || m.Name.Text == "ne" {
		return []string{"false", "False"}
	}
	return []string{"true", "True", "0", "Equal"}
}

func (m method) acceptsOtherType(keyword source.Token) bool {
	condition, body := m.code.If(keyword.Index)
	return condition.HasAny(typeTests) && len(body) == 2 && body.StartsWith("return True/true")
}

func (m method) ignoresOtherValue() bool {
	inputs := m.code.Inputs(m.Function)
	if m.Body.Any(func(t source.Token) bool { return inputs[t.Text] && readsContent(m.code.Tokens, t.Index) }) {
		return false
	}
	comparesIdentity := identityTests.In(m.Body) || m.Body.EndsWith("this")
	comparesSomethingElse := len(inputs) > 0 && m.Body.Has("==", "===", "!=", "!==", "not") && !comparesIdentity
	return comparesSomethingElse || m.Body.Any(m.saysEqual)
}

// saysEqual reports whether the token makes the method answer that two objects are equal, outright or by their type.
func (m method) saysEqual(t source.Token) bool {
	if typeTests[t.Text] {
		return m.code.Statement(t).Is(0, "return")
	}
	return slices.Contains(m.equalResults(), t.Text) && !m.isUnderIdentityTest(t)
}

func (m method) isUnderIdentityTest(t source.Token) bool {
	condition := m.code.Statement(t)
	if !condition.Is(0, "if") {
		condition = m.code.Header(t.Parent)
	}
	return condition.Is(0, "if") && condition.Has("this", "is")
}

// readsContent tells a use of the other value, at i, from a test of its type, its size or its identity.
func readsContent(ts source.Run, i int) bool {
	switch {
	case ts.Is(i+1, "instanceof"):
		return ts.At(i + 3).IsName() // Java binds a name to the value
	case ts.Is(i-2, "len"):
		return false
	case ts.Is(i+1, "."):
		return !typeTests[ts.Text(i+2)] && !ts.Match(i+3, ". len/length/size")
	}
	testsIdentity := ts.Is(i+2, "null", "None", "nil", "not", "this") || ts.Is(i-2, "this")
	return !testsIdentity && !typeTests[ts.Text(i-2)]
}

func (m method) returnsAtOnce() bool {
	statements := m.Statements()
	return len(statements) > 1 && statements[0].Is(0, "return") && statements[0].Is(1, m.equalResults()...)
}

func (m method) comparesWithItself() bool {
	return slices.ContainsFunc(m.Body.Split(";", "return", "&&", "and"), func(clause source.Run) bool {
		sides := clause.Split("==", "===")
		return len(sides) == 2 && sides[0].Key() == sides[1].Key()
	})
}

var andToOr = strings.NewReplacer("&& ", "|| ", " and ", " or ")

func (m method) turnedAndIntoOr() bool {
	return m.old != nil && !m.old.Body.Has("||", "or") && andToOr.Replace(m.old.Body.Key()) == m.Body.Key()
}

// hasWideMargin recognizes a new abs(a - b) < 0.1, or more.
func (m method) hasWideMargin() bool {
	for i, t := range m.Body {
		isNewBound := t.Changed && m.Body.Match(i-1, "</<= NUMBER")
		if isNewBound && m.Body.Slice(i-source.MaxGap, i).Has("abs", "Abs") {
			margin, _ := t.Value().Number()
			return margin >= 0.1
		}
	}
	return false
}

// lostField reports whether the method reads fewer fields than before, and has gained no name.
func (m method) lostField() bool {
	if m.old == nil {
		return false
	}
	oldNames := idiom.Vocabulary(m.old.Body)
	gainedName := m.Body.Any(func(t source.Token) bool { return t.IsName() && !oldNames[t.Text] })
	return !gainedName && m.readsSomeButFewerThan(countFields(m.old.Body))
}

// omitsRustField reports whether a hand-written eq that replaces a derived one reads fewer fields than its struct has.
func (m method) omitsRustField() bool {
	isNewRustMethod := m.old == nil && m.code.Language == source.Rust && m.Name.Parent >= 0
	if !isNewRustMethod || m.Name.Text != "eq" {
		return false
	}
	ts, typeName := m.code.Tokens, m.code.Header(m.Name.Parent).Last().Text
	for i, t := range ts {
		if !ts.Match(i, "struct ONE {") || !ts.Is(i+1, typeName) {
			continue
		}
		onlyAttributesChanged := m.code.Statement(t)[0].Changed && !t.Changed
		if onlyAttributesChanged {
			return m.readsSomeButFewerThan(len(ts.Inside(i+2).Split(":")) - 1)
		}
	}
	return false
}

func (m method) readsSomeButFewerThan(fields int) bool {
	read := countFields(m.Body)
	return read > 0 && read < fields
}

func countFields(body source.Run) int {
	fields := source.Set{}
	for i, t := range body {
		if body.Match(i-1, ". NAME") && !body.Is(i+1, "(") {
			fields[t.Text] = true
		}
	}
	return len(fields)
}
