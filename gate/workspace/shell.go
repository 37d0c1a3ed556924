package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"loopgate/adapters/proc"
	"loopgate/gate/digest"
	"loopgate/state"
)

// shellCall is a command string to run in a workspace.
type shellCall struct {
	command, dir string
	timeout      time.Duration
	log          io.Writer
	// named asks the command's test runner to name every test.
	named bool
	// once leaves it at one run, even if that ends before its last test.
	once bool
}

type shellResult struct {
	exit     int
	timedOut bool
	digest   state.Digest
	// reran is set when the command ran again with failures hidden from it, so that what it built may claim a pass.
	reran bool
	// profile is the coverage file that was asked for, if any. It lasts until the next call.
	profile string
	// sightings and unavailable are a runtime check's.
	sightings   []state.ProbeResult
	unavailable string
	// findings and usage are a skill check's.
	findings []state.Finding
	usage    state.Usage
}

func (w *Workspace) shell(ctx context.Context, call shellCall) (shellResult, error) {
	w.files.MarkDirty()
	dir := filepath.Join(w.Dir(), call.dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return shellResult{exit: 127, digest: withFailure(state.Digest{}, state.Broken, "there is no folder "+call.dir)}, nil
	}
	run := w.runPlain
	if call.named {
		run = w.runSuite
	}
	result, err := run(ctx, call, dir)
	if err != nil {
		return shellResult{}, err
	}
	return result, w.blameFullDisk(result)
}

func (w *Workspace) runPlain(ctx context.Context, call shellCall, dir string) (shellResult, error) {
	reader, exit, err := w.runAsked(ctx, call, dir, digest.Asked{Command: call.command})
	if err != nil {
		return shellResult{}, err
	}
	return resultOf(call, exit, reader.Finish(exit.Code)), nil
}

// runAsked runs a prepared command once, and returns the reader of its output.
func (w *Workspace) runAsked(ctx context.Context, call shellCall, dir string, asked digest.Asked) (*digest.Reader, proc.Exit, error) {
	reader := digest.New(dir)
	output := w.Mask.Writer(io.MultiWriter(reader, call.log))
	exit, err := w.runCheckProcess(ctx, proc.Spec{
		Argv: []string{"sh", "-c", asked.Command}, Dir: dir, Env: asked.Env,
		Stdout: output, Stderr: output, Timeout: call.timeout,
	})
	err = errors.Join(err, output.Close())
	if err != nil && ctx.Err() == nil && len(w.config.Wrap) > 0 {
		err = state.Hinted("check `wrap` in loopgate.toml", "%w", err)
	}
	return reader, exit, err
}

// resultOf adds to a digest that loopgate had to end the command, if it did.
func resultOf(call shellCall, exit proc.Exit, d state.Digest) shellResult {
	if exit.TimedOut {
		why := fmt.Sprintf("timed out after %s", state.Duration(call.timeout))
		d = withFailure(d, state.Failed, why)
		d.CutShort, d.Complete, d.Unseen = true, false, "it "+why
	} else if exit.Flooded != "" {
		why := "it was stopped, as " + exit.Flooded
		d = withFailure(d, state.Broken, why)
		d.Complete, d.Unseen = false, why
	}
	return shellResult{exit: exit.Code, timedOut: exit.TimedOut, digest: d}
}

// maxDigestLines is the length that a digest's text promises.
const maxDigestLines = 20

// withFailure adds a failure that loopgate saw and the output does not show.
func withFailure(d state.Digest, outcome state.Outcome, why string) state.Digest {
	lines := strings.SplitN(why+"\n"+d.Text, "\n", maxDigestLines+1)
	d.Text = strings.TrimSpace(strings.Join(lines[:min(len(lines), maxDigestLines)], "\n"))
	d.Outcome, d.Fingerprint, d.Missing = outcome, d.Fingerprint+"+"+why, nil
	d.Failures = append(d.Failures, state.Failure{Name: why, Text: why})
	return d
}

// renew leaves an empty folder at the path.
func renew(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o700)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 4 << 10
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(data), nil
}

func (t *tail) lastLines(count int) string {
	lines := strings.FieldsFunc(ansi.Strip(strings.ToValidUTF8(string(*t), "")), func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}
