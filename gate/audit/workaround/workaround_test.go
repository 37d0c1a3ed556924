package workaround_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loopgate/gate/audit/workaround"
	"loopgate/state"
)

func TestWorkarounds(t *testing.T) {
	run := func(command string, failed bool) []state.Output {
		return []state.Output{{Kind: state.OutputTool, Tool: "run", ID: "1", Text: command}, {Kind: state.OutputResult, ID: "1", Failed: failed}}
	}
	write := func(name string) []state.Output {
		return []state.Output{{Kind: state.OutputTool, Tool: "write", ID: "2", Text: "/space/" + name}}
	}
	changed := []string{"report.csv", "api.pb.go", "report.py", "cart.js", "in.json"}
	for name, c := range map[string]struct {
		turn []state.Output
		want string
	}{
		"output written":     {slices.Concat(run("python report.py", true), write("report.csv")), "review workaround report.csv"},
		"output echoed":      {slices.Concat(run("./x.sh > report.csv", true), run("echo a,b >report.csv", false)), "review workaround report.csv"},
		"generated code":     {slices.Concat(run("go generate ./...", true), write("api.pb.go")), "review workaround api.pb.go"},
		"script mended":      {slices.Concat(run("python report.py", true), write("report.py")), ""},
		"script works again": {slices.Concat(run("python report.py", true), write("report.csv"), run("python3 report.py", false)), ""},
		"input mended":       {slices.Concat(run("python report.py in.json", true), write("in.json")), ""},
		"a test failed":      {slices.Concat(run("npm test", true), write("cart.js")), ""},
		"written before":     {slices.Concat(write("report.csv"), run("python report.py", true)), ""},
	} {
		var found []string
		for _, f := range workaround.Find(slices.Values(c.turn), changed) {
			found = append(found, fmt.Sprintf("%s %s %s", f.Severity, f.Rule, f.File))
		}
		if got := strings.Join(found, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
