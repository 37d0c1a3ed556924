package probe

import (
	"cmp"
	"strings"

	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"
)

// describeException names the error and the module that threw it. It gives no line,
// because a dev server's module is not the file line for line.
func describeException(details *runtime.ExceptionDetails) string {
	text, module := details.Text, details.URL
	if details.Exception != nil {
		text = "Uncaught " + describeValue(details.Exception)
		// An error that a framework caught and threw again has its origin in its own stack alone.
		for line := range strings.Lines(details.Exception.Description) {
			_, address, _ := strings.Cut(line, "://")
			isOwnCode := strings.HasPrefix(address, "localhost:") && !strings.Contains(line, "node_modules")
			if isOwnCode && strings.HasPrefix(line, "    at ") {
				return text + moduleOf("http://"+address)
			}
		}
	}
	return text + moduleOf(module)
}

// moduleOf gives " (in /src/main.js)" for a module's address.
func moduleOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	start := strings.Index(rest, "/")
	if start < 0 {
		return ""
	}
	module := rest[start:]
	if end := strings.IndexAny(module, "?:)\n"); end >= 0 {
		module = module[:end]
	}
	if strings.HasPrefix(module, "/_next/") {
		return "" // a chunk's name tells nothing
	}
	return " (in " + module + ")"
}

// formatConsole joins a console call's arguments as the console would show them.
func formatConsole(args []*runtime.RemoteObject) string {
	var values []string
	for _, arg := range args {
		values = append(values, describeValue(arg))
	}
	if len(values) == 0 {
		return ""
	}
	format, values := values[0], values[1:]
	var text strings.Builder
	for i := 0; i < len(format); i++ {
		if len(values) == 0 || !startsWithVerb(format[i:]) {
			text.WriteByte(format[i])
			continue
		}
		i++
		if format[i] != 'c' { // a style shows nothing
			text.WriteString(values[0])
		}
		values = values[1:]
	}
	return strings.Join(append([]string{text.String()}, values...), " ")
}

func startsWithVerb(format string) bool {
	return len(format) > 1 && format[0] == '%' && strings.ContainsRune("sdifoOc", rune(format[1]))
}

func describeValue(value *runtime.RemoteObject) string {
	if value.Preview != nil && value.Subtype != "error" {
		var fields []string
		for _, field := range value.Preview.Properties {
			fields = append(fields, field.Name+": "+field.Value)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	text, _, _ := strings.Cut(cmp.Or(gjson.ParseBytes(value.Value).String(), value.Description), "\n    at ")
	if text == "" && value.Type != "string" {
		return cmp.Or(string(value.Subtype), string(value.Type))
	}
	return text
}
