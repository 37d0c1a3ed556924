package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// eventTypes gives each event its name in the journal and the JSON stream.
var eventTypes = map[string]Event{
	"answer":         &Answer{},
	"audit":          &Audited{},
	"check":          &Checked{},
	"commit":         &Committed{},
	"decision":       &Asked{},
	"detected":       &Detected{},
	"error":          &Errored{},
	"escalated":      &Escalated{},
	"frozen":         &Frozen{},
	"gate_drafted":   &Drafted{},
	"gate_locked":    &Locked{},
	"gate_proved":    &Proved{},
	"gate_voided":    &Voided{},
	"limits":         &Limited{},
	"moved":          &Moved{},
	"note":           &Note{},
	"opened":         &Opened{},
	"pause":          &Pause{},
	"plan":           &Planned{},
	"plan_edited":    &EditPlan{},
	"prepared":       &Prepared{},
	"rebased":        &Rebased{},
	"regression":     &Regressed{},
	"request":        &GoBack{},
	"result":         &Result{},
	"retry":          &Retried{},
	"round":          &Round{},
	"ruling":         &Ruling{},
	"run":            &Started{},
	"skipped":        &Skipped{},
	"sleeping":       &Sleeping{},
	"stage":          &Entered{},
	"step":           &StepStarted{},
	"strength":       &Strength{},
	"switched":       &Switched{},
	"tampered":       &Tampered{},
	"tests_reverted": &TestsReverted{},
	"turn":           &TurnEnded{},
	"turn_started":   &TurnStarted{},
	"unattended":     &Unattended{},
	"verified":       &Verified{},
	"withdrawn":      &Withdrawn{},
	"woke":           &Woke{},
}

var eventNames = func() map[reflect.Type]string {
	names := make(map[reflect.Type]string, len(eventTypes))
	for name, event := range eventTypes {
		names[reflect.TypeOf(event)] = name
	}
	return names
}()

type header struct {
	Type string    `json:"type"`
	At   time.Time `json:"at,omitzero"`
	// Origin is nil for an event that belongs to no run, such as a usage error.
	*Origin
}

// TypeOf returns the event's name in the journal.
func TypeOf(event Event) string { return eventNames[reflect.TypeOf(event)] }

// MarshalJSON writes one flat object: the type, the time, the origin and the event's fields.
func (e Entry) MarshalJSON() ([]byte, error) {
	first := header{Type: TypeOf(e.Event), At: e.At}
	if e.Step != 0 {
		first.Origin = &e.Origin
	}
	head, err := json.Marshal(first)
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e.Event); err != nil {
		return nil, err
	}
	fields := bytes.TrimSpace(body.Bytes())[1:]
	if len(fields) == 1 {
		return head, nil
	}
	head[len(head)-1] = ','
	return append(head, fields...), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (e *Entry) UnmarshalJSON(data []byte) error {
	head := header{Origin: &Origin{}}
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	sample, known := eventTypes[head.Type]
	if !known {
		return fmt.Errorf("unknown event %q", head.Type)
	}
	e.At, e.Origin = head.At, *head.Origin
	e.Event, _ = reflect.TypeAssert[Event](reflect.New(reflect.TypeOf(sample).Elem()))
	return json.Unmarshal(data, e.Event)
}
