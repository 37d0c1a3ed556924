package agent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"loopgate/state"
)

// acpCall is what is known of a tool call, which an agent sends a field at a time.
type acpCall struct {
	kind, title, command string
	paths                []string
	shown                bool
}

func (s *acpSession) update(update gjson.Result) {
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		s.progress()
		s.addToAnswer(update.Get("content.text").Str)
	case "agent_thought_chunk":
		s.progress()
		s.say(update.Get("content.text").Str)
	case "tool_call":
		s.progress()
		s.answer.Reset()
		s.tool(update)
	case "tool_call_update":
		s.tool(update)
	case "usage_update":
		if update.Get("cost.currency").Str == "USD" {
			s.usage.CostUSD = knownPrice(update.Get("cost.amount")) // the total so far
		}
	}
}

// updateCall adds what the fields say to what is known of their call.
func (s *acpSession) updateCall(fields gjson.Result) *acpCall {
	id := fields.Get("toolCallId").Str
	call := cmp.Or(s.calls[id], &acpCall{})
	s.calls[id] = call
	call.kind = cmp.Or(fields.Get("kind").Str, call.kind)
	call.title = cmp.Or(fields.Get("title").Str, call.title)
	call.command = cmp.Or(strings.Join(texts(fields.Get("rawInput.command")), " "), call.command)
	// Every place that has been named counts, so that a later update cannot take one back.
	for _, field := range []string{"locations.#.path", `content.#(type=="diff")#.path`, "rawInput.file_path", "rawInput.filePath", "rawInput.path"} {
		for _, path := range texts(fields.Get(field)) {
			if path != "" && !slices.Contains(call.paths, path) {
				call.paths = append(call.paths, path)
			}
		}
	}
	return call
}

// tool shows a call once it is no longer pending, since only then is its subject known.
func (s *acpSession) tool(fields gjson.Result) {
	id, status := fields.Get("toolCallId").Str, fields.Get("status").Str
	call := s.updateCall(fields)
	if status == "" || status == "pending" {
		return
	}
	s.show(id, call)
	if status != "in_progress" {
		delete(s.calls, id)
		output := strings.Join(texts(fields.Get("content.#.content.text")), "\n")
		s.emitResult(id, output, status == "failed" || fields.Get("rawOutput.metadata.exit").Int() != 0)
	}
}

func (s *acpSession) show(id string, call *acpCall) {
	if call.shown {
		return
	}
	call.shown = true
	switch {
	case call.kind == "execute":
		s.emitCall(id, "run", cmp.Or(call.command, call.title))
	case len(call.paths) > 0 && call.kind != "search":
		s.emitCall(id, cmp.Or(call.kind, "other"), s.relative(call.paths[0]))
	default:
		s.emitCall(id, cmp.Or(call.kind, "other"), call.title)
	}
}

func (s *acpSession) finished(response acp.PromptResponse) {
	s.progress()
	if response.StopReason != acp.StopReasonEndTurn {
		s.failure = cmp.Or(s.failure, "it stopped with "+string(response.StopReason))
	}
	if response.Usage == nil {
		return
	}
	count := func(n *int64) int { return int(*cmp.Or(n, new(int64))) }
	given := response.Usage
	usage := state.Usage{
		Input: int(given.InputTokens), CacheRead: count(given.CachedReadTokens), CacheWrite: count(given.CachedWriteTokens),
		Output: int(given.OutputTokens) + count(given.ThoughtTokens), CostUSD: s.usage.CostUSD,
	}
	// Some agents count cached tokens among the input as well, which the total shows.
	if twice := usage.Tokens() - int(given.TotalTokens); twice > 0 && given.TotalTokens > 0 {
		usage.Input = max(0, usage.Input-min(twice, usage.CacheRead+usage.CacheWrite))
	}
	s.usage = usage
}

// texts reads a list of strings, or one.
func texts(value gjson.Result) (list []string) {
	for _, item := range value.Array() {
		list = append(list, item.Str)
	}
	return list
}
