package agent

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"loopgate/internal/modeltest"
	"loopgate/internal/testenv"
	"loopgate/state"
)

var record = flag.String("record", "", "the CLI whose turns TestRecord writes to testdata")

// standardTurns are the recordings that every CLI has. The tests that use eachRecorded replay them.
var standardTurns = map[string]modeltest.Script{
	"edit": {
		Say:   "The total skips the last item.",
		Steps: []modeltest.Step{{File: "sum.txt", Content: "6\n"}, {Run: "cat sum.txt"}, {Run: "exit 3"}},
		Reply: `{"root_cause":"off by one"}`,
	},
	"prose":    {Reply: "unexpected status 401: You've hit your usage limit, the code says."},
	"overflow": {Refusal: &modeltest.Refusal{Status: 400, Body: overflowBody}},
	"bad-key": {
		Steps:   []modeltest.Step{{File: "sum.txt", Content: "6\n"}},
		Refusal: &modeltest.Refusal{Status: 401, Body: `{"error":{"type":"authentication_error","message":"key revoked"}}`},
	},
}

// TestRecord writes the recordings of the CLI that -record names. Without that flag it does nothing.
func TestRecord(t *testing.T) {
	if *record == "" {
		return
	}
	for name, script := range standardTurns {
		t.Run(name, func(t *testing.T) {
			agent := startReal(t, *record, script, nil)
			request := agent.request(t, state.StageImplement)
			request.Spool = filepath.Join(t.TempDir(), "stdout")
			got := take(t.Context(), agent, request)
			t.Logf("reply %s, unreadable %q, error %v", asJSON(got.Reply), got.Unreadable, got.err)

			stdout, err := os.ReadFile(request.Spool)
			if err != nil {
				t.Fatal(err)
			}
			recording := bytes.ReplaceAll(stdout, []byte(agent.dir), []byte("/workspace"))
			testenv.Write(t, filepath.Join("testdata", *record), map[string]string{name + ".jsonl": string(recording)})
		})
	}
}
