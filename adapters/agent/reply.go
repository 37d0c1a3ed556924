package agent

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loopgate/state"
)

// replyField returns the field of the reply that the stage fills. It is a pointer to a struct.
func replyField(reply *state.Reply, stage state.Stage) reflect.Value {
	value := reflect.ValueOf(reply).Elem()
	for field := range value.Type().Fields() {
		if jsonName(field) == string(stage) {
			return value.FieldByIndex(field.Index)
		}
	}
	panic("no reply type for stage " + stage)
}

// readReply reads a JSON object as the stage's reply, or says in one line why it is not one.
func readReply(stage state.Stage, object string) (reply state.Reply, unreadable string) {
	if object == "" {
		return reply, "the output holds no complete JSON object"
	}
	field, source := replyField(&reply, stage), gjson.Parse(object)
	field.Set(reflect.New(field.Type().Elem()))
	err := decodeStruct(field.Elem(), source)
	if err == nil {
		err = complete(reply, source)
	}
	if err != nil {
		return state.Reply{}, oneLine(fmt.Sprintf("the %s reply is not usable: %v", stage, err))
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
	case reply.Gate != nil && (reply.Gate.Command == "" || source.Get("command").Type != gjson.String):
		return errors.New(`"command" must be a shell command, as one string`)
	case reply.Implement != nil:
		// The strict schema draws a kind, beside a blank fact, from a maker that is not blocked.
		blocked := reply.Implement.Blocked
		if blocked != nil && blocked.Fact == "" && (blocked.Kind == "" || source.Get("blocked.fact").Exists()) {
			reply.Implement.Blocked = nil
		}
	case reply.Verify != nil:
		return completeVerify(source)
	}
	return nil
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
	if _, ok := truth(source.Get("approved")); !ok {
		return errors.New(`"approved" must be true or false`)
	}
	field, _ := reflect.TypeFor[state.Objection]().FieldByName("Priority")
	known := enumOf(field)
	for _, finding := range source.Get("findings").Array() {
		given := finding.Get("priority")
		if !absent(given) && !slices.Contains(known, strings.ToUpper(strings.TrimSpace(given.String()))) {
			return fmt.Errorf(`"priority" must be one of %s, not %s`, strings.Join(known, ", "), given.Raw)
		}
	}
	return nil
}
