package main

import (
	"fmt"
	"time"
)

func measureIdle(env *environment) {
	heading("Idle on screen", "", "CPU")
	env.idle("a decision waits", script{FixAt: 1}, "Verdict", " enter ")
	env.idle("the agent has been silent for ten seconds", script{StallAt: 1}, "quiet for")
}

func (env *environment) idle(name string, agent script, texts ...string) {
	const watched = 5 * time.Second
	p := env.project(agent)
	defer p.remove()
	s := p.onScreen(gatedRun...)
	defer s.kill()
	s.timeUntil(texts...)
	time.Sleep(time.Second)
	before := s.runTime()
	time.Sleep(watched)
	row(name, fmt.Sprintf("%.2f%%", 100*float64(s.runTime()-before)/float64(watched)))
}
