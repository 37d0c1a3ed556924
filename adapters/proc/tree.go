package proc

import (
	"bytes"
	"crypto/rand"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"syscall"
	"time"
)

// process is one living entry of the system's process table.
type process struct {
	identity
	parent, session int
	// busy is set when it is running, and so may be in the middle of an exec.
	busy bool
}

// identity tells a process from a later one with the same id.
type identity struct {
	pid     int
	started uint64
}

// processTree is a child and all that it started. A process is a member if it shares the child's session,
// carries the tree's mark or tag, or has been seen to descend from a member.
type processTree struct {
	leader    int
	startedAt time.Time
	// envMark is an entry of the environment. Each tree's has a different name, so a process of a nested run carries both.
	envMark string
	// rlimitTag identifies the owner in its upper half and the tree in its lower. With a lower half of zero, it matches all the owner's trees.
	rlimitTag uint64
	known     map[identity]bool
}

// OwnerVariable in a Spec's Env names the run that a child belongs to, for EndOwned.
const OwnerVariable = "LOOPGATE_OWNER"

// ownerTag is the upper half of a tag. Its top bits are 01, so it is neither a small limit nor an unlimited one.
func ownerTag(entry string) uint64 {
	hash := crc32.ChecksumIEEE([]byte(entry))>>2 | 1<<30
	return uint64(hash) << 32
}

func newProcessTree(env []string) *processTree {
	mark := "LOOPGATE_CHILD_" + rand.Text() + "=1"
	owner := mark
	if at := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, OwnerVariable+"=") }); at >= 0 {
		owner = env[at]
	}
	tag := ownerTag(owner) | uint64(crc32.ChecksumIEEE([]byte(mark))|1)
	return &processTree{startedAt: time.Now(), envMark: mark, rlimitTag: tag, known: map[identity]bool{}}
}

// members returns the ids of the living members.
func (t *processTree) members() []int {
	children := map[int][]process{}
	var found []process
	for _, p := range processesSince(t.leader, t.startedAt) {
		if p.session == t.leader || t.known[p.identity] || t.isMarked(p) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	var pids []int
	for i := 0; i < len(found); i++ {
		p := found[i]
		t.known[p.identity] = true
		pids = append(pids, p.pid)
		found = append(found, children[p.pid]...)
	}
	return pids
}

func (t *processTree) isMarked(p process) bool {
	tag := rlimitTagOf(p.pid)
	ownerHalf := tag &^ math.MaxUint32
	if tag == t.rlimitTag || ownerHalf == t.rlimitTag {
		return true
	}
	return bytes.Contains(settledEnviron(p), []byte(t.envMark))
}

// settledEnviron reads a process's environment, which appears empty for a moment during exec.
func settledEnviron(p process) []byte {
	const retries = 20
	for try := 0; ; try++ {
		environment, err := environ(p.pid)
		mayBeInExec := p.busy && err == nil && len(environment) == 0
		if !mayBeInExec || try == retries {
			return environment
		}
		time.Sleep(time.Millisecond)
	}
}

// kill returns when no member is left, or after a second if one cannot be killed.
func (t *processTree) kill() {
	deadline := time.Now().Add(time.Second)
	for t.signal(syscall.SIGKILL) && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
}

// signal sends a signal to every member, and reports whether any received it.
func (t *processTree) signal(signal syscall.Signal) bool {
	sent := false
	for _, pid := range t.members() {
		if syscall.Kill(pid, signal) == nil {
			sent = true
		}
	}
	return sent
}
