package modeltest

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

const geminiSettings = `{
	"model": {"name": "gemini-3.1-pro-preview"},
	"security": {"auth": {"selectedType": "gemini-api-key"}},
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	"telemetry": {"enabled": false},
	"privacy": {"usageStatisticsEnabled": false}
}`

// geminiProtocol is Google's streamGenerateContent.
type geminiProtocol struct{}

func (geminiProtocol) read(body gjson.Result) (schema gjson.Result, results []string) {
	for _, result := range body.Get("contents.#.parts.#.functionResponse|@flatten").Array() {
		results = append(results, result.Get("response").Raw)
	}
	return gjson.Result{}, results
}

func (geminiProtocol) write(events eventWriter, next answer) {
	var parts []string
	if text := next.say + next.reply; text != "" {
		parts = append(parts, `{"text":`+quote(text)+`}`)
	}
	switch step := next.step; {
	case step == nil:
	case step.Tool != "":
		parts = append(parts, geminiCall(step.Tool, step.Arguments))
	case step.Run != "":
		parts = append(parts, geminiCall("run_shell_command", `{"command":`+quote(step.Run)+`}`))
	default:
		parts = append(parts, geminiCall("write_file", step.writing("file_path")))
	}
	events.data(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"thoughtsTokenCount":%d,"totalTokenCount":%d}}`,
		strings.Join(parts, ","), InputTokens+CachedTokens, CachedTokens, OutputTokens-thinkingTokens, thinkingTokens, InputTokens+CachedTokens+OutputTokens)
}

func geminiCall(name, arguments string) string {
	return fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, name, arguments)
}
