// Command bench measures loopgate beside jq, a shell loop and any peer, all with
// one scripted agent, and prints Markdown tables. It needs Linux, for /proc.
//
//	go run ./internal/bench [-only SECTION,...] [-peer PROGRAM]...
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var sections = []struct {
	name    string
	measure func(*environment)
}{
	{"peers", comparePeers},
	{"files", scaleFiles}, {"diff", scaleDiff}, {"rounds", scaleRounds}, {"runs", scaleRuns},
	{"idle", measureIdle}, {"prompts", measurePrompts},
}

func main() {
	if filepath.Base(os.Args[0]) == agentName {
		playAgent()
		return
	}
	var names, peers []string
	for _, section := range sections {
		names = append(names, section.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the sections to measure")
	binary := flag.String("loopgate", "", "the program to measure (default: build this checkout)")
	keep := flag.Bool("keep", false, "keep the scratch folder, with its repositories and runs")
	flag.Func("peer", "an installed ralph-tui, or another `program` with the arguments that make it work on plan.md", func(peer string) error {
		peers = append(peers, peer)
		return nil
	})
	flag.Parse()
	chosen := strings.Split(*only, ",")
	if flag.NArg() > 0 || slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}

	attempt("setting up", func() {
		env := &environment{root: mustGet(os.MkdirTemp("", "loopgate-bench-")), keep: *keep}
		defer env.discard(env.root)
		env.setUp(*binary, peers)
		fmt.Println(env.describe())
		for _, section := range sections {
			if slices.Contains(chosen, section.name) {
				attempt(section.name, func() { section.measure(env) })
			}
		}
	})
	if failed {
		os.Exit(1)
	}
}

// failure abandons one measurement, so that each reads as a plain script and the others still run.
type failure struct{ error }

var failed bool

// attempt does the work, and reports its failure.
func attempt(what string, work func()) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case failure:
			failed = true
			fmt.Fprintf(os.Stderr, "bench: %s: %v\n", what, reason.error)
		default:
			panic(reason)
		}
	}()
	work()
}

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func mustGet[T any](value T, err error) T {
	must(err)
	return value
}
