package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// acpOpening plays an agent as far as the prompt, and defines its words for what follows.
const acpOpening = `
send() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
update() { send '"method":"session/update","params":{"sessionId":"s","update":{'"$1"'}}'; }
say() { update '"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"'"$1"'"}'; }
end() { send '"id":3,"result":{"stopReason":"'"$1"'"}'; }
echo 'a banner'
read -r _; send '"id":1,"result":{"protocolVersion":1}'
read -r _; send '"id":2,"result":{"sessionId":"s"}'
read -r prompt
`

func fakeACP(t *testing.T, script string) (Agent, Request) {
	t.Helper()
	testenv.New(t).Apply(t)
	dir := t.TempDir()
	config := state.Config{Agents: map[string]state.AgentConfig{"x": {ACP: []string{"sh", "-c", script}}}}
	return mustFind(t, "x", config, dir), newRequest(t, "x", state.StageImplement, dir)
}

func TestACPPermissionGoesByRoleAndAllow(t *testing.T) {
	const asks = `send '"id":"p","method":"session/request_permission","params":{"sessionId":"s","toolCall":{"toolCallId":"c",%s},"options":[
		{"optionId":"ever","name":"","kind":"allow_always"},{"optionId":"yes","name":"","kind":"allow_once"},{"optionId":"no","name":"","kind":"reject_once"}]}'
		read -r answer; echo "$answer" > answer; end end_turn`
	for call, want := range map[string]string{ // for the checker, the maker, and a maker that may install
		`"kind":"read"`: "yes yes yes",
		`"kind":"edit","locations":[{"path":"'"$PWD"'/a/b"}]`:  "no yes yes",
		`"kind":"edit","locations":[{"path":"'"$PWD"'/../b"}]`: "no no no",
		`"kind":"edit"`:                                                          "no no no",
		`"kind":"delete","locations":[]`:                                         "no no no",
		`"kind":"move","locations":[{"path":""}]`:                                "no no no",
		`"kind":"edit","content":[{"type":"diff","path":"'"$PWD"'/a"}]`:          "no yes yes",
		`"kind":"edit","locations":[{"path":"a"}],"rawInput":{"file_path":"/a"}`: "no no no",
		`"kind":"execute","title":"npm test"`:                                    "no yes yes",
		`"kind":"execute","title":"cd web && npm i left"`:                        "no no yes",
		`"title":"a step","rawInput":{"command":["git","push","-f"]}`:            "no no no",
		`"kind":"execute","rawInput":{"command":["sh","-c","npm i x"]}`:          "no no yes",
		`"kind":"switch_mode"`:                                                   "no no no",
		`"title":"of no kind"`:                                                   "no yes yes",
	} {
		t.Run(call, func(t *testing.T) {
			agent, request := fakeACP(t, acpOpening+strings.Replace(fmt.Sprintf(asks, call), "\n\t\t", "", 1))
			for i, option := range strings.Fields(want) {
				request.Role, request.Allow.Install = []state.Role{state.Checker, state.Maker, state.Maker}[i], i == 2
				take(t.Context(), agent, request)
				if answer, _ := os.ReadFile(filepath.Join(request.Dir, "answer")); !strings.Contains(string(answer), `"optionId":"`+option+`"`) {
					t.Errorf("case %d: want %s, got %s", i, option, answer)
				}
			}
		})
	}
}

func TestACPEndings(t *testing.T) {
	fails := func(body string) string { return acpOpening + `send '"id":3,"error":` + body + `'` }
	reply := func(t *testing.T, got taken) { got.wantReply(t, `{"implement":{}}`) }
	unreadable := func(want string) func(*testing.T, taken) {
		return func(t *testing.T, got taken) { got.wantUnreadable(t, want) }
	}
	refused := func(passes bool, want string) func(*testing.T, taken) {
		return func(t *testing.T, got taken) { got.wantRefusal(t, passes, want) }
	}
	cannotStart := func(want string) func(*testing.T, taken) {
		return func(t *testing.T, got taken) { got.wantError(t, want) }
	}
	for name, test := range map[string]struct {
		script string
		check  func(*testing.T, taken)
	}{
		"stays alive":      {acpOpening + `say {; say }; end end_turn; exec sleep 300`, reply},
		"floods":           {acpOpening + `yes "$(say x)" | head -n 20000; say {}; end end_turn`, reply},
		"a 12 MB line":     {acpOpening + `say "$(yes x | head -c 24000000 | tr -d '\n')"; say {}; end end_turn`, reply},
		"asks for a file":  {acpOpening + `send '"id":9,"method":"fs/read_text_file","params":{}'; grep -q -m1 32601 && say {}; end end_turn`, reply},
		"quotes a limit":   {acpOpening + `say '429: usage limit'; end end_turn`, unreadable("no complete JSON")},
		"runs out":         {acpOpening + `say {}; end max_tokens`, unreadable("max_tokens")},
		"dies":             {acpOpening + `say {}; exit 9`, unreadable("status 9")},
		"overflows":        {fails(`{"code":-32603,"message":"prompt is too long"}`), unreadable("too long")},
		"a status as code": {fails(`{"code":429,"message":"Slow down"}`), refused(passing, "rate limit")},
		"only words":       {fails(`{"code":-32603,"message":"Internal error","data":{"details":"Overloaded"}}`), refused(passing, "Overloaded")},
		"not signed in":    {fails(`{"code":-32000,"message":"No"}`), refused(final, "sign in")},
		"no ACP agent":     {`echo 'error: unknown flag' >&2; exit 2`, cannotStart("ACP session: error: unknown flag")},
		"another version":  {strings.Replace(acpOpening, `Version":1`, `Version":7`, 1), cannotStart("version 7")},
	} {
		t.Run(name, func(t *testing.T) {
			agent, request := fakeACP(t, test.script)
			test.check(t, take(t.Context(), agent, request))
		})
	}
}

func TestACPInterruptSendsCancelAndKeepsTheCost(t *testing.T) {
	agent, request := fakeACP(t, acpOpening+`say working; read -r told; echo "$told" > told
		update '"sessionUpdate":"usage_update","used":1,"size":2,"cost":{"amount":0.25,"currency":"USD"}'; end cancelled`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request.Emit = func(item state.Output) {
		if item.Text == "working" {
			cancel()
		}
	}
	response, err := agent.Turn(ctx, request)
	told, _ := os.ReadFile(filepath.Join(request.Dir, "told"))
	if !errors.Is(err, context.Canceled) || response.Usage.Cost() != 0.25 || !strings.Contains(string(told), "session/cancel") {
		t.Errorf("got %v and %s; the agent was told %s", err, asJSON(response.Usage), told)
	}
}

func TestSilentACPAgentMeetsTheDeadline(t *testing.T) {
	agent, request := fakeACP(t, "exec sleep 300")
	request.Timeout = 50 * time.Millisecond
	take(t.Context(), agent, request).wantUnreadable(t, "time limit")
}
