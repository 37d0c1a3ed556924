package proc

import (
	"os"
	"slices"
	"syscall"
	"time"
)

// EndOwned ends the processes that were started for an owner, and their descendants. It is for those that a killed loopgate left behind.
func EndOwned(owner string) {
	mark := OwnerVariable + "=" + owner
	orphans := &processTree{leader: -1, envMark: mark + "\x00", rlimitTag: ownerTag(mark), known: map[identity]bool{}}
	if slices.Contains(orphans.members(), os.Getpid()) {
		return // this process is one of them, so their owner is not gone
	}
	// SIGTERM first, since git then removes its lock files.
	orphans.signal(syscall.SIGTERM)
	deadline := time.Now().Add(stopGrace)
	for len(orphans.members()) > 0 && time.Now().Before(deadline) {
		time.Sleep(2 * time.Millisecond)
	}
	orphans.kill()
}
