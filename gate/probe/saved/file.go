package saved

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"loopgate/state"
	"loopgate/state/words"
)

// Encode writes probes as the [[probe]] tables of a configuration file, a step to a line.
func Encode(probes []state.Probe) []byte {
	var file []byte
	for _, probe := range probes {
		steps := probe.Steps
		probe.Steps = nil
		file = fmt.Appendf(file, "\n[[probe]]\n%s\n", strings.Join(assignments(probe), "\n"))
		if len(steps) > 0 {
			file = append(file, "steps = [\n"...)
			for _, step := range steps {
				file = fmt.Appendf(file, "  { %s },\n", strings.Join(assignments(step), ", "))
			}
			file = append(file, "]\n"...)
		}
	}
	return bytes.TrimPrefix(file, []byte("\n"))
}

// assignments gives a flat struct's keys with their values. The library would make a table of each step.
func assignments[T state.Probe | state.ProbeStep](value T) []string {
	text, _ := toml.Marshal(value) // strings and numbers always encode
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

// Decode reads and validates a file of [[probe]] tables.
func Decode(content []byte) ([]state.Probe, error) {
	const hint = "the file holds [[probe]] tables, as loopgate.toml does"
	var file struct {
		Probes []state.Probe `toml:"probe"`
	}
	meta, err := toml.NewDecoder(bytes.NewReader(content)).Decode(&file)
	if err != nil {
		return nil, state.Hinted(hint, "%s", words.Truncate(err.Error(), maxError))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, state.Hinted(hint, "unknown key %q", unknown[0].String())
	}
	for i, probe := range file.Probes {
		if err := probe.Validate(); err != nil {
			return nil, fmt.Errorf("table %d: %w", i+1, err)
		}
	}
	return file.Probes, nil
}

// maxError bounds the parser's message, which may quote the file.
const maxError = 400
