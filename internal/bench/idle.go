package main

import (
	"fmt"
	"time"
)

func measureIdle(w *world) {
	heading("Idle on screen", "", "CPU")
	w.idle("a decision waits", script{FixAt: 1}, "Verdict", " enter ")
	w.idle("the agent has been silent for ten seconds", script{StallAt: 1}, "quiet for")
}

func (w *world) idle(name string, agent script, texts ...string) {
	const watched = 5 * time.Second
	p := w.project(agent)
	defer p.remove()
	s := p.onScreen(gated...)
	defer s.end()
	s.see(texts...)
	time.Sleep(time.Second)
	before := s.running()
	time.Sleep(watched)
	row(name, fmt.Sprintf("%.2f%%", 100*float64(s.running()-before)/float64(watched)))
}
