package probe_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"loopgate/gate/probe/saved"
	"loopgate/state"
)

func TestSavedProbesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return rapid.StringN(1, 20, -1).Draw(t, "text") }
		probes := []state.Probe{
			{Name: text(), Path: "/a", Viewports: []string{"390x844"}, Ignore: []string{"noise" + text()}, Steps: []state.ProbeStep{
				{Fill: text(), With: text()}, {Press: text()}, {Expect: text(), Text: text(), Inside: text(), Is: "visible"},
			}},
			{Name: text(), Request: "POST /b", Headers: []string{"A: b"}, Body: text(), Status: 201, Contains: text(), JSON: `{"a": 1}`},
		}
		if read, err := saved.Decode(saved.Encode(probes)); err != nil || !reflect.DeepEqual(read, probes) {
			t.Fatalf("%+v, %v from\n%s", read, err, saved.Encode(probes))
		}
	})
}

func TestSavedProbesAreReadable(t *testing.T) {
	const file = "[[probe]]\nname = \"login\"\npath = \"/\"\nsteps = [\n  { fill = \"#a\", with = \"x\" },\n  { press = \"Enter\" },\n]\n"
	if probes, err := saved.Decode([]byte(file)); err != nil || string(saved.Encode(probes)) != file {
		t.Errorf("%s, %v", saved.Encode(probes), err)
	}
}

func TestMalformedProbesGetOneHintedLine(t *testing.T) {
	for fields, want := range map[string]string{
		`name = "a"`:                             "either path or request",
		`path = `:                                "line 1",
		`path = "/", step = []`:                  `unknown key "probe.step"`,
		`path = "http://localhost:3000/"`:        "is not a path of the application",
		`request = "GET //other/"`:               "is not a path of the application",
		`request = "FETCH /"`:                    "is not an HTTP method",
		`request = "/", status = 20`:             "20 is not a status",
		`request = "/", json = "{a"`:             "not valid JSON",
		`request = "/", headers = ["a"]`:         "is not a header",
		`request = "/", steps = [{click = "a"}]`: "steps are for a page",
		`path = "/", body = "a"`:                 "for a request",
		`path = "/", viewports = ["phone"]`:      `"phone" is not a viewport`,
		`path = "/", ignore = [""]`:              "would hide real faults",

		`path = "/", viewports = ["390x844", "390x844"]`:     "is given twice",
		`path = "/", steps = [{click = "a", press = "b"}]`:   "step 1 needs exactly one",
		`path = "/", steps = [{click = "a", with = "b"}]`:    "with but no fill",
		`path = "/", steps = [{click = "a", inside = "b"}]`:  "no expect",
		`path = "/", steps = [{expect = "a", is = "green"}]`: `unknown value is = "green"`,
	} {
		_, err := saved.Decode([]byte("probe = [{" + fields + "}]"))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || state.HintOf(err) == "" {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}
