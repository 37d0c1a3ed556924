package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of times in /proc.
const tick = 10 * time.Millisecond

type process struct {
	id, parent int
	name       string
	// cpu includes the children that have ended.
	cpu time.Duration
}

// processTree lists the program and its living descendants, parents first.
func (s *session) processTree() (processTree []process) {
	children := map[int][]process{}
	for _, path := range mustGet(filepath.Glob("/proc/[0-9]*/stat")) {
		stat, _ := os.ReadFile(path)
		end := strings.LastIndexByte(string(stat), ')')
		if end < 0 {
			continue // it has just ended
		}
		id, name, _ := strings.Cut(string(stat[:end]), " (")
		fields := strings.Fields(string(stat[end+1:]))
		// After the name come the state, the parent, and from the twelfth field on four CPU times.
		p := process{id: number(id), parent: number(fields[1]), name: name}
		for _, ticks := range fields[11:15] {
			p.cpu += time.Duration(number(ticks)) * tick
		}
		children[p.parent] = append(children[p.parent], p)
		if p.id == s.Cmd.Process.Pid && p.parent == os.Getpid() {
			processTree = append(processTree, p)
		}
	}
	for i := 0; i < len(processTree); i++ {
		processTree = append(processTree, children[processTree[i].id]...)
	}
	return processTree
}

// usage sums the CPU time and the peak resident memory of all but the agent.
func (s *session) usage() (cpu time.Duration, peak int) {
	for _, member := range s.processTree() {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", member.id))
		if _, kibibytes, alive := strings.Cut(string(status), "VmHWM:"); alive && member.name != agentName {
			cpu += member.cpu
			peak += number(kibibytes) << 10
		}
	}
	for _, t := range s.project.turns() {
		cpu -= t.CPU
	}
	return max(cpu, 0), peak
}

// runTime is the time that living threads have run. Unlike ticks, it is fine enough for an idle program.
func (s *session) runTime() (total time.Duration) {
	for _, member := range s.processTree() {
		for _, thread := range mustGet(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", member.id))) {
			if stat, err := os.ReadFile(thread); err == nil && member.name != agentName {
				total += time.Duration(number(string(stat)))
			}
		}
	}
	return total
}

// number reads a text's first field.
func number(text string) int { return mustGet(strconv.Atoi(strings.Fields(text)[0])) }
