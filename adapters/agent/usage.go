package agent

import (
	"loopgate/adapters/agent/reply"

	"github.com/tidwall/gjson"

	"loopgate/state"
)

// tokens reads the four counts from an object, by the CLI's names for them.
func tokens(object gjson.Result, input, cacheRead, cacheWrite, output string) state.Usage {
	if !object.IsObject() {
		return state.Usage{}
	}
	count := func(name string) int { return max(0, int(object.Get(name).Int())) }
	return state.Usage{Input: count(input), CacheRead: count(cacheRead), CacheWrite: count(cacheWrite), Output: count(output)}
}

// knownPrice is reply.Price for an agent that writes 0 when it does not know.
func knownPrice(value gjson.Result) *float64 {
	if value.Float() == 0 {
		return nil
	}
	return reply.Price(value)
}
