package workspace

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loopgate/adapters/files"
	"loopgate/adapters/proc"
	"loopgate/gate/digest"
)

// runSuite runs a test command. If that ends before its last test, it runs it again
// to reach the rest. All the runs together have the call's time limit.
func (w *Workspace) runSuite(ctx context.Context, call commandSpec, dir string) (runResult, error) {
	scratch := filepath.Join(w.stateDir, "reports")
	if len(w.config.Wrap) > 0 {
		scratch = filepath.Join(w.Dir(), ".git", "reports") // a confined check may reach nothing but the workspace
	}
	suite := digest.NewSuite(call.command, dir, scratch, func(words []string, dir string) (string, bool) { return w.dryRun(ctx, words, dir) })
	run := func(call commandSpec) (prepared digest.Instrumented, reader *digest.Reader, exit proc.Exit, err error) {
		if err = files.ResetDir(scratch); err == nil {
			prepared, err = suite.Instrument()
		}
		if err == nil {
			reader, exit, err = w.runOnce(ctx, call, dir, prepared)
		}
		return prepared, reader, exit, err
	}
	started := time.Now()
	prepared, reader, first, err := run(call)
	if err != nil {
		return runResult{}, err
	}
	unfinished := suite.Add(prepared, reader, first.Code)
	again := unfinished && !call.once && !hitLimit(first)
	reran := again
	for again {
		rerun := call
		rerun.timeout -= time.Since(started)
		if call.timeout > 0 && rerun.timeout <= 0 {
			break
		}
		fmt.Fprint(call.log, "\nloopgate: that run may have ended before its last test, so it runs again to reach the rest\n\n")
		var exit proc.Exit
		if prepared, reader, exit, err = run(rerun); err != nil {
			return runResult{}, err
		}
		// A rerun that was stopped at a limit is not counted, so the suite stays marked as unfinished.
		again = !hitLimit(exit) && suite.Add(prepared, reader, exit.Code)
	}
	result := withLimits(call, first, suite.Digest())
	result.profile, result.reran = prepared.Profile, reran
	return result, nil
}

func hitLimit(exit proc.Exit) bool { return exit.TimedOut || exit.Flooded != "" }

// dryRun asks make what it would run.
func (w *Workspace) dryRun(ctx context.Context, words []string, dir string) (string, bool) {
	const timeout = 10 * time.Second
	var lines strings.Builder
	exit, err := w.runCheckProcess(ctx, proc.Spec{
		Argv: slices.Concat(words, []string{"--dry-run", "--no-print-directory"}), Dir: dir,
		Stdout: &lines, Stderr: io.Discard, Timeout: timeout,
	})
	succeeded := err == nil && exit.Code == 0 && !hitLimit(exit)
	return lines.String(), succeeded
}
