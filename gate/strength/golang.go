package strength

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"loopgate/gate/source"
)

// goReader finds mutants in Go's own syntax tree. It knows the types that the file alone settles.
type goReader struct {
	*file
	positions *token.FileSet
	info      types.Info
}

func readGo(f *file) {
	r := goReader{file: f, positions: token.NewFileSet(), info: types.Info{Types: map[ast.Expr]types.TypeAndValue{}}}
	tree, err := parser.ParseFile(r.positions, "", f.After, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	checker := types.Config{Error: func(error) {}} // imports and sibling files are missing
	_, _ = checker.Check("", r.positions, []*ast.File{tree}, &r.info)
	f.exclude(span{0, r.span(tree.Name).end})
	ast.Inspect(tree, r.visit)
}

func (r *goReader) offset(pos token.Pos) int { return r.positions.File(pos).Offset(pos) }

func (r *goReader) span(node ast.Node) span { return span{r.offset(node.Pos()), r.offset(node.End())} }

func (r *goReader) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.GenDecl:
		if node.Tok == token.IMPORT || node.Tok == token.TYPE {
			r.exclude(r.span(node))
		}
	case *ast.ArrayType, *ast.StructType, *ast.InterfaceType:
		return false
	case *ast.FuncDecl:
		r.function(node, node.Type, node.Body)
	case *ast.FuncLit:
		r.function(node, node.Type, node.Body)
	case *ast.CallExpr:
		r.call(node)
	case *ast.IfStmt:
		r.wrap(r.span(node.Cond), "!(", ")", condition, negated)
	case *ast.ForStmt:
		loop, body := r.span(node), r.span(node.Body)
		r.excludeLoopControl(r.code.IndexAt(loop.start), r.code.IndexAt(body.start), r.code.IndexAt(loop.end)-1)
	case *ast.BlockStmt:
		r.statements(node.List)
	case *ast.CaseClause:
		r.caseClause(node)
	case *ast.KeyValueExpr:
		if _, isLiteral := node.Key.(*ast.BasicLit); isLiteral {
			r.exclude(r.span(node.Key)) // once changed, it might repeat another key
		}
	case *ast.BinaryExpr:
		r.binary(node.OpPos, node.Op, node.X, node.Y)
	case *ast.AssignStmt:
		r.binary(node.TokPos, node.Tok, node.Lhs[0], node.Rhs[0])
	case *ast.BasicLit:
		r.literal(node)
	case *ast.Ident:
		if node.Name == "true" || node.Name == "false" {
			r.swap(r.span(node), truths[node.Name], constant)
		}
	}
	return true
}

func (r *goReader) literal(node *ast.BasicLit) {
	switch node.Kind {
	case token.INT, token.FLOAT:
		r.number(r.span(node))
	case token.STRING:
		r.stringLiteral(r.span(node))
	}
}

func (r *goReader) caseClause(node *ast.CaseClause) {
	for _, label := range node.List {
		if _, isLiteral := label.(*ast.BasicLit); isLiteral {
			r.exclude(r.span(label))
		}
	}
	r.statements(node.Body)
}

func (r *goReader) binary(at token.Pos, op token.Token, operands ...ast.Expr) {
	// + also joins strings, which have no minus.
	isPlus := op == token.ADD || op == token.ADD_ASSIGN
	if isPlus && !slices.ContainsFunc(operands, r.isNumeric) {
		return
	}
	r.operator(r.offset(at))
}

func (r *goReader) isNumeric(expr ast.Expr) bool {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return expr.Kind == token.INT || expr.Kind == token.FLOAT
	case *ast.BinaryExpr:
		return expr.Op != token.ADD || r.isNumeric(expr.X) || r.isNumeric(expr.Y)
	}
	return r.basic(expr)&types.IsNumeric != 0
}

// basic says what sort of built-in type lies under an expression or a type, if that is known.
func (r *goReader) basic(expr ast.Expr) types.BasicInfo {
	if known := r.info.TypeOf(expr); known != nil {
		if basic, ok := known.Underlying().(*types.Basic); ok {
			return basic.Info()
		}
	}
	return 0
}

// callee splits the name that a call goes by, such as s.log.Info.
func (r *goReader) callee(call *ast.CallExpr) []string {
	var names []string
	for fun := call.Fun; ; {
		switch node := fun.(type) {
		case *ast.SelectorExpr:
			names = slices.Insert(names, 0, node.Sel.Name)
			fun = node.X
		case *ast.Ident:
			return slices.Insert(names, 0, node.Name)
		default:
			return slices.Insert(names, 0, "")
		}
	}
}

// call excludes what no test is expected to check: logging, the text of errors, patterns, and capacities.
func (r *goReader) call(node *ast.CallExpr) {
	names := r.callee(node)
	name := strings.Join(names, ".")
	printsError := strings.HasPrefix(name, "fmt.Fprint") && r.writesToStderr(node)
	switch {
	case slices.ContainsFunc(names[:len(names)-1], isLogger):
		r.exclude(r.span(node))
	case goMessageFunctions[name], printsError:
		r.exclude(span{r.offset(node.Lparen), r.span(node).end})
	case name == "make" && r.hasCapacity(node.Args):
		r.exclude(r.span(node.Args[len(node.Args)-1]))
	}
}

var goMessageFunctions = source.SetOf("panic errors.New fmt.Errorf regexp.MustCompile")

// hasCapacity reports whether the last argument of make is a capacity, and not a slice's length.
func (r *goReader) hasCapacity(args []ast.Expr) bool {
	if len(args) < 2 {
		return false
	}
	return len(args) == 3 || !strings.HasPrefix(r.text(r.span(args[0])), "[]")
}

func (r *goReader) writesToStderr(call *ast.CallExpr) bool {
	return len(call.Args) > 0 && r.text(r.span(call.Args[0])) == "os.Stderr"
}

// statements are switched off rather than deleted, so that their variables and imports stay in use.
func (r *goReader) statements(list []ast.Stmt) {
	for _, node := range list {
		if r.isRemovable(node) {
			r.wrap(r.span(node), "if false { ", " }", statement, removed)
		}
	}
}

func (r *goReader) isRemovable(node ast.Stmt) bool {
	switch node := node.(type) {
	case *ast.ExprStmt:
		call, isCall := node.X.(*ast.CallExpr)
		if !isCall {
			return false
		}
		names := r.callee(call)
		return !isHousekeeping(names[len(names)-1]) && names[0] != "panic" && names[0] != "wg"
	case *ast.AssignStmt:
		return node.Tok != token.DEFINE && r.text(r.span(node.Lhs[0])) != "_"
	case *ast.IncDecStmt:
		return true
	}
	return false
}
