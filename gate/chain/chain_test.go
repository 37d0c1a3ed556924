package chain

import (
	"strings"
	"testing"

	"loopgate/internal/testenv"
)

func TestReadFindsTheStepsThatStopOthers(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{
		"strict.sh":        "#!/bin/sh -e\na\nb\necho done\n",
		"again.sh":         "sh again.sh",
		"spawn.py":         "import subprocess",
		"package.json":     `{"scripts": {"pretest": "a", "test": "npm run unit", "unit": "b; c"}}`,
		"web/package.json": `{"scripts": {"test": "d"}}`,
	})
	dryRun := func([]string, string) (string, bool) { return "cd web && a\nmake inner\nnpm run unit\n", true }
	// A step that stops others is marked "!", and one that could not be followed "?".
	for command, want := range map[string]string{
		"a; b":                                  "a b",
		"a && b && echo ok":                     "a! b",
		"set -euo pipefail; a; b || c; d":       "a! b c! d",
		"set -e; set +e; a; b":                  "a b",
		"set -e; if a; then b; fi; c":           "a b! c",
		"set -e; out=$(a); b":                   "a! b",
		"a; status=$?; b; exit $status":         "a b",
		"a || exit 1; b":                        "a! b",
		"die() { exit 1; }; a || die; b":        "a! b",
		"for x in 1 2; do a || s=1; done":       "a",
		"for x in 1 2; do a || break; done":     "a!",
		"set -e; for x in 1 2; do a; done":      "a!",
		"./strict.sh":                           "a! b",
		"sh strict.sh":                          "a b",
		"env X=1 bash -eo pipefail strict.sh":   "a! b",
		"sh -c 'a || true' && b":                "a! b",
		"npm test":                              "a! b c",
		"cd web && npm test":                    "d",
		"npm test --prefix web":                 "npm?",
		"make test":                             "a! b c",
		"python3 spawn.py; python3 -m unittest": "python3? python3",
		"sh $script":                            "sh?",
		"sh again.sh":                           Unknown + "!?",
	} {
		var got []string
		for _, step := range Read(command, dir, dryRun).Steps {
			mark := step.Words[0]
			if step.Stops {
				mark += "!"
			}
			if step.Opaque {
				mark += "?"
			}
			got = append(got, mark)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
