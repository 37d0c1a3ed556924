package reply

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"loopgate/state"
)

// Dialect is a way to write a reply's JSON Schema.
type Dialect int

const (
	// Lenient requires only what the reply must have, for a CLI that validates and makes the model try again.
	Lenient Dialect = iota
	// Strict is OpenAI's strict mode: every field is required, no other is allowed, and null stands for absent.
	Strict
)

// requiredFields must be given in the lenient dialect too.
var requiredFields = []string{"SlicePlan.title", "SlicePlan.criteria", "ModelReply.contradictions", "GateReply.command", "VerifyReply.approved"}

// Schema returns the JSON Schema of the stage's reply.
func (d Dialect) Schema(stage state.Stage) ([]byte, error) {
	return json.Marshal(d.describe(stageField(&state.Reply{}, stage).Type().Elem()))
}

func (d Dialect) describe(t reflect.Type) *jsonschema.Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return either(d.describe(t.Elem()), "null")
	case reflect.Struct:
		return d.object(t)
	case reflect.Slice:
		list := &jsonschema.Schema{Type: "array", Items: d.describe(t.Elem())}
		if d == Lenient && t == reflect.TypeFor[state.Lines]() {
			return either(list, "string")
		}
		return list
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Int:
		return &jsonschema.Schema{Type: "integer"}
	default:
		return &jsonschema.Schema{Type: "string"}
	}
}

func (d Dialect) object(t reflect.Type) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	if d == Strict {
		object.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}} // written as false
	}
	for field := range t.Fields() {
		name, property := jsonName(field), d.describe(field.Type)
		for _, value := range enumOf(field) {
			property.Enum = append(property.Enum, value)
		}
		object.Properties[name] = property
		object.PropertyOrder = append(object.PropertyOrder, name)
		if d == Strict || slices.Contains(requiredFields, t.Name()+"."+name) {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

func either(schema *jsonschema.Schema, other string) *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{schema, {Type: other}}}
}
