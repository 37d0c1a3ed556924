package source

// MaxDepth bounds the nesting of normalized code, and with it the work of looking outwards from a token.
const MaxDepth = 48

// Normalize gives some of a text's tokens one form for every language: blocks are in braces, semicolons
// divide statements, every bracket is closed, and no comma or semicolon stands before a closing bracket.
// A Python block's colon becomes its opening brace.
func Normalize(lang Language, text string, tokens []Token) *Code {
	c := &Code{Language: lang, Text: text}
	n := newNormalizer(c, len(tokens)+len(tokens)/4)
	for _, t := range tokens {
		switch {
		case t.Kind == Comment:
			c.Comments = append(c.Comments, t)
		case lang == Python:
			n.addPython(t)
		default:
			n.addBraced(t)
		}
	}
	for len(n.open) > 0 {
		n.imply("}")
	}
	c.Tokens, c.Balanced = n.tokens, n.isBalanced()
	c.Functions = c.findFunctions()
	return c
}

// Replace gives normalized code an edited copy of its tokens, and works their structure out anew.
func (c *Code) Replace(tokens []Token) {
	n := newNormalizer(c, len(tokens))
	for _, t := range tokens {
		n.push(t)
	}
	c.Tokens = n.tokens
	c.Functions = c.findFunctions()
}

// normalizer adds the braces and semicolons that a language leaves to its layout.
type normalizer struct {
	pairer
	code *Code
	// indents holds the column of each open Python block's header, and column that of the present statement.
	indents []int
	column  int
	// inHeader is set from a Python keyword that opens a block until its colon.
	inHeader bool
}

func newNormalizer(c *Code, capacity int) *normalizer {
	return &normalizer{code: c, pairer: pairer{tokens: make(Run, 0, capacity), maxDepth: MaxDepth}}
}

var (
	// continuations carry on the statement before them, even from a new line.
	continuations = SetOf("else elif except catch finally instanceof as")
	pythonHeaders = SetOf("if elif else for while try except finally with def class async match case")
)

// addBraced adds a token of a language that has braces of its own.
func (n *normalizer) addBraced(t Token) {
	if n.mayStartStatement(t) && n.mayEndStatement() {
		n.imply(";")
	}
	n.push(t)
}

func (n *normalizer) mayStartStatement(t Token) bool {
	if len(n.tokens) == 0 || !isOnNewLine(n.tokens.Last(), t) {
		return false
	}
	inBlock := len(n.open) == 0 || n.tokens.Is(n.innermost(), "{")
	if !inBlock || continuations[t.Text] {
		return false
	}
	return t.Kind != Operator || t.Text == "@" || t.Text == "#"
}

// mayEndStatement reports whether the end of a line would end a statement after the last token.
func (n *normalizer) mayEndStatement() bool {
	last := n.tokens.Last()
	if last.Text == "}" {
		return true
	}
	if n.code.Language != Go && n.code.Language != JS {
		return false
	}
	switch last.Text {
	case "else":
		return false
	case ")": // The statement under a JavaScript `if (…)` may be on the next line.
		return !n.tokens.Is(last.Parent-1, "if")
	case "]", "++", "--":
		return true
	}
	return last.Kind != Operator
}

func (n *normalizer) addPython(t Token) {
	inBrackets := len(n.open)+n.tooDeep > len(n.indents)
	if inBrackets {
		n.push(t)
		return
	}
	if len(n.tokens) == 0 || isOnNewLogicalLine(n.tokens.Last(), t) {
		n.startPythonLine(t)
	}
	if n.inHeader && t.Text == ":" {
		n.indents = append(n.indents, n.column)
		n.inHeader = false
		t.Text = "{"
	}
	n.push(t)
}

// startPythonLine closes the blocks that the line's first token is not indented under, and ends the statement before it.
func (n *normalizer) startPythonLine(first Token) {
	n.column = n.code.Column(first)
	for len(n.indents) > 0 && n.column <= n.indents[len(n.indents)-1] {
		n.indents = n.indents[:len(n.indents)-1]
		n.imply("}")
	}
	startsBlock := len(n.tokens) == 0 || n.tokens.Last().Text == "{"
	if !startsBlock && !continuations[first.Text] {
		n.imply(";")
	}
	n.inHeader = pythonHeaders[first.Text]
}

// imply adds a token that the text does not have, at the end of the last one.
func (n *normalizer) imply(text string) {
	last := n.tokens.Last()
	n.push(Token{Text: text, Kind: Operator, Line: last.Line, Offset: last.End(), end: last.End(), Implied: true})
}

func (n *normalizer) push(t Token) {
	if last := len(n.tokens) - 1; t.Closes() && n.tokens.Is(last, ";", ",") {
		n.tokens = n.tokens[:last]
	}
	n.add(t)
}
