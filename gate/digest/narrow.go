package digest

import "loopgate/gate/digest/runners"

// maxNarrowed is the length of the longest command that is still worth showing to a person.
const maxNarrowed = 4000

// Narrow returns a command that runs only a change's tests, where a known runner can be told so with certainty.
func Narrow(command string, change runners.Change) (runners.Narrowed, bool) {
	call, plain := runners.ParseCall(command)
	if !plain || call.Dir != "" {
		return runners.Narrowed{}, false
	}
	for _, runner := range knownRunners {
		if runner.Narrow == nil {
			continue
		}
		if narrowed := runner.Narrow(call, change); len(narrowed.Files) > 0 && len(narrowed.Command) <= maxNarrowed {
			return narrowed, true
		}
	}
	return runners.Narrowed{}, false
}
