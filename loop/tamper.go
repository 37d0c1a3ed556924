package loop

import (
	"slices"

	"loopgate/state"
)

// UnjudgedTampering gives a reason for each tampering that no slice's verdict has dealt with.
func UnjudgedTampering(run *state.Run) []state.Reason {
	var reasons []state.Reason
	for _, tampered := range run.Tampered {
		reason := tampered.Reason()
		judged := slices.ContainsFunc(run.Slices, func(slice *state.Slice) bool {
			return slice.Committed != nil && slices.Contains(slices.Concat(slice.Committed.Open, slice.Committed.Accepted), reason)
		})
		if !judged && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}
