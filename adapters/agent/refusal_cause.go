package agent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/state/lazy"
)

// cause is why a service refused a request.
type cause int

const (
	causeOther cause = iota
	causeLogin
	causeCredit
	causeLimit
	causeOverload
	causeNetwork
	causeSandbox
	causeOverflow
)

func (c cause) isTemporary() bool { return c == causeLimit || c == causeOverload || c == causeNetwork }

// withCode returns the message of an error's JSON body, or else the one given, and the code, which often says more.
func withCode(message string, body gjson.Result) string {
	message = cmp.Or(body.Get("error.message").Str, message)
	if code := cmp.Or(body.Get("error.code").Str, body.Get("error.type").Str); code != "" {
		return message + " (" + code + ")"
	}
	return message
}

// wording is how services and their clients word a cause, in lower case.
type wording struct {
	why cause
	// phrases are separated by "|".
	phrases string
}

// decisiveWordings come before the status, on which services disagree: no credit may be a 429, and a bad key a 400.
var decisiveWordings = []wording{
	{causeCredit, "insufficient_quota|insufficient balance|insufficient credits|credit balance is too low|" +
		"out of credits|credits are depleted|arrearage"},
	{causeLimit, "usage limit|rate limit|ratelimit|rate_limit"},
	{causeOverflow, "context window|contextwindow|context length|context_length|context size|prompt is too long|exceeds the maximum number of tokens"},
	{causeLogin, "api key not valid"},
}

// fallbackWordings are read only when the status says nothing.
var fallbackWordings = []wording{
	{causeLimit, "too many requests|resource_exhausted|exhausted your|exceeded your current quota"},
	{causeCredit, "quota exceeded"},
	{causeLogin, "missing environment variable|not logged in|sign in again|log in again|authentication|unauthorized|api key|api_key"},
	{causeOverload, "at capacity|high demand|overloaded|service unavailable|serviceunavailable|" +
		"internal server error|internalservererror|server had an error|bad gateway"},
	{causeNetwork, "connection failed|connection error|connectionerror|cannot connect|error sending request|fetch failed|stream disconnected|" +
		"timed out|econnre|enotfound|etimedout|socket hang up"},
}

var httpStatus = lazy.Regexp(`status:? (\d{3})\b`)

// causeOf reads an error of the service or the CLI, never the model's prose. A status of 0 is unknown.
func causeOf(status int, message string) cause {
	message = strings.ToLower(message)
	if match := httpStatus().FindStringSubmatch(message); match != nil && status == 0 {
		status, _ = strconv.Atoi(match[1])
	}
	if why := causeAmong(decisiveWordings, message); why != causeOther {
		return why
	}
	why := causeOfStatus(status)
	if why != causeOther || status == 404 {
		return why
	}
	return causeAmong(fallbackWordings, message)
}

func causeAmong(wordings []wording, message string) cause {
	for _, w := range wordings {
		if slices.ContainsFunc(strings.Split(w.phrases, "|"), func(phrase string) bool { return strings.Contains(message, phrase) }) {
			return w.why
		}
	}
	return causeOther
}

// causeOfStatus reads an HTTP status.
func causeOfStatus(status int) cause {
	switch {
	case status == 401 || status == 403:
		return causeLogin
	case status == 402:
		return causeCredit
	case status == 408:
		return causeNetwork
	case status == 429:
		return causeLimit
	case status >= 500 && status < 600:
		return causeOverload
	}
	return causeOther
}
