package reply

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"loopgate/state"
)

func TestReplyIsReadTolerantly(t *testing.T) {
	for _, test := range []struct {
		stage       state.Stage
		given, want string
	}{
		{"frame", `{"question":{"text":"Which?","options":["a",2],"recommended":"2"},"goal":null,"mood":"fine"}`,
			`{"question":{"text":"Which?","options":["a","2"],"recommended":2}}`},
		{"frame", `{"question":{},"answer":"","goal":"g","slices":{"title":"t","criteria":"c","high_risk":"Yes"},"authority":{"db":1}}`,
			`{"goal":"g","slices":[{"title":"t","criteria":["c"],"high_risk":true}],"authority":["{\"db\":1}"]}`},
		{"frame", `{"question":{"text":" ","recommended":0},"answer":"It rounds down.","slices":[]}`, `{"answer":"It rounds down."}`},
		{"model", `{"contradictions":[]}`, `{"contradictions":null}`},
		{"model", `{"contradictions":[null,{"claim":"a","code":5,"recommended":" CODE"}]}`,
			`{"contradictions":[{"claim":"a","code":"5","recommended":"code"}]}`},
		{"gate", `{"command":" make test ","tier":"sturdy","regenerate":false,"cases":[{"criterion":1.0,"name":"n"}],"probes":[{"name":"p","status":"200"}]}`,
			`{"command":"make test","cases":[{"criterion":1,"name":"n"}],"probes":[{"name":"p","status":200}]}`},
		{"implement", `{"blocked":{"kind":"gate","fact":""},"risks":["",null],"dependencies":false}`, `{}`},
		{"implement", `{"blocked":false}`, `{}`},
		{"implement", `{"blocked":{"kind":"External","fact":"no key"}}`, `{"blocked":{"kind":"external","fact":"no key"}}`},
		{"implement", `{"blocked":{"kind":"external"}}`, `{"blocked":{"kind":"external","fact":""}}`},
		{"verify", `{"approved":"false","findings":[{"priority":"p1","kind":"GATE","line":"n/a","text":"t"}]}`,
			`{"approved":false,"findings":[{"priority":"P1","kind":"gate","file":"","line":0,"text":"t"}]}`},
	} {
		reply, unreadable := Read(test.stage, test.given)
		if got := gjson.Get(asJSON(reply), string(test.stage)).Raw; got != test.want {
			t.Errorf("%s\n got %s %s\nwant %s", test.given, got, unreadable, test.want)
		}
	}
}

func TestReplyNeedsItsRequiredFields(t *testing.T) {
	for _, test := range []struct {
		stage       state.Stage
		given, want string
	}{
		{"frame", `{"question":{"options":["a"]}}`, `"question" with "text"`},
		{"frame", `{"goal":"g","slices":[]}`, `"slices"`},
		{"frame", `{"slices":[{"title":"t","criteria":["c"]}]}`, `"goal"`},
		{"frame", `{"goal":"g","slices":[{"title":"t","criteria":["c"]},{"title":"u","criteria":[" "]}]}`, "slice 2"},
		{"frame", `{"goal":"g","slices":["t"]}`, `"slices": want an object`},
		{"model", `{"notes":"none"}`, `"contradictions"`},
		{"gate", `{"command":" \n"}`, `"command"`},
		{"gate", `{"command":["go","test"]}`, `"command"`},
		{"verify", `{"findings":[]}`, `"approved"`},
		{"verify", `{"approved":null}`, `"approved"`},
		{"verify", `{"approved":"mostly"}`, `"approved"`},
		{"verify", `{"approved":true,"findings":[{"priority":"critical","text":"t"}]}`, `"priority"`},
	} {
		if reply, unreadable := Read(test.stage, test.given); reply != (state.Reply{}) || !strings.Contains(unreadable, test.want) {
			t.Errorf("%s: got %s, %q; want %q", test.given, asJSON(reply), unreadable, test.want)
		}
	}
}

func TestStrictSchemaClosesEveryObject(t *testing.T) {
	var check func(schema gjson.Result)
	check = func(schema gjson.Result) {
		if schema.Get("type").Str == "object" {
			if schema.Get("additionalProperties").Raw != "false" || schema.Get("required").Raw != schema.Get("properties.@keys").Raw {
				t.Errorf("not strict: %s", schema.Raw)
			}
		}
		for _, inner := range slices.Concat(schema.Get("properties.@values").Array(), schema.Get("anyOf").Array(), schema.Get("items").Array()) {
			check(inner)
		}
	}
	for _, stage := range state.Stages {
		schema, err := Strict.Schema(stage)
		if err != nil || gjson.GetBytes(schema, "type").Str != "object" || strings.Contains(string(schema), "probes") != (stage == "gate") {
			t.Fatalf("%s: %s, %v", stage, schema, err)
		}
		check(gjson.ParseBytes(schema))
	}
}

func TestLenientSchemaRequiresOnlyWhatTheReplyDoes(t *testing.T) {
	for _, test := range []struct {
		stage state.Stage
		reply string
		valid bool
	}{
		{"frame", `{"question":{"text":"Which?"}}`, true},
		{"frame", `{"question":null,"goal":"g","slices":[{"title":"t","criteria":["c"]}],"architecture":"one line"}`, true},
		{"frame", `{"goal":"g","slices":[{"title":"t"}]}`, false},
		{"model", `{}`, false},
		{"gate", `{"command":"c","probes":[{"name":"p","path":"/","steps":[{"expect":"h1","is":"absent"}]}]}`, true},
		{"gate", `{"command":"c","probes":[{"name":"p","path":"/","steps":[{"expect":"h1","is":"gone"}]}]}`, false},
		{"implement", `{}`, true},
		{"verify", `{"approved":false,"findings":[{"text":"t"}]}`, true},
		{"verify", `{"approved":false,"findings":[{"priority":"P9"}]}`, false},
	} {
		text, _ := Lenient.Schema(test.stage)
		var schema jsonschema.Schema
		if err := json.Unmarshal(text, &schema); err != nil {
			t.Fatal(err)
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(gjson.Parse(test.reply).Value()); (err == nil) != test.valid {
			t.Errorf("%s: %v", test.reply, err)
		}
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
