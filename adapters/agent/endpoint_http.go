package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"loopgate/adapters/agent/reply"
	"loopgate/state"

	"github.com/tidwall/gjson"
)

const (
	completionsPath = "/chat/completions"
	// maxResponse is many times the longest answer that a model gives, with the framing of each token.
	maxResponse = 64 << 20
)

// retryPauses come before the second and third try of a request. Longer waits are left to the run.
var retryPauses = []time.Duration{time.Second, 5 * time.Second}

type completionRequest struct {
	Model         string            `json:"model"`
	Messages      []message         `json:"messages"`
	Tools         []json.RawMessage `json:"tools"`
	Stream        bool              `json:"stream"`
	StreamOptions json.RawMessage   `json:"stream_options"`
	Effort        state.Effort      `json:"reasoning_effort,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	// Reasoning goes back to the services that gave it, which refuse a tool call without it.
	Reasoning  string     `json:"reasoning_content,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// completion is the outcome of one request.
type completion struct {
	message
	// finish is the reason that the answer ended, and slots finds a call by its index in the stream.
	finish string
	slots  map[int64]int
	usage  gjson.Result
	// problem is set if the request failed.
	problem string
	why     cause
}

// ask returns the model's next message, or records why there is none.
func (c *chat) ask(ctx context.Context) (answer message, ok bool) {
	for attempt := 0; ; attempt++ {
		got := c.post(ctx)
		c.endLine()
		c.addUsage(got.usage)
		problem := c.hideKey(got.problem)
		switch {
		case ctx.Err() != nil:
		case problem == "" && got.finish != "length":
			c.progress()
			return got.message, true
		case problem == "", got.why == causeOverflow:
			c.retrying, c.failure = nil, cmp.Or(problem, "the model reached its limit on output")
		case c.pause(ctx, attempt, got.why, problem):
			continue
		default:
			c.refuse(got.why, problem)
		}
		return message{}, false
	}
}

// pause waits before another try, if one is worth making.
func (c *chat) pause(ctx context.Context, attempt int, why cause, problem string) bool {
	if !why.isTemporary() || attempt == len(retryPauses) || time.Until(c.resetAt) > longestWait {
		return false
	}
	delay := max(retryPauses[attempt], time.Until(c.resetAt))
	c.retrying = c.newRefusal(why, problem)
	c.warn(fmt.Sprintf("%s; retry %d of %d in %s", oneLine(problem), attempt+1, len(retryPauses), delay.Round(time.Second)))
	select {
	case <-ctx.Done():
	case <-time.After(delay):
	}
	return true
}

func (c *chat) post(ctx context.Context) *completion {
	body, _ := json.Marshal(completionRequest{
		Model: c.endpoint.model, Messages: c.messages, Tools: toolsFor(c.request.Role), Effort: c.request.effort,
		Stream: true, StreamOptions: json.RawMessage(`{"include_usage":true}`),
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.url+completionsPath, bytes.NewReader(body))
	if err != nil {
		return &completion{problem: err.Error()}
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	// The code and the key go only where the user sent them.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return &completion{problem: err.Error(), why: causeNetwork}
	}
	defer response.Body.Close()
	c.resetAt = retryAfter(response.Header.Get("Retry-After"), time.Now())
	return c.receive(response)
}

func (c *chat) receive(response *http.Response) *completion {
	got := &completion{message: message{Role: "assistant"}, slots: map[int64]int{}}
	body := io.LimitReader(response.Body, maxResponse)
	c.answer.Reset()
	isStream := strings.Contains(response.Header.Get("Content-Type"), "event-stream")
	if response.StatusCode != http.StatusOK || !isStream {
		whole, _ := io.ReadAll(body)
		c.addChunk(got, gjson.ParseBytes(whole))
		if response.StatusCode != http.StatusOK || !gjson.GetBytes(whole, "choices.0").Exists() {
			got.problem = response.Status + ": " + withCode(cmp.Or(string(whole), "no answer"), gjson.ParseBytes(whole))
			got.why = causeOf(response.StatusCode, got.problem)
		}
	} else {
		c.receiveStream(got, body)
	}
	got.Content = c.answer.String()
	return got
}

func (c *chat) receiveStream(got *completion, body io.Reader) {
	lines := &lineWriter{each: func(line string) {
		data, ok := strings.CutPrefix(line, "data:")
		if strings.TrimSpace(data) == "[DONE]" {
			got.finish = cmp.Or(got.finish, "stop")
		} else if ok {
			c.addChunk(got, gjson.Parse(data))
		}
	}}
	_, _ = io.Copy(lines, body)
	lines.flush()
	if got.finish == "" && got.problem == "" {
		got.problem, got.why = "the answer broke off", causeNetwork
	}
}

// addChunk takes in a chunk of a stream, or a whole answer from a server that does not stream.
func (c *chat) addChunk(got *completion, chunk gjson.Result) {
	if problem := chunk.Get("error"); !reply.IsBlank(problem) {
		got.problem = withCode(problem.String(), chunk)
		got.why = causeOf(int(problem.Get("code").Int()), got.problem)
	}
	if usage := chunk.Get("usage"); usage.IsObject() {
		got.usage = usage
	}
	choice := chunk.Get("choices.0")
	got.finish = cmp.Or(choice.Get("finish_reason").Str, got.finish)
	for _, part := range choice.Get("[delta,message]").Array() {
		got.Reasoning += part.Get("reasoning_content").Str
		c.say(cmp.Or(part.Get("reasoning_content").Str, part.Get("reasoning").Str))
		c.addToAnswer(part.Get("content").Str)
		for _, piece := range part.Get("tool_calls").Array() {
			got.addCall(piece)
		}
	}
}

// addCall goes by the id as well as the index, since some servers give every call index 0, or none.
func (got *completion) addCall(piece gjson.Result) {
	id, index := piece.Get("id").Str, piece.Get("index").Int()
	slot, known := got.slots[index]
	reusesIndex := known && id != "" && id != got.ToolCalls[slot].ID
	if !known || reusesIndex {
		slot = len(got.ToolCalls)
		got.ToolCalls = append(got.ToolCalls, toolCall{ID: id, Type: "function"})
		got.slots[index] = slot
	}
	function := &got.ToolCalls[slot].Function
	function.Name = cmp.Or(function.Name, piece.Get("function.name").Str)
	function.Arguments += piece.Get("function.arguments").String()
}

func (c *chat) addUsage(given gjson.Result) {
	usage := tokens(given, "prompt_tokens", "prompt_tokens_details.cached_tokens", "prompt_tokens_details.cache_write_tokens", "completion_tokens")
	usage.CacheRead = max(usage.CacheRead, int(given.Get("prompt_cache_hit_tokens").Int()))
	usage.Input = max(0, usage.Input-usage.CacheRead-usage.CacheWrite)
	usage.CostUSD = knownPrice(given.Get("cost"))
	c.usage = c.usage.Plus(usage)
}
