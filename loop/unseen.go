package loop

import (
	"cmp"
	"fmt"
	"slices"

	"loopgate/gate/census"
	"loopgate/state"
)

// addUnseenReasons keeps an old failure from excusing tests that never ran. Listing the failure
// under known_failures makes no difference, as that says nothing of the tests behind it.
func (r rules) addUnseenReasons(reasons *reviewReasons, checks []comparedCheck) {
	if !r.isLastSlice() {
		return // a later slice may yet cure the failure, and its checks run on the whole
	}
	doubt := func(what string, result *state.Checked) {
		if result != nil && result.Kind == state.KindTest && census.Partial(result.Digest) {
			reasons.add(state.CodeTestsUnseen, "%s fails, and may have left tests out: %s", what, cmp.Or(result.Unseen, "it was not seen to reach its last test"))
		}
	}
	for _, compared := range checks {
		doubt(fmt.Sprintf("the check %q", compared.Name), compared.result)
	}
	if gate := r.slice.Gate; gate != nil {
		request := gate.On(r.lane.Tree)
		isCheck := slices.ContainsFunc(checks, func(compared comparedCheck) bool {
			return compared.result.Run == request.Run && compared.result.Dir == request.Dir
		})
		if !isCheck {
			doubt("the gate's command", r.Checked(request))
		}
	}
}
