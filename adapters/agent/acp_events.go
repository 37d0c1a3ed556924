package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"loopgate/state"
)

// acpCall is what is known of a tool call, which an agent tells a field at a time.
type acpCall struct {
	kind, title, command string
	paths                []string
	shown                bool
}

func (s *acpSession) update(update gjson.Result) {
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		s.progress()
		s.answerPiece(update.Get("content.text").Str)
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

// learn adds what the fields say to what is known of their call.
func (s *acpSession) learn(fields gjson.Result) *acpCall {
	id := fields.Get("toolCallId").Str
	call := cmp.Or(s.calls[id], &acpCall{})
	s.calls[id] = call
	call.kind, call.title = cmp.Or(fields.Get("kind").Str, call.kind), cmp.Or(fields.Get("title").Str, call.title)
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

// tool shows a call once it has left pending, by when its subject is known.
func (s *acpSession) tool(fields gjson.Result) {
	id, status, call := fields.Get("toolCallId").Str, fields.Get("status").Str, s.learn(fields)
	if status == "" || status == "pending" {
		return
	}
	s.show(id, call)
	if status != "in_progress" {
		delete(s.calls, id)
		output := strings.Join(texts(fields.Get("content.#.content.text")), "\n")
		s.result(id, output, status == "failed" || fields.Get("rawOutput.metadata.exit").Int() != 0)
	}
}

func (s *acpSession) show(id string, call *acpCall) {
	if call.shown {
		return
	}
	call.shown = true
	switch {
	case call.kind == "execute":
		s.call(id, "run", cmp.Or(call.command, call.title))
	case len(call.paths) > 0 && call.kind != "search":
		s.call(id, cmp.Or(call.kind, "other"), s.relative(call.paths[0]))
	default:
		s.call(id, cmp.Or(call.kind, "other"), call.title)
	}
}

// serve answers the agent's requests. It was offered no files and no terminal, so it has only permission to ask for.
func (s *acpSession) serve(_ context.Context, method string, params json.RawMessage) (any, *acp.RequestError) {
	if method != acp.ClientMethodSessionRequestPermission {
		return nil, acp.NewMethodNotFound(method)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	response := acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}
	if s.over || s.cancelled.Load() {
		return response, nil
	}
	request := gjson.ParseBytes(params)
	call := s.learn(request.Get("toolCall"))
	s.show(request.Get("toolCall.toolCallId").Str, call)
	// An answer for always would be kept in the user's settings, or cover a later command that is denied.
	kind := "reject_once"
	if call.permitted(s.request) {
		kind = "allow_once"
	}
	if id := request.Get(`options.#(kind=="` + kind + `").optionId`); id.Exists() {
		response.Outcome = acp.NewRequestPermissionOutcomeSelected(acp.PermissionOptionId(id.Str))
	}
	return response, nil
}

func (c *acpCall) permitted(request Request) bool {
	switch c.kind {
	case "read", "search", "think":
		return true
	case "switch_mode":
		return false // another mode may stop asking
	case "edit", "delete", "move":
		outside := func(path string) bool { return !filepath.IsLocal(inWorkspace(request.Dir, path)) }
		// An edit that names no place could be anywhere.
		return request.Role.Writes() && len(c.paths) > 0 && !slices.ContainsFunc(c.paths, outside)
	}
	return request.Role.Writes() && deniedIn(cmp.Or(c.command, strings.Trim(c.title, "`")), request.Allow) == ""
}

// inWorkspace returns a path from the workspace's root, which an agent may know with its links resolved.
func inWorkspace(dir, path string) string {
	resolved, _ := filepath.EvalSymlinks(dir)
	for _, root := range []string{dir, resolved} {
		if below, err := filepath.Rel(root, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(below) {
			return below
		}
	}
	return filepath.Clean(path)
}

func (s *acpSession) finished(response acp.PromptResponse) {
	if s.progress(); response.StopReason != acp.StopReasonEndTurn {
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
