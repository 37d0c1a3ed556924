package agent

import (
	"io"
	"os"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// Recall reads a turn's response from its spool, after loopgate was killed before it could take note of it.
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
	var finder objectFinder
	if _, err := io.Copy(&finder, stdout); err != nil || !endsInReply(stage, finder) {
		return Response{}, false
	}
	object := finder.finish()
	response.Usage.CostUSD = price(gjson.Get(object, "cost_usd"))
	response.Reply, _ = readReply(stage, object)
	return response, true
}

func (a cliAgent) recall(request Request, stdout io.Reader) (response Response, finished bool) {
	t := newTranscript(a.cli, request)
	defer t.stop()
	read := a.reader(t)
	events := t.stdout(read.event)
	_, readErr := io.Copy(events, stdout)
	events.flush()
	t.locked(t.disarm)
	var exit proc.Exit
	if read.ended != nil {
		read.ended(&exit)
	}
	response, err := t.response(exit, readErr)
	return response, t.concluded && err == nil && response.Unreadable == ""
}
