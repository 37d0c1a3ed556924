package strength_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"loopgate/internal/testenv"
)

// rustup keeps its tool chains in the real home.
var rustupHome = cmp.Or(os.Getenv("RUSTUP_HOME"), os.Getenv("HOME")+"/.rustup")

// samples hold functions that leave little to mutate.
// Given an argument, their program checks each function. Given none, it only loads them.
var samples = []struct {
	tools          []string
	path, code     string
	mainPath, main string
	compile, run   string
	functions      int
}{
	{
		tools: []string{"go"}, path: "code.go", functions: 5,
		code: `package main

import "strings"

type Box struct{ items []string }

func Shout(s string) string { return strings.ToUpper(s) }
func NewBox(s string) *Box  { return &Box{items: strings.Fields(s)} }
func (b *Box) Add(s string) { b.items = append(b.items, s) }
func Cut(s string) (string, string, bool) { return strings.Cut(s, "=") }
func Check(s string) error { return nil }
`,
		mainPath: "main.go", main: `package main
import "os"
func main() {
	if len(os.Args) < 2 { return }
	b := NewBox("a")
	b.Add("b")
	if key, _, _ := Cut("k=v"); Shout("a") != "A" || len(b.items) != 2 || key != "k" || Check("") != nil { os.Exit(1) }
}
`,
		compile: "go build -ldflags=-w -o app code.go main.go", run: "./app",
	},
	{
		tools: []string{"python3"}, path: "shop.py", functions: 4,
		code: `def shout(s: str) -> str:
    """Loudly."""
    return s.upper()
class Box(list):
    def add(self, s):
        self.append(s)
    @property
    def last(self): return self[-1]
def each(items):
    for item in items:
        yield item
`,
		mainPath: "main.py", main: `import sys, shop
if sys.argv[1:]:
    box = shop.Box()
    box.add("a")
    assert (shop.shout("a"), box.last, list(shop.each([0]))) == ("A", "a", [0])
`,
		compile: "true", run: "python3 -B -S main.py",
	},
	{
		tools: []string{"node"}, path: "code.js", functions: 4,
		code: `const shout = (s) => s.toUpperCase()
const pick = (a, b) => a ? b : [a]
class Box {
  add(s) {
    this.last = s
  }
}
async function words(s) {
  return s
    .split(' ')
}
module.exports = { shout, pick, Box, words }
`,
		mainPath: "main.js", main: `const { shout, pick, Box, words } = require('./code')
if (process.argv[2]) words('a b').then((got) => {
  const box = new Box()
  box.add(1)
  require('assert').deepStrictEqual([shout('a'), pick(1, 2), box.last, got], ['A', 2, 1, ['a', 'b']])
})
`,
		compile: "true", run: "node main.js",
	},
	{
		tools: []string{"rustc", "cc", "ld"}, path: "code.rs", functions: 4,
		code: `pub struct Id(pub u8);
pub fn shout(s: &str) -> String {
    s.to_uppercase()
}
pub fn words<'a>(s: &'a str) -> Vec<&'a str> { s.split(' ').collect() }
pub fn read(s: &str) -> Result<u8, std::num::ParseIntError> { s.parse() }
pub fn id(n: u8) -> Id { Id(n) }
`,
		mainPath: "main.rs", main: `mod code;
fn main() {
    if std::env::args().len() > 1 {
        assert!(code::shout("a") == "A" && code::words("a b").len() == 2 && code::read("7") == Ok(7) && code::id(1).0 == 1);
    }
}
`,
		compile: "rustc --edition 2021 -o app main.rs", run: "./app",
	},
	{
		tools: []string{"cc", "as", "ld"}, path: "code.c", functions: 2,
		code: `#include <string.h>
int size(const char *s) {
  return strlen(s);
}
const char *rest(const char *s) { return strchr(s, '='); }
`,
		mainPath: "main.c", main: "#include \"code.c\"\nint main(int n, char **v) { return n > 1 && (size(\"ab\") != 2 || !rest(\"=\")); }\n",
		compile: "cc -o app main.c", run: "./app",
	},
	{
		path: "code.sh", functions: 3,
		code: `greet() {
  echo "hello $1"
}
big() {
  if [ "$1" -gt 9 ]; then return 0; fi
  false
}
upper() { tr a-z A-Z; }
`,
		mainPath: "main.sh", main: ". ./code.sh\n[ $# = 0 ] || { [ \"$(greet a)\" = 'hello a' ] && big 10 && [ \"$(echo a | upper)\" = A ]; }\n",
		compile: "sh -n code.sh", run: "sh main.sh",
	},
}

// Each function's first mutant must compile, fail a program that checks it, and leave alone one that only loads it.
func TestFirstMutantsWithRealTools(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample.path, func(t *testing.T) {
			t.Parallel()
			env, dir := testenv.New(t, sample.tools...), t.TempDir()
			env.Vars = append(env.Vars, "RUSTUP_HOME="+rustupHome)
			mutants := mutate(added(sample.path, sample.code))
			lines := map[int]bool{}
			for _, mutant := range mutants[:min(sample.functions, len(mutants))] {
				lines[mutant.Line] = true
				testenv.Write(t, dir, map[string]string{sample.path: string(mutant.Content), sample.mainPath: sample.main})
				if out, err := env.Command(dir, "sh", "-c", sample.compile+" && "+sample.run).CombinedOutput(); err != nil {
					t.Fatalf("%s does not load: %s\n%s", mutant.Change, out, mutant.Content)
				}
				if env.Command(dir, "sh", "-c", sample.run+" check").Run() == nil {
					t.Errorf("%s is not caught:\n%s", mutant.Change, mutant.Content)
				}
			}
			if len(lines) != sample.functions {
				t.Errorf("not one for each of %d functions: %s", sample.functions, strings.ReplaceAll(describe(mutants), "; ", "\n"))
			}
		})
	}
}
