package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/adapters/files"
	"loopgate/adapters/proc"
	"loopgate/state"
)

const (
	readTool = `{"type":"function","function":{"name":"read_file",
		"description":"Read a file, or list the files below a folder. With search, show only the matching lines of either.",
		"parameters":{"type":"object","required":["path"],"properties":{
			"path":{"type":"string"},
			"search":{"type":"string","description":"a regular expression"},
			"from_line":{"type":"integer","description":"where to go on in a long file"}}}}}`
	writeTool = `{"type":"function","function":{"name":"write_file",
		"description":"Write a whole file. With replace, put the content in place of that text, which must occur once.",
		"parameters":{"type":"object","required":["path","content"],"properties":{
			"path":{"type":"string"},"content":{"type":"string"},"replace":{"type":"string"}}}}}`
	runTool = `{"type":"function","function":{"name":"run_command",
		"description":"Run a shell command at the repository's root. It has no input, and nothing that it starts outlives it.",
		"parameters":{"type":"object","required":["command"],"properties":{"command":{"type":"string"}}}}}`
)

var toolVerbs = map[string]string{"read_file": "read", "write_file": "write", "run_command": "run"}

func toolsFor(role state.Role) []json.RawMessage {
	if !role.Writes() {
		return []json.RawMessage{[]byte(readTool)}
	}
	return []json.RawMessage{[]byte(readTool), []byte(writeTool), []byte(runTool)}
}

// useTool carries a call out, and returns what to tell the model. Its error ends the turn; the model's mistakes do not.
func (c *chat) useTool(ctx context.Context, call *toolCall) (string, error) {
	if !gjson.Valid(call.Function.Arguments) {
		call.Function.Arguments = "{}" // or the service would refuse the conversation from here on
	}
	name, arguments := call.Function.Name, gjson.Parse(call.Function.Arguments)
	c.emitCallWith(call.ID, cmp.Or(toolVerbs[name], name), arguments)
	output, err := c.perform(ctx, name, arguments)
	if ctx.Err() != nil || state.HintOf(err) != "" {
		return "", cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		output = strings.TrimSpace(output + "\nerror: " + err.Error())
	}
	output = c.hideKey(output)
	c.emitResult(call.ID, output, err != nil)
	return cmp.Or(output, "(no output)"), nil
}

func (c *chat) perform(ctx context.Context, name string, arguments gjson.Result) (string, error) {
	given := func(key string) bool { return arguments.Get(key).Type == gjson.String }
	dir, writes := c.request.Dir, c.request.Role.Writes()
	path := inWorkspace(dir, arguments.Get("path").Str)
	switch {
	case name == "read_file" && arguments.Get("search").Str != "":
		return files.Search(ctx, dir, path, arguments.Get("search").Str)
	case name == "read_file":
		return files.Read(ctx, dir, path, int(arguments.Get("from_line").Int()))
	case !writes:
		return "", errors.New("this role is read-only: its one tool is read_file")
	case name == "write_file" && given("path") && given("content"):
		return "", files.Write(dir, path, arguments.Get("content").Str, arguments.Get("replace").Str)
	case name == "run_command" && given("command"):
		return c.runCommand(ctx, arguments.Get("command").Str)
	}
	return "", errors.New("call read_file, write_file or run_command, with its required arguments as strings in a JSON object")
}

func (c *chat) runCommand(ctx context.Context, command string) (string, error) {
	const longestCommand = 100 << 10 // Linux takes 128 KiB in one argument
	denied := deniedIn(command, c.request.Allow)
	switch {
	case denied != "":
		return "", fmt.Errorf("`%s` is not allowed here", denied)
	case len(command) > longestCommand || strings.ContainsRune(command, 0):
		return "", errors.New("the command is too long, or holds a NUL; use write_file for content")
	}
	output, request := &headTailWriter{}, c.request
	request.Timeout = commandLimit
	spec := proc.Spec{Argv: []string{"sh", "-c", command}, Stdout: output, Stderr: output, Withheld: c.endpoint.withheld}
	exit, err := request.run(ctx, spec)
	switch {
	case err != nil:
	case exit.TimedOut:
		err = fmt.Errorf("stopped after %s", commandLimit.Round(time.Second))
	case exit.Code != 0:
		err = fmt.Errorf("exit status %d", exit.Code)
	}
	return output.String(), err
}

// headTailWriter keeps the beginning and the end of an output of any length.
type headTailWriter struct {
	head, tail []byte
	dropped    int
}

func (w *headTailWriter) Write(data []byte) (int, error) {
	const half = files.MaxOutput / 2
	room := min(half-len(w.head), len(data))
	w.head = append(w.head, data[:room]...)
	w.tail = append(w.tail, data[room:]...)
	if excess := len(w.tail) - half; excess > 0 {
		w.tail = w.tail[excess:]
		w.dropped += excess
	}
	return len(data), nil
}

func (w *headTailWriter) String() string {
	gap := ""
	if w.dropped > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", w.dropped)
	}
	return strings.ToValidUTF8(string(w.head)+gap+string(w.tail), "\uFFFD")
}
