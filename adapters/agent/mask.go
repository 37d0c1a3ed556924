package agent

import (
	"context"
	"errors"

	"loopgate/state"
	"loopgate/state/secret"
)

// maskedAgent keeps secrets out of an agent's stream, and out of what it says of a turn that failed.
type maskedAgent struct {
	Agent
	mask *secret.Mask
}

// Masked returns the agent with the mask's secrets hidden in everything but its reply.
func Masked(agent Agent, mask *secret.Mask) Agent {
	if mask == nil {
		return agent
	}
	return maskedAgent{agent, mask}
}

func (a maskedAgent) Turn(ctx context.Context, request Request) (Response, error) {
	emit := request.emitter()
	// Prose comes in pieces that may split a secret, so it is masked as one text.
	prose := a.mask.Writer(&textWriter{emit: emit})
	request.mask = a.mask
	request.Emit = func(item state.Output) {
		if item.Kind == state.OutputText {
			_, _ = prose.Write([]byte(item.Text))
			return
		}
		item.Text = a.mask.String(item.Text)
		emit(item)
	}
	response, err := a.Agent.Turn(ctx, request)
	_ = prose.Close() // a textWriter does not fail
	response.Unreadable = a.mask.String(response.Unreadable)
	return response, a.maskError(err)
}

// maskError returns an error that holds no secret as it is, with all that it wraps.
func (a maskedAgent) maskError(err error) error {
	if err == nil || a.mask.String(err.Error()) == err.Error() {
		return err
	}
	masked := errors.New(a.mask.String(err.Error()))
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		refusal.Text = a.mask.String(refusal.Text)
		masked = refusal
	}
	return &state.HintError{Err: masked, Hint: state.HintOf(err)}
}
