package gate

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
}

type shellResult struct {
	exit     int
	timedOut bool
	digest   state.Digest
	// profile is the coverage file that was asked for, if any. It lasts until the next call.
	profile string
	// sightings and unavailable are a runtime check's.
	sightings   []state.Sighting
	unavailable string
	// findings and usage are a skill check's.
	findings []state.Finding
	usage    state.Usage
}

func (w *Workspace) shell(ctx context.Context, call shellCall) (shellResult, error) {
	w.files.Use()
	dir := filepath.Join(w.Dir(), call.dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return shellResult{exit: 127, digest: spoil(state.Digest{}, state.Broken, "there is no folder "+call.dir)}, nil
	}
	asked := digest.Asked{Command: call.command}
	if call.named {
		scratch := filepath.Join(w.side, "reports")
		if len(w.config.Wrap) > 0 {
			scratch = filepath.Join(w.Dir(), ".git", "reports") // a confined check may reach nothing but the workspace
		}
		if err := renew(scratch); err != nil {
			return shellResult{}, err
		}
		asked = digest.Ask(call.command, dir, scratch)
	}
	reader := digest.New(dir)
	output := w.Mask.Writer(io.MultiWriter(reader, call.log))
	exit, err := w.runCheckProcess(ctx, proc.Spec{
		Argv: []string{"sh", "-c", asked.Command}, Dir: dir, Env: asked.Env,
		Stdout: output, Stderr: output, Timeout: call.timeout,
	})
	if err = errors.Join(err, output.Close()); err != nil {
		if ctx.Err() == nil && len(w.config.Wrap) > 0 {
			err = state.Hinted("check `wrap` in loopgate.toml", "%w", err)
		}
		return shellResult{}, err
	}
	result := shellResult{exit: exit.Code, timedOut: exit.TimedOut, digest: asked.Finish(reader, exit.Code), profile: asked.Profile}
	if exit.TimedOut {
		result.digest = spoil(result.digest, state.Failed, fmt.Sprintf("timed out after %s", state.Duration(call.timeout)))
		result.digest.CutShort = true
	} else if exit.Flooded != "" {
		result.digest = spoil(result.digest, state.Broken, "it was stopped, as "+exit.Flooded)
	}
	return result, w.blameFullDisk(result)
}

// maxDigestLines is the length that a digest's text promises.
const maxDigestLines = 20

// spoil adds a failure that loopgate saw and the output does not show.
func spoil(d state.Digest, outcome state.Outcome, why string) state.Digest {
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
