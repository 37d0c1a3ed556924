package proc

import "golang.org/x/sys/unix"

// A process can leave its session and clear its environment, but its resource limits pass to all
// its descendants. Linux has long ignored the limit on file locks, so its value can serve as a tag.

func setRlimitTag(pid int, tag uint64) {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil {
		limit.Cur = tag
		_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &limit, nil) // the session and the environment still identify it
	}
}

func rlimitTagOf(pid int) uint64 {
	var limit unix.Rlimit
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) // this fails for another user's process, which is not ours
	return limit.Cur
}
