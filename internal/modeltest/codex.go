package modeltest

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[features]
apps = false
plugins = false

[model_providers.scripted]
name = "scripted"
wire_api = "responses"
base_url = "%s/v1"
env_key = "SCRIPTED_API_KEY"
`

// codexProtocol is OpenAI's Responses API, with tools called through JavaScript as Codex's default model calls them.
type codexProtocol struct{}

func (codexProtocol) read(body gjson.Result) (schema gjson.Result, results []string) {
	for _, item := range body.Get(`input.#(type=="custom_tool_call_output")#`).Array() {
		results = append(results, item.Get("output").String())
	}
	return body.Get("text.format.schema"), results
}

func (codexProtocol) write(events eventWriter, next answer) {
	events.send("response.created", `,"response":{"id":"resp_%s"}`, next.id)
	var items []string
	for i, text := range []string{next.say, next.reply} {
		if text != "" {
			items = append(items, fmt.Sprintf(`{"type":"message","id":"msg_%s_%d","role":"assistant","content":[{"type":"output_text","text":%s}]}`,
				next.id, i, quote(text)))
		}
	}
	if next.step != nil {
		items = append(items, fmt.Sprintf(`{"type":"custom_tool_call","id":"ctc_%s","call_id":"call_%[1]s","namespace":"functions","name":"exec","input":%s}`,
			next.id, quote("text(await tools."+codexCall(*next.step)+");")))
	}
	for i, item := range items {
		events.send("response.output_item.added", `,"output_index":%d,"item":%s`, i, item)
		events.send("response.output_item.done", `,"output_index":%d,"item":%s`, i, item)
	}
	events.send("response.completed",
		`,"response":{"id":"resp_%s","usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
		next.id, InputTokens+CachedTokens, CachedTokens, OutputTokens, InputTokens+CachedTokens+OutputTokens)
}

func codexCall(step Step) string {
	if step.Run != "" {
		return fmt.Sprintf(`exec_command({"cmd":%s,"yield_time_ms":30000})`, quote(step.Run))
	}
	lines := strings.ReplaceAll(strings.TrimSuffix(step.Content, "\n"), "\n", "\n+")
	return "apply_patch(" + quote("*** Begin Patch\n*** Add File: "+step.File+"\n+"+lines+"\n*** End Patch\n") + ")"
}
