package script

import (
	"fmt"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state/lazy"
)

var (
	// needOperand are the operators that a value must follow, in JavaScript and TypeScript alike.
	needOperand = source.SetOf("= += -= *= /= == === != !== <= && || ?? => + - . ?.")
	closerOf    = map[string]string{"(": ")", "[": "]", "{": "}"}
	// trickyInterpolation matches a pattern or a comment inside ${…}, which the lexer does not know there.
	trickyInterpolation = lazy.Regexp(`\$\{[^}]*[\s(,=]/[^\s]|\$\{[^}]*//`)
)

// tokenFault finds what the tokens alone show to be wrong with JavaScript or TypeScript: a bracket without its partner,
// a string or a comment that is not closed, or an operator with nothing after it.
// It gives up at the first token that the lexer may have misread.
func (s *Script) tokenFault() *Fault {
	code := source.Parse(source.JS, []byte(s.Text))
	ts := code.Tokens
	for i := range ts {
		if s.mayBeMisread(code, i) {
			return nil
		}
		if text := faultAt(ts, i); text != "" {
			return &Fault{Line: ts[i].Line, Text: text}
		}
	}
	if comment := code.Comments.Last(); strings.HasPrefix(comment.Text, "/*") && !strings.HasSuffix(comment.Text, "*/") {
		return &Fault{Line: comment.Line, Text: "a comment is not closed"}
	}
	for i, t := range slices.Backward(ts) {
		if ts.Next(i) > len(ts) {
			return &Fault{Line: t.Line, Text: fmt.Sprintf("%q is not closed", t.Text)}
		}
	}
	return nil
}

// faultAt says what is wrong with the token at i, or is "".
func faultAt(ts source.Run, i int) string {
	t := ts[i]
	endsExpression := t.Closes() || ts.Is(i, ";", ",")
	switch {
	case ts.Is(i, `"`, "'"): // a string that is closed is one token with its quotes
		return "a string is not closed"
	case strings.HasPrefix(t.Text, "`") && !strings.HasSuffix(t.Text[1:], "`"):
		return "a template is not closed"
	case t.Closes() && closerOf[ts.Text(t.Parent)] != t.Text, endsExpression && lacksOperand(ts, i-1):
		return fmt.Sprintf("unexpected %q", t.Text)
	}
	return ""
}

func lacksOperand(ts source.Run, i int) bool {
	endsNumber := ts.Match(i-1, "NUMBER .")
	return needOperand[ts.Text(i)] && !endsNumber
}

// mayBeMisread reports whether the token at i may begin markup, or is at a slash that only a parser can tell from a pattern's.
func (s *Script) mayBeMisread(code *source.Code, i int) bool {
	ts, t := code.Tokens, code.Tokens[i]
	switch {
	case t.Text == "<":
		return !s.isTypeScript() && !endsValue(ts.At(i-1))
	case t.Text == "/", t.Text == "/=":
		// Division has a space after it, or a name or a number before it.
		isSpaced := ts.At(i+1).Offset > t.End()
		return !isSpaced && !ts.Match(i-1, "NUMBER/]") && !isVariable(ts.At(i-1))
	case strings.HasPrefix(t.Text, "/"):
		// Read as a pattern, it may be a division after `a!`, `a<T>`, `1.` or `a.in`.
		afterAssertion := ts.Is(i-1, "!") && endsValue(ts.At(i-2))
		return afterAssertion || ts.Is(i-1, ">", ".") || ts.MatchBefore(i, ". NAME")
	case strings.HasPrefix(t.Text, "`"):
		return trickyInterpolation().MatchString(t.Text)
	}
	return t.Text == `\`
}

// valueKeywords are followed by a value, where a name would be followed by an operator.
var valueKeywords = source.SetOf("return default yield await throw case else do in of typeof void delete instanceof new")

func isVariable(t source.Token) bool { return t.IsName() && !valueKeywords[t.Text] }

func endsValue(t source.Token) bool {
	return isVariable(t) || t.IsLiteral() || t.Text == ")" || t.Text == "]"
}
