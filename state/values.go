package state

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Duration reads and writes as text, such as "30m".
type Duration time.Duration

// Std converts to the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

// String leaves out the units that are zero: "4h", not "4h0m0s".
func (d Duration) String() string {
	text := d.Std().String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf(`%q is not a duration such as "90s", "30m" or "4h"`, text)
	}
	*d = Duration(parsed)
	return nil
}

// Lines is a list of sentences. Agents often give one as a bare string.
type Lines []string

// UnmarshalJSON accepts a list or a string.
func (l *Lines) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = nil
	if strings.TrimSpace(one) != "" {
		*l = Lines{one}
	}
	return nil
}

// Names is a list that the configuration may also give as one string.
type Names []string

// UnmarshalTOML accepts a list or a string.
func (n *Names) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	*n = nil
	for _, item := range items {
		name, ok := item.(string)
		if !ok {
			return fmt.Errorf("want a name or a list of names, not %v", item)
		}
		*n = append(*n, name)
	}
	return nil
}
