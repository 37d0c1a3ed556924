package digest

import (
	"slices"

	"loopgate/gate/digest/result"
	"loopgate/gate/digest/runners"
)

// Instrumented is a command that is prepared so that its runner names every test.
type Instrumented struct {
	Command string
	// Env holds NAME=value pairs to add to the command's environment. Each
	// includes the value that this process has.
	Env []string
	// Profile is where go test will write a cover profile, or "".
	Profile string

	scratch       string
	reportReaders []func(runners.Run)
}

// Instrument prepares a shell command that will run in dir, so that its runner names every test,
// passing ones too, and goes on past a failure where it can be told to. What passes and what fails stays the same.
// Reports go to scratch, an empty private folder outside the workspace, which the command must be able to read and write.
func Instrument(command, dir, scratch string) Instrumented {
	return instrumentedOf(instrument(command, dir, scratch))
}

// instrumentRerun is Instrument for a command that must go on where it stopped before, and leave the crashers out.
func instrumentRerun(command, dir, scratch string, crashers []result.Crasher) (Instrumented, error) {
	cmd := instrument(command, dir, scratch)
	var wrapped []string
	for _, runner := range knownRunners {
		wrapped = append(wrapped, runner.Wrapped...)
		if runner.PrepareRerun == nil {
			continue
		}
		if err := runner.PrepareRerun(cmd, crashersOf(runner, crashers)); err != nil {
			return Instrumented{}, err
		}
	}
	err := cmd.Wrap(wrapped)
	return instrumentedOf(cmd), err
}

func instrument(command, dir, scratch string) *runners.Command {
	cmd := runners.NewCommand(command, dir, scratch)
	for _, runner := range knownRunners {
		if runner.Instrument != nil {
			runner.Instrument(cmd)
		}
	}
	return cmd
}

func instrumentedOf(cmd *runners.Command) Instrumented {
	return Instrumented{Command: cmd.Text, Env: cmd.Env, Profile: cmd.Profile, scratch: cmd.Scratch, reportReaders: cmd.ReportReaders}
}

func crashersOf(runner runners.Runner, all []result.Crasher) []result.Crasher {
	return slices.DeleteFunc(slices.Clone(all), func(crasher result.Crasher) bool { return crasher.Runner != runner.Name })
}

// readReports corrects what a closed Reader found by the report files that the run wrote.
func (in Instrumented) readReports(r *Reader, exit int) {
	for _, read := range in.reportReaders {
		read(runners.Run{Root: r.root, Exit: exit, UpToDate: r.generic.upToDate, Tallies: &r.tallies})
	}
}
