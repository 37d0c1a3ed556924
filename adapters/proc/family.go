package proc

import (
	"bytes"
	"crypto/rand"
	"hash/crc32"
	"slices"
	"strings"
	"syscall"
	"time"
)

// process is one living entry of the system's process table.
type process struct {
	identity
	parent, session int
	// busy is set when it is running, and so may be between two programs.
	busy bool
}

// identity tells a process from a later one with the same id.
type identity struct {
	pid     int
	started uint64
}

// family is a child and all that it started. A member shares the child's session,
// carries its mark in the environment or its brand, or has been seen to descend from a member.
type family struct {
	leader int
	born   time.Time
	// mark has a name of its own, so that the marks of nested runs add up.
	mark string
	// brand is the owner's in its upper half and the family's in its lower. With no lower half, it stands for all the owner's.
	brand uint64
	known map[identity]bool
}

// OwnerVariable in a Spec's Env names the run that a child belongs to, for EndOwned.
const OwnerVariable = "LOOPGATE_OWNER"

func ownerBrand(entry string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(entry))>>2|1<<30) << 32 }

func newFamily(env []string) *family {
	f := &family{born: time.Now(), mark: "LOOPGATE_CHILD_" + rand.Text() + "=1", known: map[identity]bool{}}
	owner := f.mark
	if at := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, OwnerVariable+"=") }); at >= 0 {
		owner = env[at]
	}
	f.brand = ownerBrand(owner) | uint64(crc32.ChecksumIEEE([]byte(f.mark))|1)
	return f
}

// members returns the ids of the living members.
func (f *family) members() []int {
	children := map[int][]process{}
	var found []process
	for _, p := range processesSince(f.leader, f.born) {
		if p.session == f.leader || f.known[p.identity] || f.marked(p) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	var pids []int
	for i := 0; i < len(found); i++ {
		p := found[i]
		f.known[p.identity], pids = true, append(pids, p.pid)
		found = append(found, children[p.pid]...)
	}
	return pids
}

func (f *family) marked(p process) bool {
	if brand := brandOf(p.pid); brand == f.brand || brand>>32<<32 == f.brand {
		return true
	}
	environment, err := environ(p.pid)
	// The environment reads as empty for a moment during exec.
	for tries := 0; p.busy && err == nil && len(environment) == 0 && tries < 20; tries++ {
		time.Sleep(time.Millisecond)
		environment, err = environ(p.pid)
	}
	return bytes.Contains(environment, []byte(f.mark))
}

// kill returns when no member is left, or after a second if one cannot be killed.
func (f *family) kill() {
	for deadline := time.Now().Add(time.Second); ; time.Sleep(time.Millisecond) {
		signalled := false
		for _, pid := range f.members() {
			signalled = syscall.Kill(pid, syscall.SIGKILL) == nil || signalled
		}
		if !signalled || time.Now().After(deadline) {
			return
		}
	}
}
