package strength

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// function notes a function, changes its returns, and adds a mutant that skips its body.
func (r *goReader) function(whole ast.Node, signature *ast.FuncType, body *ast.BlockStmt) {
	if body == nil {
		return
	}
	r.functions = append(r.functions, function{r.span(whole), r.span(body).start})
	var results []ast.Expr
	if signature.Results != nil {
		for _, field := range signature.Results.List {
			for range max(len(field.Names), 1) {
				results = append(results, field.Type)
			}
		}
	}
	ast.Inspect(body, func(node ast.Node) bool {
		if returning, ok := node.(*ast.ReturnStmt); ok {
			r.returned(returning.Results, results)
		}
		_, nested := node.(*ast.FuncLit)
		return !nested
	})
	if len(body.List) > 0 {
		zeros := make([]string, len(results))
		for i, result := range results {
			zeros[i] = "*new(" + r.text(r.span(result)) + ")"
		}
		r.wrap(r.span(body.List[0]), "if true { return "+strings.Join(zeros, ", ")+" }; ", "", lastResort, skipped)
	}
}

// returned changes the value that a return statement is about: the error if it returns one, or else the first.
func (r *goReader) returned(values, results []ast.Expr) {
	if len(values) == 0 || len(results) == 0 {
		return
	}
	if len(values) != len(results) {
		r.zeroed(values[0], results...)
		return
	}
	last := len(values) - 1
	if r.text(r.span(results[last])) == "error" && !r.isNil(values[last]) {
		r.zeroed(values[last], results[last])
		if _, isName := values[0].(*ast.Ident); !isName || last == 0 {
			return // the values beside an error mean nothing
		}
	}
	value, kind := values[0], r.basic(results[0])
	switch {
	case last > 0 && r.text(r.span(values[last])) == "false": // the values beside "not found" mean nothing
	case kind&types.IsBoolean != 0:
		r.wrap(r.span(value), "!(", ")", returned, altered)
	case kind&types.IsNumeric != 0:
		r.wrap(r.span(value), "(", ") + 1", returned, altered)
	case kind&types.IsString != 0:
		r.wrap(r.span(value), "(", `) + "X"`, returned, altered)
	case !r.isNil(value):
		r.zeroed(value, results[0])
	case r.text(r.span(results[0])) == "error":
		// An error that needs no import.
		r.replace(r.span(value), "struct{ error }{}", returned, "`nil` became an error")
	}
}

func (r *goReader) isNil(value ast.Expr) bool { return r.text(r.span(value)) == "nil" }

// zeroed makes a value its type's zero. The mutant still evaluates the expression, so that its variables and imports stay in use.
func (r *goReader) zeroed(value ast.Expr, results ...ast.Expr) {
	if literal, ok := value.(*ast.CompositeLit); ok && len(literal.Elts) == 0 {
		return
	}
	blanks := make([]string, len(results))
	for i, result := range results {
		blanks[i] = "_ " + r.text(r.span(result))
	}
	list := strings.Join(blanks, ", ")
	r.wrap(r.span(value), fmt.Sprintf("func(%s) (%s) { return }(", list, list), ")", returned, "returned value became zero")
}
