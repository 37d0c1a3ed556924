package script

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/proc"
)

// Fault is why a script does not parse.
type Fault struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Parse returns the first fault of a JavaScript or shell script, or nil. Python's come from AskPython.
func (s *Script) Parse() *Fault {
	switch s.Language {
	case Shell:
		_, err := parseShell(s.Text)
		if fault, ok := errors.AsType[syntax.ParseError](err); ok {
			return &Fault{int(fault.Pos.Line()), fault.Text}
		}
	case JS:
		loader := api.LoaderJSX
		if ext := path.Ext(s.File); ext == ".tsx" {
			loader = api.LoaderTSX
		} else if strings.HasSuffix(ext, "ts") {
			loader = api.LoaderTS
		}
		for _, fault := range api.Transform(s.Text, api.TransformOptions{Loader: loader, Sourcefile: path.Base(s.File)}).Errors {
			if fault.Location != nil {
				return &Fault{fault.Location.Line, fault.Text}
			}
		}
	}
	return nil
}

// PythonAnswer is what this machine's Python says of some scripts and modules.
type PythonAnswer struct {
	// Minor is the 11 of Python 3.11.
	Minor int `json:"minor"`
	// Faults holds one item for each script, nil for one that compiles.
	Faults []*Fault `json:"faults"`
	// Standard and Installed list those of the modules that are.
	Standard  []string `json:"standard"`
	Installed []string `json:"installed"`
}

//go:embed ask.py
var askProgram string

// AskPython has python3 compile the scripts and look for the top-level modules. It runs none of them.
func AskPython(ctx context.Context, scripts, modules []string) (PythonAnswer, error) {
	var answer PythonAnswer
	question, err := json.Marshal([][]string{scripts, modules})
	if err != nil {
		return answer, err
	}
	var stdout, stderr bytes.Buffer
	// In "/", no file of a skill can be imported in place of a standard module.
	exit, err := proc.Run(ctx, proc.Spec{
		Argv: []string{"python3", "-B", "-W", "ignore", "-c", askProgram}, Dir: "/",
		Stdin: bytes.NewReader(question), Stdout: &stdout, Stderr: &stderr,
	})
	if err != nil {
		return answer, err
	}
	if exit.Code != 0 || json.Unmarshal(stdout.Bytes(), &answer) != nil || len(answer.Faults) != len(scripts) {
		return answer, fmt.Errorf("python3 failed: %s", strings.TrimSpace(stderr.String()))
	}
	return answer, nil
}
