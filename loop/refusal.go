package loop

import (
	"fmt"
	"slices"
	"time"

	"loopgate/state"
)

const (
	// firstWait doubles with each refusal in a row that names no time.
	firstWait = 30 * time.Second
	// resetMargin allows for a clock that differs from the service's.
	resetMargin = 2 * time.Second
	// maxRefusals in a row take half an hour of waiting.
	maxRefusals = 7
)

// refusals returns the turns in a row that a service has refused since this process took the run, the latest first.
func (r rules) refusals() []*state.Turn {
	var refused []*state.Turn
	for _, turn := range slices.Backward(r.visit.Turns) {
		if turn.Ended.Refused == nil || turn.N <= r.TurnsBefore {
			break
		}
		refused = append(refused, turn)
	}
	return refused
}

// afterRefusal moves to the fallback agent, or waits for the service, before a refused turn is taken again.
func (r rules) afterRefusal() Step {
	refused := r.refusals()
	if len(refused) == 0 {
		return nil
	}
	last, refusal := refused[0], refused[0].Ended.Refused
	if last.Waited || last.Agent != r.AgentFor(last.Role, r.lane) {
		return nil
	}
	if fallback := r.Roles.Fallback; fallback != "" && fallback != last.Agent {
		if last.Role == state.Maker && r.lane.EscalatedTo() != "" {
			// The usual maker was not refused, so it keeps the other slices.
			return record(&state.Escalated{Agent: fallback, Why: "The service refused " + last.Agent + "."})
		}
		return record(&state.Switched{Role: last.Role, Agent: fallback})
	}
	until := last.EndedAt.Add(firstWait << (len(refused) - 1))
	if refusal.ResetAt.After(last.EndedAt) {
		until = refusal.ResetAt.Add(resetMargin)
	}
	if len(refused) >= maxRefusals || until.Sub(last.EndedAt) > r.Limits.Wait.Std() {
		hint := fmt.Sprintf("`loopgate resume %s` once the service is back; limits.wait and roles.fallback let a run get past this alone", r.ID)
		return Abort{state.Hinted(hint, "%s", refusal.Text)}
	}
	return Sleep{state.Sleeping{Until: until, Why: refusal.Text}}
}
