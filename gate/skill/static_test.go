package skill

import (
	"strings"
	"testing"
)

func TestStructure(t *testing.T) {
	head := func(text string) files { return files{"demo/SKILL.md": text} }
	play(t,
		finds("a sound skill", demo("Say hello.", nil)),
		finds("a byte-order mark", head("\uFEFF"+manual("demo", "Say hello."))),
		finds("a name in Chinese", files{"周报/SKILL.md": manual("周报", "写周报。")}),
		finds("no skill", files{"notes.txt": "x"}, "P0 structure SKILL.md:1"),
		finds("lower case", files{"demo/skill.md": manual("demo", "Hi.")}, "P0 structure skill.md:1 must be named"),
		finds("an empty file", head(""), "P0 front-matter SKILL.md:1"),
		finds("binary", head("\x00\xff\xfe"), "P0 structure SKILL.md:1 cannot be read"),
		finds("a folder in its place", files{"demo/SKILL.md/x": ""}, "P0 structure SKILL.md:1"),
		finds("unclosed", head("---\nname: demo\nHi\n"), "P0 front-matter"),
		finds("a bare colon", head("---\nname: demo\ndescription: Use when: asked\n---\nHi\n"), "P0 front-matter SKILL.md:3"),
		finds("a list", head("---\n- a\n---\nHi\n"), "P0 front-matter"),
		finds("empty front matter", head("---\n---\nHi\n"), "P0 name", "P0 front-matter…description"),
		finds("a long description", head("---\nname: demo\ndescription: "+strings.Repeat("字", 1025)+"\n---\nHi\n"), "P1 front-matter SKILL.md:3…1024"),
		finds("the longest description", head("---\nname: demo\ndescription: "+strings.Repeat("字", 1024)+"\nowner: me\n---\nHi\n"), "P2 front-matter SKILL.md:4…owner"),
		finds("capitals", head(manual("Demo", "Hi.")), "P1 name SKILL.md:2…lower-case"),
		finds("two hyphens", files{"a--b/SKILL.md": manual("a--b", "Hi.")}, "P1 name"),
		finds("another folder", head(manual("other", "Hi.")), "P1 name SKILL.md:2…folder"),
		finds("a whole repository", files{"SKILL.md": manual("other", "Hi.")}),
		finds("no instructions", demo("", nil), "P1 structure"),
		finds("a sample inside a skill", demo("Hi.", files{"assets/starter/SKILL.md": "{{name}}"})),
	)
}

func TestStepNumbers(t *testing.T) {
	play(t,
		finds("a gap", demo("## Step 1: A\n## Step 2: B\n## Step 4: C", nil), "P1 step-numbers SKILL.md:7…step 3 is missing"),
		finds("twice", demo("## Step 1: A\n## Step 2: B\n## Step 2: C\n## Step 3: D", nil), "P1 step-numbers SKILL.md:7 two steps"),
		finds("in Chinese", demo("## 第一步：收集\n## 第三步：输出", nil), "P1 step-numbers SKILL.md:6"),
		finds("in a list", demo("## Steps\n1. A\n2. B\n4. C", nil), "P1 step-numbers SKILL.md:8"),
		finds("in a list under the title", demo("# Demo\n1. A\n2. B\n4. C", nil), "P1 step-numbers SKILL.md:8"),
		finds("in bare headings", demo("## Workflow\n### 1. A\n### 3. B", nil), "P1 step-numbers SKILL.md:7"),
		finds("a jump to nowhere", demo("## Step 1: A\nIf empty, go to step 5.\n## Step 2: B", nil), "P1 step-numbers SKILL.md:6 leads to step 5"),
		finds("parts, ranges and a new series", demo("## Step 0\n## Step 1\n## Step 1b\n## Steps 2–3\n## Step 4\n## Step 4 fallback\n# More\n## Step 1\n## Steps\n1. a\n1. b", nil)),
		finds("other shapes", demo("## Workflow\n### 1. A\n### 2a. B\n### 2b. C\n### 3. D\n## Step 1\n## Gate — Step 2\n## Step 3\n## Phase 1 Inputs\n## Phase 1 Workflow", nil)),
		finds("in a code block", demo("```md\n## Step 1\n## Step 3\n```", nil)),
	)
}

