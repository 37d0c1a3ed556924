package proc

// macOS cannot read another process's limits, so processes carry no tag there.

func setRlimitTag(int, uint64) {}
func rlimitTagOf(int) uint64   { return 0 }
