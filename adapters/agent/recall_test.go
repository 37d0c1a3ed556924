package agent

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"loopgate/state"
)

func TestAFinishedTurnIsRecalledFromItsSpool(t *testing.T) {
	eachRecorded(t, func(t *testing.T, name string) {
		recording, _ := filepath.Abs(filepath.Join("testdata", name, "edit.jsonl"))
		agent, request := fakeCLI(t, name, `cat "`+recording+`"`)
		request.Spool = filepath.Join(t.TempDir(), "spool")
		heard := take(t.Context(), agent, request)
		heard.wantReply(t, `{"implement":{"root_cause":"off by one"}}`)
		if recalled, finished := Recall(agent, request); !finished || asJSON(recalled) != asJSON(heard.Response) {
			t.Errorf("recalled %s (finished: %t), want %s", asJSON(recalled), finished, asJSON(heard.Response))
		}

		// Without its last event the turn had not finished, though the reply is there.
		spooled, _ := os.ReadFile(request.Spool)
		lastLine := bytes.LastIndexByte(bytes.TrimSpace(spooled), '\n')
		if err := os.Truncate(request.Spool, int64(lastLine+1)); err != nil {
			t.Fatal(err)
		}
		if _, finished := Recall(agent, request); finished {
			t.Error("a turn that was cut short counts as finished")
		}
	})
}

func TestACommandHasFinishedOnlyIfItsReplyIsItsLastWord(t *testing.T) {
	for output, want := range map[string]bool{
		"I have read it.\n{\"approved\":true}\n":      true,
		"{\"approved\":true}\nOn second thoughts,\n":  false,
		"{\"approved\":true}\n{\"approved\":false,\"": false,
		"": false,
	} {
		request := newRequest(t, "mine", state.StageVerify, t.TempDir())
		request.Spool = filepath.Join(t.TempDir(), "spool")
		if err := os.WriteFile(request.Spool, []byte(output), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, finished := Recall(command{}, request); finished != want {
			t.Errorf("%q: finished is %t", output, finished)
		}
	}
}
