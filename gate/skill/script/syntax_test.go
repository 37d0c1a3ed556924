package script

import (
	"testing"

	"loopgate/internal/testenv"
)

// jsCase gives the line of a script's fault, or 0 for none.
type jsCase struct {
	file, text string
	line       int
}

var foundByTokens = []jsCase{
	{"a.js", "let a = 1\nlet b = ;\n", 2},
	{"a.js", "f(1)\ng(2]\n", 2},
	{"a.js", "f(1)\nlet a = 'x\n", 2},
	{"a.js", "f(1)\nlet a = `x\n", 2},
	{"a.js", "f(1)\n/* x\n", 2},
	{"a.mjs", "import a from 'a'\nif (a) {\n", 2},
	{"a.ts", "const a: number = 1\nf(a))\n", 2},
	{"a.tsx", "f(1,\n]\nconst a = <p/>\n", 2},

	{"run", "#!/usr/bin/env node\nif (!process.argv[2]) return\n", 0},
	{"a.js", "import a from 'a' with {type: 'json'}\nexport default await a(import.meta.url)\n", 0},
	{"a.js", "if (a) /\\(/.test(b)\nlet c = 1., d = `${e.replace(/'/g, '')}`\n", 0},
	{"a.js", "@sealed\nclass A {}\n", 0},
	{"a.js", "await using a = open()\n", 0},
	{"a.jsx", "export default () => <p>1) don't = ;</p>\n", 0},
	{"a.tsx", "const a: A = <p>1) don't</p>\n", 0},
	{"a.ts", "enum A { b }\ntype C<T = {}> = { -readonly [K in keyof T]-?: T[K] }\nf(<number>d! / (2 / e))\n", 0},
}

func checkJS(t *testing.T, cases []jsCase) {
	t.Helper()
	var scripts []*Script
	for _, c := range cases {
		scripts = append(scripts, &Script{File: c.file, Language: JS, Text: c.text})
	}
	for i, fault := range JSFaults(t.Context(), scripts) {
		var got Fault
		if fault != nil {
			got = *fault
		}
		if got.Line != cases[i].line {
			t.Errorf("%q: got %+v, want line %d", cases[i].text, got, cases[i].line)
		}
	}
}

func TestJSWithoutNode(t *testing.T) {
	testenv.New(t).Apply(t)
	checkJS(t, foundByTokens)
}

func TestJSWithNode(t *testing.T) {
	testenv.New(t, "node").Apply(t)
	checkJS(t, foundByTokens)
	checkJS(t, []jsCase{
		{"a.js", "let a\nlet a\n", 2},
		{"a.js", "import a from 'a'\n\nfuncton b() {}\n", 3},
		{"a.js", "const a = require('a')\nif (a) return\nlet b c\n", 3},
		{"a.js", "process.exit(1)\n", 0}, // were it run, no script would get a verdict
	})
}
