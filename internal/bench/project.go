package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

type files map[string]string

const checkScript = `read total <total.txt
echo 1..1
[ "$total" = 3 ] && echo "ok 1 - total" && exit
echo "not ok 1 - total"
echo "# expected 3, got $total"
exit 1
`

// noRoundLimit keeps a run going for as long as the maker fails in new ways.
var noRoundLimit = files{"loopgate.toml": "[limits]\nrounds = 1000\nescape_after = 1000\n"}

// gatedRun starts a run in which every turn is the maker's until the check passes.
var gatedRun = []string{"loopgate", "run", "--gate", "sh check.sh", "make the total right"}

// project is a repository with a home of its own, and the script that its agent follows.
type project struct {
	*environment
	script
	home, dir string
}

// project commits a total, a check that the total fails, and any further files.
func (env *environment) project(s script, more ...files) *project {
	home := mustGet(os.MkdirTemp(env.root, "home-"))
	s.TurnLog = filepath.Join(home, "turns.jsonl")
	p := &project{environment: env, script: s, home: home, dir: filepath.Join(home, "project")}
	must(os.Mkdir(p.dir, 0o700))
	must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[user]\nname = Bench\nemail = bench@example.com\n[maintenance]\nauto = false\n"), 0o600))
	all := files{"total.txt": "2\n", "check.sh": checkScript}
	for _, some := range more {
		maps.Copy(all, some)
	}
	var commit strings.Builder
	commit.WriteString("commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 5\nStart\n")
	for name, content := range all {
		fmt.Fprintf(&commit, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
	}
	mustRun(p.command("git", "init", "--initial-branch=main"))
	load := p.command("git", "fast-import")
	load.Stdin = strings.NewReader(commit.String())
	mustRun(load)
	mustRun(p.command("git", "reset", "--hard"))
	return p
}

func (p *project) remove() { p.discard(p.home) }

func (p *project) write(some files) {
	for name, content := range some {
		must(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644))
	}
}

func (p *project) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(p.tool(argv[0]), argv[1:]...)
	cmd.Dir = p.dir
	cmd.Env = []string{
		"HOME=" + p.home, "TMPDIR=" + p.root, "PATH=" + p.tool(""), "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8",
		"TERM=xterm-256color", "COLORTERM=truecolor", scriptVariable + "=" + string(mustGet(json.Marshal(p.script))),
	}
	return cmd
}

// timeOnce times a loopgate command, which must succeed.
func (p *project) timeOnce(args ...string) time.Duration {
	return timed(func() { mustRun(p.command(append([]string{"loopgate"}, args...)...)) })
}

// timeMedian is the median time of a loopgate command that changes nothing.
func (p *project) timeMedian(args ...string) time.Duration {
	return median(3, func() time.Duration { return p.timeOnce(args...) })
}

// sources makes small files, fifty to a folder.
func sources(count int) files {
	some := files{}
	for n := range count {
		some[fmt.Sprintf("src/area%d/part%d/file%d.js", n/2500, n/50, n)] = module(n, 5, "before")
	}
	return some
}

// module is JavaScript with the word on every line.
func module(seed, lines int, word string) string {
	var code strings.Builder
	for n := range lines {
		fmt.Fprintf(&code, "export function value%d(item) { return item.count > %d ? price(item, %q) : item.base + %d; }\n", n, seed, word, n)
	}
	return code.String()
}
