// Package cli is the command line: it parses arguments, picks the screen, plain
// or JSON output, and turns results into exit statuses.
package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"loopgate/adapters/git"
	"loopgate/state"
	"loopgate/state/journal"
	"loopgate/ui/plain"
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

// app is one invocation.
type app struct {
	json, plain, noColor, detach bool
	tie                          *tie
	exit                         int
	// streamed is set once the JSON stream has carried the error itself.
	streamed bool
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
	a := &app{tie: takeTie(interrupt)}
	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return a.exit
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	problem := &state.Errored{Text: err.Error(), Hint: cmp.Or(state.HintOf(err), "see `"+command.CommandPath()+" --help`")}
	// The flags may be what failed to parse, so --json is looked for by hand too.
	if (a.json || slices.Contains(args, "--json")) && !a.streamed {
		_ = plain.JSON(os.Stdout, state.Entry{Event: problem})
	}
	plain.Problem(os.Stderr, problem.Text, problem.Hint)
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
		RunE: a.launching(func(command *cobra.Command, _ []string) error { return a.home(command) }),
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

func (a *app) jsonFlag(command *cobra.Command, what string) {
	command.Flags().BoolVar(&a.json, "json", false, "print "+what+" as JSON")
}

// here opens the repository that the command was run in.
func here(ctx context.Context) (*git.Repo, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, state.Hinted("change to a folder that exists", "%w", err)
	}
	repo, err := git.Open(ctx, dir)
	if err == nil {
		recoverApply(ctx, repo)
	}
	return repo, err
}

// inRepo makes a command of a function that needs the repository.
func inRepo(run func(ctx context.Context, repo *git.Repo, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		repo, err := here(command.Context())
		if err != nil {
			return err
		}
		return run(command.Context(), repo, args)
	}
}

// completeRun offers the repository's runs to the shell.
func completeRun(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if repo, err := here(command.Context()); err == nil && len(args) == 0 {
		ids, _ = journal.Runs(repo.CommonDir).IDs() // a completion has nowhere to report
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// runName is the RUN argument, or "" for the latest.
func runName(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
