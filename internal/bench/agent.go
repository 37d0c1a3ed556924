package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// This program is the scripted agent too, when it is run under that name.
const (
	agentName      = "claude"
	scriptVariable = "BENCH_SCRIPT"
	eventSize      = 200
	eventWord      = "event-"
	stallText      = "thinking hard"
)

// script tells the agent what to do. By default the maker writes a new wrong total each round.
type script struct {
	// TurnLog is the file to which each turn adds itself as it begins, and again as it ends.
	TurnLog string
	// Events is how many the maker's first round prints.
	Events int
	// StallAt is the round that never ends, and FixAt the one that writes the right total.
	StallAt, FixAt int
	// Stuck makes every round write the same wrong total.
	Stuck bool
	// Reword is a file in which the maker changes every line.
	Reword string
}

// turn is what the agent records of one of its processes. N counts from 0, and Prompt is a size in bytes.
type turn struct {
	N, Prompt    int
	Stage        string
	Began, Ended time.Time
	CPU          time.Duration
}

var replies = map[string]string{
	"frame":     `{"goal":"The total is right","needs_model":true,"slices":[{"title":"Right total","criteria":["the total is 3"],"files":["total.txt"]}]}`,
	"model":     `{"contradictions":[]}`,
	"gate":      `{"command":"sh total_test.sh","cases":[{"criterion":1,"name":"total"}]}`,
	"implement": `{"root_cause":"The total left out the quantity of the last item.","changes":[{"file":"total.txt","why":"count it"}]}`,
	"verify":    `{"approved":true}`,
}

func playAgent() {
	now := turn{Began: time.Now(), Stage: os.Getenv("LOOPGATE_STAGE")}
	if slices.Contains(os.Args, "--version") {
		fmt.Println("2.1.0 (Claude Code)")
		return
	}
	if now.Stage == "" {
		now.Stage = "implement" // a peer has no other role
	}
	var s script
	must(json.Unmarshal([]byte(os.Getenv(scriptVariable)), &s))
	earlier := s.turns()
	now.N = len(earlier)
	now.Prompt = len(mustGet(io.ReadAll(os.Stdin)))
	s.record(now)
	switch now.Stage {
	case "gate":
		must(os.WriteFile("total_test.sh", []byte(checkScript), 0o644))
	case "implement":
		s.playMaker(len(rounds(earlier)) + 1)
	}
	fmt.Printf(`{"type":"result","subtype":"success","is_error":false,"result":"done","total_cost_usd":0.01,"structured_output":%s}`+"\n", replies[now.Stage])
	var usage syscall.Rusage
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	now.Ended = time.Now()
	now.CPU = time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	s.record(now)
}

func (s script) playMaker(round int) {
	if round == 1 {
		flood(s.Events)
	}
	total := "wrong-" + letters(round)
	switch {
	case round == s.StallAt:
		fmt.Println(eventHead + stallText + eventTail)
		time.Sleep(time.Hour)
	case round == s.FixAt:
		total = "3"
	case s.Stuck:
		total = "4"
	}
	must(os.WriteFile("total.txt", []byte(total+"\n"), 0o644))
	if s.Reword != "" {
		must(os.WriteFile(s.Reword, bytes.ReplaceAll(mustGet(os.ReadFile(s.Reword)), []byte("before"), []byte("after")), 0o644))
	}
}

const (
	eventHead = `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"`
	eventTail = `\n"}]},"session_id":"bench"}`
)

func flood(events int) {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	prose := strings.Repeat(" of an agent that says far too much", 4)[:eventSize-len(eventHead+eventWord+"123456789"+eventTail+"\n")]
	for n := range events {
		mustGet(fmt.Fprintf(out, "%s%s%09d%s%s\n", eventHead, eventWord, n, prose, eventTail))
	}
	must(out.Flush())
}

// letters spells a number without digits, which a failure's fingerprint might ignore.
func letters(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'q' }, fmt.Sprint(n))
}

func (s script) record(t turn) {
	log := mustGet(os.OpenFile(s.TurnLog, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	defer log.Close()
	must(json.NewEncoder(log).Encode(t))
}

// turns reads the log as far as it is written.
func (s script) turns() (turns []turn) {
	log, _ := os.ReadFile(s.TurnLog)
	for line := range bytes.Lines(log) {
		var t turn
		if json.Unmarshal(line, &t) == nil {
			turns = append(turns[:t.N], t)
		}
	}
	return turns
}

// rounds picks the maker's turns.
func rounds(turns []turn) []turn {
	return slices.DeleteFunc(turns, func(t turn) bool { return t.Stage != "implement" })
}
