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
	"run": &Started{}, "opened": &Opened{}, "step": &StepStarted{}, "prepared": &Prepared{},
	"detected": &Detected{}, "check": &Checked{}, "stage": &Entered{}, "retry": &Retried{},
	"skipped": &Skipped{}, "turn_started": &TurnStarted{}, "turn": &TurnEnded{}, "plan": &Planned{},
	"plan_edited": &EditPlan{}, "gate_drafted": &Drafted{}, "gate_proved": &Proved{},
	"gate_locked": &Locked{}, "gate_voided": &Voided{}, "round": &Round{}, "moved": &Moved{},
	"frozen": &Frozen{}, "regression": &Regressed{}, "verified": &Verified{}, "audit": &Audited{},
	"tests_reverted": &TestsReverted{}, "strength": &Strength{}, "commit": &Committed{}, "decision": &Asked{}, "answer": &Answer{},
	"withdrawn": &Withdrawn{}, "note": &Note{}, "pause": &Pause{}, "unattended": &Unattended{},
	"ruling": &Ruling{}, "request": &GoBack{}, "limits": &Limited{}, "switched": &Switched{},
	"sleeping": &Sleeping{}, "woke": &Woke{}, "rebased": &Rebased{}, "error": &Errored{}, "result": &Result{},
	"tampered": &Tampered{},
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
}

// TypeOf returns the event's name in the journal.
func TypeOf(event Event) string { return eventNames[reflect.TypeOf(event)] }

// MarshalJSON writes one flat object: the type, the time and the event's fields.
func (e Entry) MarshalJSON() ([]byte, error) {
	head, err := json.Marshal(header{TypeOf(e.Event), e.At})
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
	var head header
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	sample, known := eventTypes[head.Type]
	if !known {
		return fmt.Errorf("unknown event %q", head.Type)
	}
	e.At = head.At
	e.Event, _ = reflect.TypeAssert[Event](reflect.New(reflect.TypeOf(sample).Elem()))
	return json.Unmarshal(data, e.Event)
}
