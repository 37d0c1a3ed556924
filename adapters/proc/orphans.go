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
	orphans := &family{leader: -1, mark: mark + "\x00", brand: ownerBrand(mark), known: map[identity]bool{}}
	if slices.Contains(orphans.members(), os.Getpid()) {
		return // this process is one of them, so their owner is not gone
	}
	// SIGTERM first, since git then removes its lock files.
	for _, pid := range orphans.members() {
		_ = syscall.Kill(pid, syscall.SIGTERM)
	}
	for deadline := time.Now().Add(stopGrace); len(orphans.members()) > 0 && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
	orphans.kill()
}
