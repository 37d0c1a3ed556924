package proc

// macOS cannot read another process's limits, so there is no brand.

func setBrand(int, uint64) {}
func brandOf(int) uint64   { return 0 }
