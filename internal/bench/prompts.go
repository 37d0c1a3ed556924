package main

import (
	"fmt"

	"loopgate/state"
)

// plannedRun is a whole run, with a turn in every stage.
var plannedRun = []string{"loopgate", "run", "--yes", "--json", "make the total right"}

func measurePrompts(env *environment) {
	heading("Prompts", "", "bytes")
	p := env.project(script{FixAt: 1})
	defer p.remove()
	p.timeOnce(plannedRun[1:]...)
	for _, t := range p.turns() {
		row(fmt.Sprintf("%s, in %s", state.Stage(t.Stage).Role(), t.Stage), grouped(t.Prompt))
	}

	long := env.makersPrompts(200, noRoundLimit)
	row("maker with `--gate`, round 1", long[0].text)
	for _, round := range []int{2, 10, 200} {
		row(fmt.Sprintf("the same, round %d", round), long[round-1].against(long[0]))
	}
	for _, test := range []struct{ output, script string }{
		{"a million lines of test output", "seq -f 'cart.js: still adding item %.0f' 1000000\n"},
		{"20,000 failing tests", "seq -f 'not ok - item %.0f is counted' 20000\n"},
		{"one line of 7 MB", "printf 'Error: '; seq -s , 1000000\n"},
	} {
		noisy := files{"check.sh": test.script + "exit 1\n"}
		row("round 2, after "+test.output, env.makersPrompts(2, noisy)[1].against(long[0]))
	}
}

// makersPrompts gives the size of the prompt in each round.
func (env *environment) makersPrompts(last int, more files) (sizes []figure) {
	p := env.project(script{StallAt: last}, more)
	defer p.remove()
	s := p.headless(loopgate.json...)
	defer s.kill()
	for _, t := range s.awaitRound(last) {
		sizes = append(sizes, count(t.Prompt))
	}
	return sizes
}
