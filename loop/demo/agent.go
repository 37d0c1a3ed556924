package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"loopgate/state"
)

// memo is what the script remembers from turn to turn.
type memo struct {
	Paced bool
	// FreeFrom is the subtotal from which shipping is free, as the person decided it.
	FreeFrom int
	// WithShipping is set when the person counts the shipping itself towards that amount.
	WithShipping           bool
	Asked, Split, Rejected bool
	Revised                bool
	Rounds                 int
}

func (m memo) save(path string) error {
	saved, err := json.Marshal(m)
	return errors.Join(err, os.WriteFile(path, saved, 0o600))
}

// actor plays one turn in the workspace, which is its working directory.
type actor struct {
	memo
	ctx    context.Context
	out    io.Writer
	prompt string
	cause  state.Cause
	// err is the first file that could not be written.
	err error
}

// Act plays the turn that the environment and the prompt describe.
func Act(ctx context.Context, memoPath string, prompt io.Reader, out io.Writer) error {
	a := &actor{ctx: ctx, out: out, cause: state.Cause(os.Getenv("LOOPGATE_REASON"))}
	saved, err := os.ReadFile(memoPath)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(prompt)
	if err := errors.Join(err, json.Unmarshal(saved, &a.memo)); err != nil {
		return err
	}
	a.prompt = string(text)
	a.listen()
	var reply any
	switch state.Stage(os.Getenv("LOOPGATE_STAGE")) {
	case state.StageFrame:
		reply = a.frame()
	case state.StageModel:
		reply = a.model()
	case state.StageGate:
		reply = a.gate()
	case state.StageImplement:
		reply = a.implement()
	default:
		reply = a.verify()
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return errors.Join(a.err, ctx.Err(), a.save(memoPath), encoder.Encode(reply))
}

const (
	wordPause = 45 * time.Millisecond
	linePause = 450 * time.Millisecond
)

// say writes a line, word by word when it is paced.
func (a *actor) say(format string, args ...any) {
	for word := range strings.SplitAfterSeq(fmt.Sprintf(format, args...), " ") {
		fmt.Fprint(a.out, word)
		a.pause(wordPause)
	}
	fmt.Fprintln(a.out)
	a.pause(linePause)
}

func (a *actor) pause(d time.Duration) {
	if a.Paced {
		select {
		case <-time.After(d):
		case <-a.ctx.Done():
		}
	}
}

func (a *actor) read(name string) string {
	content, _ := os.ReadFile(name) // a missing file reads as empty
	return string(content)
}

func (a *actor) write(name, content string) {
	if a.read(name) != content {
		a.say("Writing %s", name)
		a.err = errors.Join(a.err, os.WriteFile(name, []byte(content), 0o644))
	}
}

// lineOf is the number of the first line of a file that holds the text.
func (a *actor) lineOf(name, text string) int {
	before, _, _ := strings.Cut(a.read(name), text)
	return strings.Count(before, "\n") + 1
}
