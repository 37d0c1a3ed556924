package skill

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"loopgate/internal/testenv"
	"loopgate/state"
)

func TestDirs(t *testing.T) {
	got := Dirs(slices.Values([]string{
		"b/SKILL.md", ".claude/skills/test/SKILL.md", "b/parts/c/SKILL.md", "b/assets/x/SKILL.md", "docs/skill.md",
		"node_modules/p/SKILL.md", "pkg/testdata/bad/SKILL.md", "examples/d/SKILL.md",
	}))
	if want := []string{".claude/skills/test", "b", "b/parts/c", "examples/d"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDigest(t *testing.T) {
	tree := func(padding string) files {
		all := files{"good/SKILL.md": manual("good", "Hi."), "z/SKILL.md": "no front matter"}
		for i := range 30 {
			all[fmt.Sprintf("s%d/SKILL.md", i)] = manual(fmt.Sprint("s", i), padding+"See [it](gone.md) and [that](../../far.md).")
		}
		return all
	}
	result, moved := judge(t, Spec{Root: lay(t, tree(""))}), judge(t, Spec{Root: lay(t, tree("More.\n\n"))})
	lines := strings.Split(result.Text, "\n")
	if result.Outcome != state.Failed || len(result.Failures) != 31 || len(lines) != 20 || !strings.HasPrefix(lines[1], "P0") || strings.Contains(result.Text, "P2") {
		t.Errorf("%d failures in:\n%s", len(result.Failures), result.Text)
	}
	if !slices.Equal(result.Passed, []string{"good"}) {
		t.Errorf("passed: %v", result.Passed)
	}
	if moved.Fingerprint != result.Fingerprint || moved.Failures[1].Name != result.Failures[1].Name || moved.Failures[1].Line != result.Failures[1].Line+2 {
		t.Errorf("an edit above a finding changed it: %v, then %v", result.Failures[1], moved.Failures[1])
	}
	if fewer := judge(t, Spec{Root: lay(t, tree("")), Dirs: []string{"z"}}); fewer.Fingerprint == result.Fingerprint {
		t.Error("other findings have the same fingerprint")
	}
}

func TestTeamRules(t *testing.T) {
	const rules = `[priority]
name = "off"
step-numbers = "P2"

[[rule]]
name = "has-examples"
require = "(?m)^## Examples$"
text = "needs an Examples section"

[[rule]]
name = "no-home-paths"
priority = "P0"
files = "**"
forbid = "/Users/"

[[rule]]
name = "licensed"
files = "LICENSE*"
`
	play(t,
		finds("broken", files{rulesFile: rules, "demo/SKILL.md": manual("other", "## Step 1\n## Step 3"), "demo/a.txt": "\n/Users/me\n"},
			"P1 has-examples SKILL.md:1 needs an Examples section", "P0 no-home-paths a.txt:2", "P1 licensed", "P2 step-numbers"),
		finds("kept", files{rulesFile: rules, "demo/SKILL.md": manual("demo", "## Examples"), "demo/LICENSE": "x"}),
		finds("an unknown key", demo("Hi.", files{rulesFile: "[[rule]]\nname = 'a'\nforbit = 'x'\n"}), "P0 team-rules skill-rules.toml:3…forbit"),
		finds("a bad pattern", demo("Hi.", files{rulesFile: "[[rule]]\nname = 'a'\nforbid = '('\n"}), "P0 team-rules skill-rules.toml:3"),
	)
}

func TestMalformedCases(t *testing.T) {
	cases := func(text string) files { return demo("Hi.", files{casesFile: text}) }
	play(t,
		finds("not TOML", cases("[[case]]\nprompt = 'a' b\n"), "P0 cases cases.toml:2"),
		finds("no prompt", cases("\n[[case]]\noutputs = ['a']\n"), "P0 cases cases.toml:2…no prompt"),
		finds("nothing expected", cases("[[case]]\nprompt = 'a'\n"), "P0 cases…expects no"),
		finds("outside the skill", cases("[[case]]\nprompt = 'a'\nsteps = ['a']\nfiles = {'../x' = ''}\n"), "P0 cases…not a path inside"),
	)
}

var shelf = files{
	"fetch/SKILL.md":     manual("fetch", "1. Save the rows to 'cache/rows.json'."),
	"fetch/config.json":  `{"site": "a"}`,
	"report/SKILL.md":    manual("report", "1. Use the 'fetch' skill first.\n2. Read 'data/rows.json'.\n3. Follow [its format](../fetch/format.md).\n4. See [ours](lost.md)."),
	"report/a.js":        "console.log(require('../fetch/config.json').url)\n",
	"mail/SKILL.md":      "---\nname: mail\ndescription: Mails.\nmetadata:\n  depends-on: report\n---\nSend it.\n",
	"unrelated/SKILL.md": manual("unrelated", "We fetch a report. See [it](lost.md)."),
}

func TestGraph(t *testing.T) {
	nodes, err := Graph(t.Context(), lay(t, shelf), []string{"."})
	var got []string
	for _, node := range nodes {
		got = append(got, fmt.Sprint(node.Skill, node.Uses, node.UsedBy))
	}
	if want := []string{"fetch[] [report]", "mail[report] []", "report[fetch] [mail]", "unrelated[] []"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestDownstream(t *testing.T) {
	root := lay(t, shelf)
	expect(t, judge(t, Spec{Root: root, Dirs: []string{"fetch"}}))
	expect(t, judge(t, Spec{Root: root, Dirs: []string{"fetch"}, Changed: []string{"fetch/config.json"}}),
		"P1 config-field report/a.js:1…(upstream: fetch changed config.json)",
		"P1 broken-reference report/SKILL.md:7…(upstream: fetch changed",
		"P1 path-contract report/SKILL.md:6…(upstream: fetch changed")
	expect(t, judge(t, Spec{Root: filepath.Join(root, "fetch"), Changed: []string{"config.json"}}),
		"P1 config-field ../report/a.js:1…(upstream: fetch changed config.json)", "P1 broken-reference ../report/SKILL.md:7", "P1 path-contract ../report")

	without := maps.Clone(shelf)
	delete(without, "report/SKILL.md")
	expect(t, judge(t, Spec{Root: lay(t, without), Dirs: []string{"mail"}, Changed: []string{"report/SKILL.md"}}),
		"P1 missing-dependency mail/SKILL.md:5…(upstream: report/SKILL.md changed)")
}

func TestOddFiles(t *testing.T) {
	root := lay(t, files{"kept/demo/SKILL.md": manual("demo", "Run 'scripts/pipe.py'."), "kept/demo/scripts/a.txt": "", "skills/README": ""})
	for _, err := range []error{
		os.Symlink("../kept/demo", filepath.Join(root, "skills/demo")),
		os.Symlink(".", filepath.Join(root, "kept/demo/self")),
		syscall.Mkfifo(filepath.Join(root, "kept/demo/scripts/pipe.py"), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	result := judge(t, Spec{Root: root, Dirs: []string{"skills"}})
	if expect(t, result, "P2 syntax skills/demo/scripts/pipe.py:1…not a regular file"); !slices.Equal(result.Passed, []string{"skills/demo"}) {
		t.Errorf("passed: %v", result.Passed)
	}
}

func TestNoTextIsACrash(t *testing.T) {
	testenv.New(t).Apply(t)
	pieces := rapid.SampledFrom(append(strings.Fields("( ) [ ] { } ` ``` ' \" f\" ${ $( . ?. , : ; = => / + * # ## < > | && \\ - 1. 2 Step 第 步 读取 写入 ]( <!-- [[case]] "+
		"def function for in of if else try except KeyError import from as return lambda const self a cfg open( json.load( require( 'config.json' "+
		"scripts/a.py ../b/x.md drafts/ jq cd read write python3 \xff"), " ", " ", "\n", "\n", "\n    "))
	root := lay(t, files{"demo/config.json": `{"a": [{}]}`})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 120).Draw(r, "text"), "")
		testenv.Write(t, root, demo(text, files{"scripts/a.py": text, "scripts/a.js": text, "scripts/a.sh": text, casesFile: text, "settings.yaml": text}))
		for _, f := range judge(t, Spec{Root: root}).Findings {
			if f.File == "" || f.Line < 1 || !isPriority(f.Priority) || strings.Contains(f.Text, "\n") {
				r.Fatalf("malformed finding: %+v", f)
			}
		}
	})
}

func TestDeepNesting(t *testing.T) {
	testenv.New(t).Apply(t)
	deep := files{"a.py": strings.Repeat("[x for x in ", 20000), "a.js": strings.Repeat("if(", 20000), "b.py": "a = 'xx'\n" + strings.Repeat("a = a + a\n", 100)}
	expect(t, judge(t, Spec{Root: lay(t, demo("Hi.", deep))}), "P0 syntax a.js:1")
}

func BenchmarkLibrary(b *testing.B) {
	tree := files{}
	for i := range 500 {
		name := fmt.Sprint("skill-", i)
		tree[name+"/SKILL.md"] = manual(name, strings.Repeat("Keep the tone plain, and see [the style](references/style.md).\n", 60)+
			fmt.Sprintf("## Step 1\nUse the 'skill-%d' skill, then run 'python3 scripts/draft.py'.\n## Step 2\nRun 'node scripts/publish.js'.", i/2))
		tree[name+"/references/style.md"] = strings.Repeat("Be brief.\n", 100)
		tree[name+"/config.json"] = `{"title": "Week"}`
		tree[name+"/scripts/draft.py"] = "import json\ncfg = json.load(open('config.json'))\n" + strings.Repeat("def draft():\n    open('drafts/a.md', 'w').write(cfg['title'])\n", 20)
		tree[name+"/scripts/publish.js"] = "const fs = require('fs')\n" + strings.Repeat("console.log(fs.readFileSync('drafts/a.md', 'utf8'))\n", 20)
	}
	root := lay(b, tree)
	for b.Loop() {
		if result := judge(b, Spec{Root: root}); len(result.Passed) != 500 {
			b.Fatal(result.Text)
		}
	}
}
