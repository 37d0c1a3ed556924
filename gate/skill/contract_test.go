package skill

import "testing"

func TestFields(t *testing.T) {
	with := func(name, text string) files {
		return demo("Needs jq, pyyaml and js-yaml. Run 'scripts/"+name+"'.", files{
			"scripts/" + name:      text,
			"config.json":          `{"title": "Week", "output": {"dir": "out"}, "feeds": [{"url": "u"}], "max_items": 3}`,
			"config/settings.yaml": "base: &base\n  title: Week\nreport:\n  <<: *base\n",
			"settings.toml":        "[report]\ntitle = \"Week\"\n",
		})
	}
	const load = "import json\ncfg = json.load(open('config.json'))\n"
	const node = "const fs = require('fs'), path = require('path')\nconst cfg = JSON.parse(fs.readFileSync(path.join(__dirname, '..', 'config.json'), 'utf8'))\n"
	play(t,
		finds("a subscript", with("a.py", load+"print(cfg['title'], cfg['author'])\n"), "P0 config-field scripts/a.py:3 reads the field author, which config.json lacks"),
		finds("nested, through a variable", with("a.py", load+"out = cfg['output']\nprint(f\"{out['format']}\")\n"), "P0 config-field scripts/a.py:4…output.format"),
		finds("in a list", with("a.py", load+"for feed in cfg['feeds']:\n    print(feed['url'], feed['name'])\n"), "P0 config-field scripts/a.py:4…feeds[].name"),
		finds("a silent get", with("a.py", load+"print(cfg.get('author'))\n"), "P1 config-field scripts/a.py:3"),
		finds("a default", with("a.py", load+"print(cfg.get('author', 'me'))\n"), "P2 config-field"),
		finds("a default that hides a slip", with("a.py", load+"print(cfg.get('maxItems', 5))\n"), "P1 config-field…there is max_items"),
		finds("tests and additions", with("a.py", load+"if 'a' in cfg:\n    print(cfg['a'])\nb = cfg.get('b')\nif not b: pass\ncfg['c'] = 1\nprint(cfg['c'])\n"+
			"try:\n    cfg['d']\nexcept KeyError:\n    pass\ndef f(cfg):\n    return cfg['e']\nprint([cfg['f'] for cfg in rows])\n")),
		finds("through functions", with("a.py", `import yaml
from pathlib import Path
ROOT = Path(__file__).resolve().parents[1]

def render(settings: dict) -> str:
    return settings["report"]["title"] + settings["report"]["footer"]

def load(path=ROOT / "config" / "settings.yaml"):
    with open(path, encoding="utf-8") as f:
        return yaml.safe_load(f) or {}

def main():
    print(render(load()))
`), "P0 config-field scripts/a.py:6…report.footer"),
		finds("in a class", with("a.py", "import os, tomllib\nclass R:\n    def __init__(self):\n        base = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))\n"+
			"        with open(os.path.join(base, 'settings.toml'), 'rb') as f:\n            self.cfg = tomllib.load(f)\n    def go(self):\n        return self.cfg['report']['owner']\n"),
			"P0 config-field scripts/a.py:8…settings.toml"),
		finds("from the command line", demo("Run 'python3 scripts/a.py --config site.json'.", files{
			"site.json":    `{"a": 1}`,
			"scripts/a.py": "import argparse, json\np = argparse.ArgumentParser()\np.add_argument('-c', '--config')\nargs = p.parse_args()\nprint(json.load(open(args.config))['b'])\n",
		}), "P0 config-field scripts/a.py:5…site.json"),
		finds("through a module", demo("Hi.", files{
			"config.json":       `{"a": 1}`,
			"scripts/common.py": "import json\ndef settings():\n    return json.load(open('config.json'))\n",
			"scripts/a.py":      "from common import settings\nprint(settings()['b'])\n",
		}), "P0 config-field scripts/a.py:2"),
		finds("a path that may be given", with("a.py", "import json, sys\npath = sys.argv[1] if len(sys.argv) > 1 else 'config.json'\nif json.load(open(path))['verbose']:\n    pass\n"),
			"P0 config-field scripts/a.py:3"),
		finds("through a constructor", with("a.py", "import json\nclass G:\n    def __init__(self, path):\n        self.c = self.load(path)\n    def load(self, path):\n"+
			"        return json.loads(open(path).read())\n    def run(self):\n        return self.c['author']\nG('config.json').run()\n"), "P0 config-field scripts/a.py:8"),
		finds("Python inside shell", with("a.sh", "cd \"$(dirname \"$0\")/..\"\nA=$(python3 -c \"import json; print(json.load(open('config.json'))['author'])\")\n"),
			"P0 config-field scripts/a.sh:2"),
		finds("sample data", demo("Hi.", files{"sample.json": "{}", "a.py": "import json\nprint(json.load(open('sample.json')).get('a'))\n"}), "P2 config-field"),
		finds("another file's fields", with("a.py", "import json, sys\nprint(json.load(open(sys.argv[1]))['author'])\n")),
		finds("a member", with("a.js", node+"console.log(`${cfg.title} ${cfg.output.format}`, cfg.feeds.length, cfg.title.trim())\n"), "P1 config-field scripts/a.js:3…output.format"),
		finds("destructured", with("a.js", "const {title, author, year = 1} = require('../config.json')\n"), "P1 config-field scripts/a.js:1…author"),
		finds("an ES module", with("a.mjs", "import {readFile} from 'node:fs/promises'\nimport yaml from 'js-yaml'\n"+
			"const load = async () => yaml.load(await readFile(new URL('../config/settings.yaml', import.meta.url), 'utf8'))\nconst c = await load()\nconsole.log(c.report.owner)\n"),
			"P1 config-field scripts/a.mjs:5"),
		finds("a callback", with("a.js", node+"cfg.feeds.forEach(feed => console.log(feed.name))\n"), "P1 config-field scripts/a.js:3…feeds[].name"),
		finds("JavaScript's defaults", with("a.js", node+"const a = cfg.a ?? 1, b = cfg.b || 2, c = cfg.c?.d\nif (cfg.e) console.log(cfg.e)\n")),
		finds("jq", with("a.sh", "CONFIG=\"$(dirname \"$0\")/../config.json\"\nT=$(jq -r '.title' \"$CONFIG\")\nF=$(jq -r .output.format \"$CONFIG\")\nG=$(jq '.g // 1' \"$CONFIG\")\n"),
			"P1 config-field scripts/a.sh:3…output.format"),
	)
}

