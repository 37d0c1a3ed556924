package modeltest

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// claudeProtocol is Anthropic's Messages API.
type claudeProtocol struct{}

func (claudeProtocol) read(body gjson.Result) (schema gjson.Result, results []string) {
	for _, message := range body.Get("messages").Array() {
		for _, result := range message.Get(`content.#(type=="tool_result")#`).Array() {
			results = append(results, result.Get("content").String())
		}
	}
	return body.Get(`tools.#(name=="StructuredOutput").input_schema`), results
}

func (claudeProtocol) write(events eventWriter, next answer) {
	const usage = `{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":0,"output_tokens":%d}`
	events.send("message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"claude-sonnet-4-5","content":[],"usage":`+usage+`}`,
		next.id, InputTokens, CachedTokens, 1)
	tool, input := claudeCall(next)
	text, stop, index := next.say, "end_turn", 0
	if tool == "" {
		text += next.reply
	}
	if text != "" {
		events.send("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		for word := range strings.SplitAfterSeq(text, " ") {
			events.send("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":%s}`, quote(word))
		}
		events.send("content_block_stop", `,"index":0`)
		index++
	}
	if tool != "" {
		stop = "tool_use"
		events.send("content_block_start", `,"index":%d,"content_block":{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, index, next.id, tool)
		events.send("content_block_delta", `,"index":%d,"delta":{"type":"input_json_delta","partial_json":%s}`, index, quote(input))
		events.send("content_block_stop", `,"index":%d`, index)
	}
	events.send("message_delta", `,"delta":{"stop_reason":%q},"usage":`+usage, stop, InputTokens, CachedTokens, OutputTokens)
	events.send("message_stop", "")
}

func claudeCall(next answer) (tool, input string) {
	switch step := next.step; {
	case step != nil && step.Run != "":
		return "Bash", fmt.Sprintf(`{"command":%s}`, quote(step.Run))
	case step != nil:
		return "Write", step.writing("file_path")
	case strings.HasPrefix(next.reply, "{"):
		return "StructuredOutput", next.reply
	}
	return "", ""
}
