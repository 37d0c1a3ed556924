package proc

import "golang.org/x/sys/unix"

// A process can leave its session and clear its environment, but its resource limits pass to all
// its descendants. Linux has long ignored the limit on file locks, so that one carries a brand.

func setBrand(pid int, brand uint64) {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil {
		limit.Cur = brand
		_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &limit, nil) // the other marks still hold
	}
}

func brandOf(pid int) uint64 {
	var limit unix.Rlimit
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) // another user's process has none of ours
	return limit.Cur
}
