package agent

import (
	"context"
	"slices"
	"strings"
	"testing"

	"loopgate/state"
	"loopgate/state/secret"
)

// recorded is an agent that streams its items and then fails.
type recorded struct {
	items []state.Output
	err   error
}

func (r recorded) Turn(_ context.Context, request Request) (Response, error) {
	for _, item := range r.items {
		request.Emit(item)
	}
	return Response{Unreadable: "it said " + streamedKey}, r.err
}

const streamedKey = "sk-test-4f9Xk2Lq8ZtR"

func streamedKeyMask() *secret.Mask { return secret.New([]string{"SOME_API_KEY=" + streamedKey}, nil) }

func TestASecretIsMaskedWhereverTheStreamSplitsIt(t *testing.T) {
	const text = "clé: " + streamedKey + ", and a last sk-"
	for cut := len("clé"); cut < len(text); cut++ {
		agent := recorded{
			items: []state.Output{
				{Kind: state.OutputText, Text: text[:cut]}, {Kind: state.OutputResult, Text: "KEY=" + streamedKey}, {Kind: state.OutputText, Text: text[cut:]},
			},
			err: state.Hinted("wait", "%w", &Refusal{Passing: true, Text: "too many calls with " + streamedKey}),
		}
		got := take(t.Context(), Masked(agent, streamedKeyMask()), Request{})
		if prose, result := got.join(state.OutputText), got.join(state.OutputResult); prose != "clé: [masked], and a last sk-" || result != "KEY=[masked]" {
			t.Errorf("cut at %d: %q and %q", cut, prose, result)
		}
		got.wantRefusal(t, true, "with [masked]")
		if strings.Contains(got.Unreadable, streamedKey) {
			t.Error(got.Unreadable)
		}
	}
}

func BenchmarkFloodOfEvents(b *testing.B) {
	agent := recorded{items: slices.Repeat([]state.Output{{Kind: state.OutputText, Text: "a few words of streamed prose, as models send\n"}}, 200_000)}
	for b.Loop() {
		_, _ = Masked(agent, streamedKeyMask()).Turn(b.Context(), Request{Emit: func(state.Output) {}})
	}
}