func TestPaths(t *testing.T) {
	const twoScripts = "## Step 1: Draft\nRun 'python3 scripts/draft.py'.\n## Step 2: Publish\nRun 'node scripts/publish.js'."
	scripts := func(written, read string) files {
		return files{
			"scripts/draft.py":   "import os\nOUT = '" + written + "'\nos.makedirs(OUT, exist_ok=True)\nwith open(os.path.join(OUT, 'post.md'), 'w') as f:\n    f.write('x')\n",
			"scripts/publish.js": "const fs = require('fs')\nconst text = fs.readFileSync(`" + read + "/post.md`, 'utf8')\nfs.writeFileSync('output/final.html', text)\n",
		}
	}
	play(t,
		finds("two scripts", demo(twoScripts, scripts("drafts", "output")), "P0 path-contract scripts/publish.js:2 reads output/post.md…step 1 (scripts/draft.py) writes drafts/post.md"),
		finds("two scripts that agree", demo(twoScripts, scripts("drafts", "drafts"))),
		finds("words that agree over scripts that do not", demo("1. Run 'scripts/draft.py', which writes 'output/post.md'.\n2. Run 'scripts/publish.js', which reads 'output/post.md'.",
			scripts("drafts", "output")), "P0 path-contract scripts/publish.js:2"),
		finds("scripts with no steps", demo("Use the scripts.", scripts("drafts", "output")), "P0 path-contract scripts/publish.js:2"),
		finds("files in prose", demo("1. Write the draft to 'drafts/post.md'.\n2. Read 'output/post.md' and shorten it.", nil), "P1 path-contract SKILL.md:6"),
		finds("folders in prose", demo("The result is saved to 'output/'.\n## Step 1\nSave each draft in drafts/.\n## Step 2\nRead the drafts from output/ and write 'output/final.md'.", nil),
			"P1 path-contract SKILL.md:9 reads output,"),
		finds("in Chinese", demo("## 步骤 1：起草\n将初稿保存到 'drafts/初稿.md'。\n## 步骤 2：润色\n读取上一步生成的 'output/初稿.md'，润色后写入 'output/终稿.md'。", nil), "P1 path-contract SKILL.md:8"),
		finds("folders in Chinese", demo("1、把草稿写入drafts/目录。\n2、从output/目录读取草稿。", nil), "P1 path-contract SKILL.md:6"),
		finds("no numbers", demo("First write 'drafts/post.md'.\n\nThen check 'output/post.md' and, if it is long, shorten it.", nil), "P1 path-contract SKILL.md:7"),
		finds("a table", demo("| Step | Input | Output |\n|--|--|--|\n| 1 | notes.txt | 'drafts/a.md' |\n| 2 | 'output/a.md' | 'final/a.html' |", nil), "P1 path-contract SKILL.md:8"),
		finds("labelled lists", demo("## Step 1\nOutput:\n- 'drafts/a.md'\n## Step 2\n**Inputs:**\n\n- the topic\n- 'output/a.md'", nil), "P1 path-contract SKILL.md:12"),
		finds("below an unknown folder", demo("1. Save it to '{work}/drafts/a.md'.\n2. Read '{work}/output/a.md'.", nil), "P1 path-contract SKILL.md:6"),
		finds("another name", demo("1. Save the rows as 'work/rows.json'.\n2. Load 'work/items.json'.", nil), "P1 path-contract SKILL.md:6"),
		finds("commands", demo("1. 'sort notes.txt > drafts/sorted.txt'\n2. 'python3 scripts/a.py output/sorted.txt'", files{"scripts/a.py": "import sys\nprint(open(sys.argv[1]).read())\n"}),
			"P0 path-contract…reads output/sorted.txt"),
		finds("shell scripts", demo("1. Run 'scripts/a.sh'.\n2. Run 'scripts/b.sh'.", files{
			"scripts/a.sh": "mkdir -p drafts\ndate > \"drafts/$1.md\"\n", "scripts/b.sh": "for f in output/*.md; do cat \"$f\"; done\n",
		}), "P0 path-contract scripts/b.sh:1"),
		finds("a folder from the configuration", demo(twoScripts, files{
			"config.json":        `{"folder": "drafts"}`,
			"scripts/draft.py":   "import json, pathlib\n(pathlib.Path(json.load(open('config.json'))['folder']) / 'post.md').write_text('x')\n",
			"scripts/publish.js": scripts("", "output")["scripts/publish.js"],
		}), "P0 path-contract scripts/publish.js:2"),
		finds("step files", demo("1. Follow [draft](steps/01-draft.md).\n2. Follow [edit](steps/02-edit.md).", files{
			"steps/01-draft.md": "Output: `drafts/post.md`\n", "steps/02-edit.md": "Input: `output/post.md`\n",
		}), "P1 path-contract steps/02-edit.md:1"),
		finds("a chain", demo("1. Read 'data/in.csv' and write 'drafts/{topic}.md'.\n2. Move 'drafts/{topic}.md' to 'output/{topic}.md'.\n3. Read 'output/{topic}.md'.", nil)),
		finds("the user's input", demo("1. Write 'output/notes.md'.\n2. Read 'input/notes.md'.\n3. If it exists, read 'old/notes.md'.", nil)),
		finds("a short name", demo("1. Write 'drafts/post.md'.\n2. Read 'post.md'.", nil)),
		finds("formats are no paths", demo("1. 'cloud list ./a --output json'\n2. 'cloud set ./a --input yaml'", nil)),
		finds("packages are no paths", demo("1. Add 'react-aria/s2'.\n2. Import from '@acme/sdk/ui'.", nil)),
	)
}
