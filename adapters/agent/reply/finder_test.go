package reply

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLastObject(t *testing.T) {
	const reply = `{"approved":true}`
	for _, test := range []struct{ name, text, want string }{
		{"alone", reply, reply},
		{"none", "all done { really }", ""},
		{"fenced", "Here:\r\n```json\r\n" + reply + "\r\n```\r\nBye.", reply},
		{"the last of several", `{"approved":false} and then ` + reply + ".", reply},
		{"nested", `{"a":{"b":[{"c":"}"}]}} ok`, `{"a":{"b":[{"c":"}"}]}}`},
		{"pretty", "x\n{\r\n  \"a\": [\r\n{\"b\": 1}\r\n]\r\n}\r\n", "{\r\n  \"a\": [\r\n{\"b\": 1}\r\n]\r\n}"},
		{"after an open brace", "if (x) { it's 5\" wide\n" + reply, reply},
		{"after an open string", `the map {"key is ` + reply, reply},
		{"after an open key", `the map {"key" ` + reply, reply},
		{"after an open value", "it begins {\"key\":\n" + reply + "\n", reply},
		{"inside doubled braces", "{" + reply + "}", reply},
		{"before stray braces", reply + "\nSee func f() {} and {x: 1} and {\"other\": ... and \"}", reply},
		{"empty", "{\"log\":1}\n{}\n", "{}"},
		{"cut short", `{"approved":false,"findings":[{"approved":true},`, ""},
		{"malformed", `{"example":{"approved":true},}`, ""},
		{"a draft does not stand in for a broken reply", reply + "\nNo, wait:\n" + `{"approved":false,}`, ""},
	} {
		if got := LastObject(test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestReplySurvivesAnyProseBeforeIt(t *testing.T) {
	scraps := []string{"{", "}", `"`, `{"`, `{"a":`, "[", "]", `\`, ",", " ", "\n", "\r\n", "word", `{"a":1}`, "{}", "```", "\xff"}
	rapid.Check(t, func(t *rapid.T) {
		prose := strings.Join(rapid.SliceOf(rapid.SampledFrom(scraps)).Draw(t, "prose"), "")
		value := map[string][]string{"reply": rapid.SliceOf(rapid.SampledFrom(scraps)).Draw(t, "reply")}
		reply, _ := json.MarshalIndent(value, "", "  ")
		if rapid.Bool().Draw(t, "compact") {
			reply, _ = json.Marshal(value)
		}
		if got := LastObject(prose + "\n" + string(reply) + "\nThat's all {for now}."); got != string(reply) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestHugeOutputTakesBoundedMemory(t *testing.T) {
	reply := `{"answer":"` + strings.Repeat("long ", maxObject/8) + `","inner":{"a":1}}`
	noise := strings.Repeat("a line of a build log, with a { in it\n", maxObject/24)
	for name, text := range map[string]string{
		"amid noise":           noise + reply + noise + noise + noise,
		"after an open string": `{"a":"` + strings.Repeat("x", 4*maxObject) + "\n" + reply,
		"after deep nesting":   strings.Repeat(`{"a":`, 100_000) + "?\n" + reply,
	} {
		var finder Finder
		for chunk := range slices.Chunk([]byte(text), 64<<10) {
			if _, _ = finder.Write(chunk); cap(finder.unread) > 3*maxObject {
				t.Fatalf("%s: holds %d bytes", name, cap(finder.unread))
			}
		}
		if got := finder.Last(); got != reply {
			t.Errorf("%s: got %.40q", name, got)
		}
	}
}
