package agent

import (
	"io"
	"os"

	"loopgate/adapters/agent/reply"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// Recall reads a turn's response from its spool, after loopgate was killed before it could record it.
// It reports false unless the output shows that the agent had finished, and had given a readable reply.
func Recall(agent Agent, request Request) (response Response, finished bool) {
	spool, err := os.Open(request.Spool)
	if err != nil {
		return Response{}, false
	}
	defer spool.Close()
	switch agent := agent.(type) {
	case command:
		return recallCommand(request.Stage, spool)
	case cliAgent:
		return agent.recall(request, spool)
	}
	return Response{}, false
}

func recallCommand(stage state.Stage, stdout io.Reader) (response Response, finished bool) {
	var finder reply.Finder
	if _, err := io.Copy(&finder, stdout); err != nil || !finder.EndsInReply(stage) {
		return Response{}, false
	}
	object := finder.Last()
	response.Usage.CostUSD = reply.Price(gjson.Get(object, "cost_usd"))
	response.readReply(stage, object)
	return response, true
}

func (a cliAgent) recall(request Request, stdout io.Reader) (response Response, finished bool) {
	t := newTranscript(a.cli, request)
	defer t.stop()
	reader := a.reader(t)
	events := t.stdout(reader.read)
	_, readErr := io.Copy(events, stdout)
	events.flush()
	t.locked(t.stopTimer)
	var exit proc.Exit
	reader.exited(&exit)
	response, err := t.response(exit, readErr)
	return response, t.concluded && err == nil && response.Unreadable == ""
}
