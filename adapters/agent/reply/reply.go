// Package reply finds the JSON reply in what an agent printed, reads it as a stage's reply, and describes it as a schema.
package reply

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/state"
)

// stageField returns the field of the reply that the stage fills. It is a pointer to a struct.
func stageField(reply *state.Reply, stage state.Stage) reflect.Value {
	value := reflect.ValueOf(reply).Elem()
	for field := range value.Type().Fields() {
		if jsonName(field) == string(stage) {
			return value.FieldByIndex(field.Index)
		}
	}
	panic("no reply type for stage " + stage)
}

// Read reads a JSON object as the stage's reply, or says why it is not one.
func Read(stage state.Stage, object string) (reply state.Reply, unreadable string) {
	if object == "" {
		return reply, "the output holds no complete JSON object"
	}
	field, source := stageField(&reply, stage), gjson.Parse(object)
	field.Set(reflect.New(field.Type().Elem()))
	err := decodeStruct(field.Elem(), source)
	if err == nil {
		err = complete(reply, source)
	}
	if err != nil {
		return state.Reply{}, fmt.Sprintf("the %s reply is not usable: %v", stage, err)
	}
	return reply, ""
}

// complete checks that the reply has what its stage requires, and drops what is there but says nothing.
func complete(reply state.Reply, source gjson.Result) error {
	switch {
	case reply.Frame != nil:
		return completeFrame(reply.Frame)
	case reply.Model != nil && !source.Get("contradictions").Exists():
		return errors.New(`"contradictions" is missing; give [] for none`)
	case reply.Gate != nil:
		return completeGate(reply.Gate, source)
	case reply.Implement != nil:
		completeImplement(reply.Implement, source)
	case reply.Verify != nil:
		return completeVerify(source)
	}
	return nil
}

func completeGate(gate *state.GateReply, source gjson.Result) error {
	if gate.Command == "" || source.Get("command").Type != gjson.String {
		return errors.New(`"command" must be a shell command, as one string`)
	}
	return nil
}

// completeImplement drops an empty "blocked". The strict schema makes a maker that is not blocked give a kind, with a blank fact.
func completeImplement(implement *state.ImplementReply, source gjson.Result) {
	blocked := implement.Blocked
	if blocked == nil || blocked.Fact != "" {
		return
	}
	if blocked.Kind == "" || source.Get("blocked.fact").Exists() {
		implement.Blocked = nil
	}
}

func completeFrame(frame *state.FrameReply) error {
	if frame.Question != nil && frame.Question.Text == "" {
		frame.Question = nil
	}
	switch {
	case frame.Question != nil, frame.Answer != "" && len(frame.Slices) == 0:
		return nil
	case frame.Goal == "" || len(frame.Slices) == 0:
		return errors.New(`it needs a "question" with "text", an "answer", or both "goal" and "slices"`)
	}
	for i, slice := range frame.Slices {
		if slice.Title == "" || len(slice.Criteria) == 0 {
			return fmt.Errorf(`slice %d needs a "title" and "criteria"`, i+1)
		}
	}
	return nil
}

// completeVerify refuses a priority that it does not know, because dropping one could let a grave finding through.
func completeVerify(source gjson.Result) error {
	if _, ok := boolOf(source.Get("approved")); !ok {
		return errors.New(`"approved" must be true or false`)
	}
	field, _ := reflect.TypeFor[state.Objection]().FieldByName("Priority")
	known := enumOf(field)
	for _, finding := range source.Get("findings").Array() {
		given := finding.Get("priority")
		if !IsBlank(given) && !slices.Contains(known, strings.ToUpper(strings.TrimSpace(given.String()))) {
			return fmt.Errorf(`"priority" must be one of %s, not %s`, strings.Join(known, ", "), given.Raw)
		}
	}
	return nil
}

// Price returns nil for what is not an amount of money, so that nothing lowers or corrupts the run's total.
func Price(value gjson.Result) *float64 {
	amount, ok := numberOf(value)
	if !ok || amount < 0 || amount > math.MaxInt32 {
		return nil
	}
	return &amount
}
