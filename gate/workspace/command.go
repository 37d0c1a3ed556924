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

	"loopgate/adapters/proc"
	"loopgate/gate/digest"
	"loopgate/state"
)

// commandSpec is a command string to run in a workspace.
type commandSpec struct {
	command, dir string
	timeout      time.Duration
	log          io.Writer
	// named asks the command's test runner to name every test.
	named bool
	// once runs it only once, even if that run ends before its last test.
	once bool
}

// runResult is how a command, the probes or a skill check ended.
type runResult struct {
	exit     int
	timedOut bool
	digest   state.Digest
	// reran is set when the command ran again with its failing tests skipped. Its caches may then record a false pass.
	reran bool
	// profile is the coverage file that was asked for, if any. It lasts until the next call.
	profile string
	// probes and unavailable are a runtime check's.
	probes      []state.ProbeResult
	unavailable string
	// findings and usage are a skill check's.
	findings []state.Finding
	usage    state.Usage
}

// runCommand runs a shell command in the workspace as it is, and digests its output.
func (w *Workspace) runCommand(ctx context.Context, call commandSpec) (runResult, error) {
	w.worktree.MarkDirty()
	dir := filepath.Join(w.Dir(), call.dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return runResult{exit: 127, digest: withFailure(state.Digest{}, state.Broken, "there is no folder "+call.dir)}, nil
	}
	run := w.runPlain
	if call.named {
		run = w.runSuite
	}
	result, err := run(ctx, call, dir)
	if err != nil {
		return runResult{}, err
	}
	return result, w.fullDiskError(result)
}

func (w *Workspace) runPlain(ctx context.Context, call commandSpec, dir string) (runResult, error) {
	reader, exit, err := w.runOnce(ctx, call, dir, digest.Instrumented{Command: call.command})
	if err != nil {
		return runResult{}, err
	}
	return withLimits(call, exit, reader.Finish(exit.Code)), nil
}

// runOnce runs a prepared command once, and returns the reader of its output.
func (w *Workspace) runOnce(ctx context.Context, call commandSpec, dir string, prepared digest.Instrumented) (*digest.Reader, proc.Exit, error) {
	reader := digest.New(dir)
	output := w.Mask.Writer(io.MultiWriter(reader, call.log))
	exit, err := w.runCheckProcess(ctx, proc.Spec{
		Argv: []string{"sh", "-c", prepared.Command}, Dir: dir, Env: prepared.Env,
		Stdout: output, Stderr: output, Timeout: call.timeout,
	})
	err = errors.Join(err, output.Close())
	failedToStart := err != nil && ctx.Err() == nil
	if failedToStart && len(w.config.Wrap) > 0 {
		err = state.Hinted("check `wrap` in loopgate.toml", "%w", err)
	}
	return reader, exit, err
}

// withLimits makes the result of a command, and adds a failure to its digest if it was stopped at a limit.
func withLimits(call commandSpec, exit proc.Exit, d state.Digest) runResult {
	if exit.TimedOut {
		why := fmt.Sprintf("timed out after %s", state.Duration(call.timeout))
		d = withFailure(d, state.Failed, why)
		d.CutShort, d.Complete, d.Unseen = true, false, "it "+why
	} else if exit.Flooded != "" {
		why := "it was stopped, as " + exit.Flooded
		d = withFailure(d, state.Broken, why)
		d.Complete, d.Unseen = false, why
	}
	return runResult{exit: exit.Code, timedOut: exit.TimedOut, digest: d}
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

// masked is for a digest that was not read from masked output.
func (w *Workspace) masked(digest state.Digest) state.Digest {
	digest.Text = w.Mask.String(digest.Text)
	for i := range digest.Failures {
		digest.Failures[i].Text = w.Mask.String(digest.Failures[i].Text)
	}
	return digest
}
