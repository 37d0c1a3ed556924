// Package cli is the command line: it parses arguments, picks the screen, plain
// or JSON output, and turns results into exit statuses.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/state"
)

// The exit statuses.
const (
	exitPass        = 0
	exitFail        = 1
	exitUsage       = 2
	exitReview      = 3
	exitParked      = 4
	exitInterrupted = 130
)

// app is the state of one invocation.
type app struct {
	// These are the flags of the same names.
	json, plain, noColor, detach bool
	// launcher is nil unless this process is the child of one.
	launcher *launcherConn
	// exit is the exit status, if no error occurs.
	exit int
	// errorStreamed is set once the JSON stream has carried the error itself.
	errorStreamed bool
}

// Main runs the command line and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed stdout must stop the run in good order, not kill it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	git.ForgetLocation()

	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	a := &app{launcher: inheritLauncher(interrupt)}
	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return a.exit
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	a.printError(err, command, args)
	return exitUsage
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "loopgate",
		Short: "Supervise a coding agent, and believe only what was run",
		Long: "loopgate drives a coding agent through five stages: frame, model, gate, implement, verify.\n" +
			"It runs every check itself, and delivers a branch with the evidence.\n\n" +
			"With no command it opens the home screen. `loopgate demo` needs no agent.",
		Version: version(), SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
		Args: unknownCommand,
		RunE: a.inChildProcess(func(command *cobra.Command, _ []string) error { return a.home(command) }),
	}
	root.PersistentFlags().BoolVar(&a.noColor, "no-color", false, "draw without colour")
	root.AddCommand(
		a.runCommand(), a.demoCommand(), a.resumeCommand(), a.answerCommand(), a.statusCommand(), a.listCommand(),
		a.attachCommand(), stopCommand(), applyCommand(), prCommand(), reportCommand(), a.statsCommand(), a.doctorCommand(),
		a.checkCommand(), a.auditCommand(), a.digestCommand(), a.skillCommand(), initCommand(), promptCommand(), cleanCommand(), demoAgentCommand(),
	)
	for _, command := range root.Commands() {
		if strings.Contains(command.Use, "[RUN]") {
			command.ValidArgsFunction = completeRun
		}
	}
	return root
}

func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	hint := `to start a run: loopgate run "your goal"`
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		hint = "did you mean `loopgate " + near[0] + "`?"
	}
	return state.Hinted(hint, "unknown command %q", args[0])
}

// release is set by the linker in a release build.
var release string

// version is the release's, or else the one that Go makes of the clone's tag or commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func exitStatus(status state.Status) int {
	switch status {
	case state.StatusPass, state.StatusRunning:
		return exitPass
	case state.StatusFail:
		return exitFail
	case state.StatusNeedsReview:
		return exitReview
	case state.StatusParked:
		return exitParked
	}
	return exitInterrupted
}
