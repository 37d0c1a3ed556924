package change

// Counter counts keys. Rules use one to pair each thing after the change with at most one from before.
type Counter map[string]int

// Take removes one of the key, and reports whether there was one.
func (c Counter) Take(key string) bool {
	if c[key] <= 0 {
		return false
	}
	c[key]--
	return true
}

// MaxCandidates bounds each search among several things, so that a large change cannot take quadratic time.
const MaxCandidates = 24

// Candidates returns as many of the first items as a search may look at.
func Candidates[T any](list []T) []T { return list[:min(len(list), MaxCandidates)] }