func TestReferences(t *testing.T) {
	const fence = "```"
	tool := files{"scripts/collect.py": "print(1)\n", "references/style.md": "Be brief.\n"}
	play(t,
		finds("a link", demo("See [the guide](references/guide.md#top).", nil), "P1 broken-reference SKILL.md:5 links to references/guide.md"),
		finds("a link whose label is code", demo("See ['guide.md'](guide.md).", nil), "P1 broken-reference SKILL.md:5 links to guide.md"),
		finds("a span", demo("If it is long, follow 'references/tone.md'.", tool), "P1 broken-reference SKILL.md:5"),
		finds("bare, in Chinese", demo("请先阅读references/tone.md再开始。", tool), "P1 broken-reference SKILL.md:5"),
		finds("a script", demo("Run 'scripts/render.py'.", nil), "P0 broken-reference SKILL.md:5"),
		finds("a command", demo(fence+"bash\npython3 {baseDir}/scripts/colect.py <input file>\n"+fence, tool), "P0 broken-reference SKILL.md:6…there is scripts/collect.py"),
		finds("in a reference", demo("See [it](references/a.md).", files{"references/a.md": "Then [b](b.md).\n"}), "P1 broken-reference references/a.md:1"),
		finds("in a script", demo("Hi.", files{"scripts/a.py": "from pathlib import Path\nprint((Path(__file__).parent.parent / 'assets' / 'page.html').read_text())\n"}),
			"P0 broken-reference scripts/a.py:2 reads assets/page.html"),
		finds("in a script that can do without", demo("Hi.", files{"a.py": "try:\n    open('config.json')\nexcept OSError:\n    pass\n"})),
		finds("in a shell script", demo("Hi.", files{"scripts/a.sh": "HERE=$(cd \"$(dirname \"$0\")\" && pwd)\nbash \"$HERE/b.sh\"\n"}), "P0 broken-reference scripts/a.sh:2 runs scripts/b.sh"),
		finds("what is there", demo("Run '~/.claude/skills/demo/scripts/collect.py', see [style](./references/style.md), [web](https://example.com/a.md) and [top](#top).", tool)),
		finds("examples and stand-ins", demo("For example, 'scripts/rotate.py'. Try 'python scripts/script_name.py' and 'references/<topic>.md'.\n"+fence+"md\n[a](b.md)\n"+fence, tool)),
		finds("the project's files", demo("In the checkout, run 'python scripts/train/launch.py'. Analyse 'scripts/app.js' and 'src/main.py'. Use the linter''s 'references/rules.md'.", nil)),
		finds("a script that may be there", demo("If 'scripts/tune.py' exists:\n"+fence+"sh\npython3 scripts/tune.py\n"+fence, tool), "P2 broken-reference"),
		finds("lines that each change folder", demo(fence+"sh\ncd scripts && python collect.py\ncd scripts && python collect.py\n"+fence, tool)),
		finds("a neighbour's script", files{"demo/SKILL.md": manual("demo", "With the draw skill, run 'python scripts/draw.py'."), "draw/SKILL.md": manual("draw", "Hi."), "draw/scripts/draw.py": ""}),
		finds("a file that a step makes", demo("1. Save the logo to 'assets/logo.png'.\n2. Embed 'assets/logo.png'.", nil)),
		finds("a link to where it was written", demo("See [rules](../../AGENTS.md).", nil), "P2 broken-reference"),
	)
}

func TestScripts(t *testing.T) {
	script := func(name, text string) files { return demo("Hi.", files{"scripts/" + name: text}) }
	play(t,
		finds("Python", script("a.py", "x = 1\ndef f(:\n"), "P0 syntax scripts/a.py:2"),
		finds("Python's indentation", script("a.py", "if 1:\nx = 1\n"), "P0 syntax scripts/a.py:2"),
		finds("JavaScript", script("a.js", "let a = 1\nlet b = ;\n"), "P0 syntax scripts/a.js:2"),
		finds("TypeScript", script("a.ts", "const a: number = await f<string>()\nexport {a}\n")),
		finds("shell", script("run", "#!/bin/sh\nif true; then\n"), "P0 syntax scripts/run:2"),
		finds("configuration", demo("Hi.", files{"config.json": "{\n\"a\": 1,\n}"}), "P1 syntax config.json:3"),
		finds("an unknown module", script("a.py", "import os, no_such_module\n"), "P1 missing-dependency scripts/a.py:1 needs no_such_module"),
		finds("a module that is asked for", demo("Hi.", files{"scripts/a.py": "import no_such_module\n", "requirements.txt": "no-such-module==1\n"}), "P2 missing-dependency"),
		finds("an optional module", script("a.py", "try:\n    import no_such_module\nexcept ImportError:\n    pass\n")),
		finds("its own module", demo("Hi.", files{"scripts/a.py": "from util import x\nimport scripts.util\n", "scripts/util.py": "x = 1\n"})),
		finds("a lost module", script("a.js", "const fs = require('node:fs')\nconst u = require('./util')\n"), "P0 missing-dependency scripts/a.js:2"),
		finds("an unknown package", script("a.mjs", "import fs from 'fs'\nimport {x} from '@no/such/part'\n"), "P1 missing-dependency scripts/a.mjs:2 needs @no/such,"),
		finds("an unknown program", script("a.sh", "say() { echo \"$1\"; }\nsay hi\nfrobnicate x\n"), "P1 missing-dependency scripts/a.sh:3"),
		finds("a program that is looked for", script("a.sh", "command -v frobnicate && frobnicate x\n")),
	)
}

func TestScriptsAreNeverRun(t *testing.T) {
	play(t, finds("one named like a standard module", demo("Hi.", files{"json.py": "raise SystemExit(1)\n", "a.py": "import json\ndef f(:\n"}), "P0 syntax a.py:2"))
}
