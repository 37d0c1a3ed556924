package modeltest

import (
	"fmt"

	"github.com/tidwall/gjson"
)

const opencodeConfig = `{
	"model": "scripted/small", "enabled_providers": ["scripted"], "share": "disabled", "autoupdate": false,
	"provider": {"scripted": {
		"npm": "@ai-sdk/openai-compatible",
		"options": {"baseURL": "%s/v1", "apiKey": "dummy"},
		"models": {
			"small": {"tool_call": true, "cost": {"input": 2, "output": 10}, "variants": {"high": {"reasoningEffort": "high"}}},
			"large": {"tool_call": true}
		}
	}}
}`

// chatProtocol is OpenAI's Chat Completions API, which OpenCode and loopgate's own agent use.
type chatProtocol struct{}

func (chatProtocol) read(body gjson.Result) (schema gjson.Result, results []string) {
	for _, result := range body.Get(`messages.#(role=="tool")#.content`).Array() {
		results = append(results, result.String())
	}
	return gjson.Result{}, results
}

func (chatProtocol) write(events eventWriter, next answer) {
	const chunk = `{"id":"chat_%s","object":"chat.completion.chunk","choices":[{"index":0,"delta":%s}]%s}`
	if text := next.say + next.reply; text != "" {
		events.data(chunk, next.id, `{"role":"assistant","content":`+quote(text)+`}`, "")
	}
	finish := "stop"
	if next.step != nil {
		finish = "tool_calls"
		name, arguments := chatCall(next)
		events.data(chunk, next.id, fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":""}}]}`, next.id, name), "")
		events.data(chunk, next.id, `{"tool_calls":[{"index":0,"function":{"arguments":`+quote(arguments)+`}}]}`, "")
	}
	events.data(chunk, next.id, `{},"finish_reason":`+quote(finish), fmt.Sprintf(
		`,"usage":{"prompt_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d},"completion_tokens":%d,"completion_tokens_details":{"reasoning_tokens":%d}}`,
		InputTokens+CachedTokens, CachedTokens, OutputTokens, thinkingTokens))
	events.data("[DONE]")
}

func chatCall(next answer) (name, arguments string) {
	run, write, path := "bash", "write", "filePath"
	if next.request.Get(`tools.#(function.name=="read_file")`).Exists() {
		run, write, path = "run_command", "write_file", "path"
	}
	switch step := next.step; {
	case step.Tool != "":
		return step.Tool, step.Arguments
	case step.Run != "":
		return run, `{"command":` + quote(step.Run) + `}`
	default:
		return write, step.writing(path)
	}
}
