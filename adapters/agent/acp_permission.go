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
)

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
	call := s.updateCall(request.Get("toolCall"))
	s.show(request.Get("toolCall.toolCallId").Str, call)
	// An "always" answer would be kept in the user's settings, or cover a later command that is denied.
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
		below, err := filepath.Rel(root, path)
		if err == nil && filepath.IsAbs(path) && filepath.IsLocal(below) {
			return below
		}
	}
	return filepath.Clean(path)
}
