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

	"mvdan.cc/sh/v3/syntax"

	"loopgate/adapters/proc"
	"loopgate/adapters/shell"
	"loopgate/gate/source"
)

// Fault is why a script does not parse.
type Fault struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// ShellFault returns the first fault of a shell script, or nil.
func ShellFault(text string) *Fault {
	_, err := shell.Parse(text)
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		return &Fault{Line: int(fault.Pos.Line()), Text: fault.Text}
	}
	return nil
}

// PythonAnswer is what this machine's Python says of some scripts and modules.
type PythonAnswer struct {
	// Minor is the 11 of Python 3.11.
	Minor int `json:"minor"`
	// Faults holds one item for each script, nil for one that compiles.
	Faults []*Fault `json:"faults"`
	// Standard lists the modules that are in the standard library, and Installed those that can be imported.
	Standard  []string `json:"standard"`
	Installed []string `json:"installed"`
}

//go:embed check.py
var pythonChecker string

// AskPython has python3 compile the scripts and look for the top-level modules. It runs none of them.
func AskPython(ctx context.Context, scripts, modules []string) (PythonAnswer, error) {
	var answer PythonAnswer
	err := ask(ctx, []string{"python3", "-B", "-W", "ignore", "-c", pythonChecker}, [][]string{scripts, modules}, &answer)
	if err == nil && len(answer.Faults) != len(scripts) {
		err = errors.New("python3 failed: it left out some scripts")
	}
	return answer, err
}

//go:embed check.js
var nodeChecker string

type nodeQuestion struct {
	Text       string `json:"text"`
	TypeScript bool   `json:"typescript"`
}

type nodeVerdict struct {
	// Judged is false where Node may not know the script's syntax.
	Judged bool   `json:"judged"`
	Fault  *Fault `json:"fault"`
}

// JSFaults returns the first fault of each JavaScript or TypeScript script, nil for one in which none is found.
// This machine's Node compiles them, and runs none. Where it cannot judge a script, or there is no Node, the tokens are checked.
func JSFaults(ctx context.Context, scripts []*Script) []*Fault {
	questions := make([]nodeQuestion, len(scripts))
	for i, s := range scripts {
		questions[i] = nodeQuestion{Text: s.Text, TypeScript: s.isTypeScript()}
	}
	var verdicts []nodeVerdict
	err := ask(ctx, []string{"node", "--experimental-vm-modules", "--no-warnings", "-e", nodeChecker}, questions, &verdicts)
	if err != nil || len(verdicts) != len(scripts) {
		verdicts = make([]nodeVerdict, len(scripts))
	}
	faults := make([]*Fault, len(scripts))
	for i, s := range scripts {
		// Node takes a .tsx file for TypeScript without markup, so its verdict does not count.
		if verdicts[i].Judged && path.Ext(s.File) != ".tsx" {
			faults[i] = verdicts[i].Fault
		} else {
			faults[i] = s.tokenFault()
		}
	}
	return faults
}

func (s *Script) isTypeScript() bool { return source.HasAnySuffix(s.File, ".ts", ".mts", ".cts") }

// ask runs an interpreter, gives it the question as JSON, and decodes its answer.
func ask(ctx context.Context, argv []string, question, answer any) error {
	input, err := json.Marshal(question)
	if err != nil {
		return err
	}
	var stdout, stderr bytes.Buffer
	// In "/", no file of a skill can be imported in place of a standard module.
	exit, err := proc.Run(ctx, proc.Spec{
		Argv: argv, Dir: "/", Withheld: []string{"NODE_OPTIONS"},
		Stdin: bytes.NewReader(input), Stdout: &stdout, Stderr: &stderr,
	})
	if err != nil {
		return err
	}
	if exit.Code != 0 || json.Unmarshal(stdout.Bytes(), answer) != nil {
		return fmt.Errorf("%s failed: %s", argv[0], strings.TrimSpace(stderr.String()))
	}
	return nil
}
