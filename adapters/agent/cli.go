package agent

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/state"
)

// commandLimit is how long an agent may wait for one command, such as a slow test suite.
const commandLimit = 10 * time.Minute

// cli describes a built-in agent. To add one, write such a value in a file cli_NAME.go, and list it in builtins.
type cli struct {
	// name is used in the configuration, and is also the name of the program. title is used in messages.
	name, title string
	// install is a command, and login says how to sign in.
	install, login string
	// keys names the variables that may hold its credentials. Checks do not get them.
	keys []string
	// launch returns the arguments, extra environment and input for a turn.
	launch func(request Request, model string) (proc.Spec, error)
	// reader returns what records one turn's output in the transcript.
	reader func(t *transcript) reader

	// The other fields are optional.

	// efforts lists the levels that launch can pass on.
	efforts []state.Effort
	// takesDefaultEffort reports whether a role's default can neither fail the turn nor override the user's own choice.
	takesDefaultEffort func() bool
	// printsProse is set when stdout is text to show, and not a JSON event on each line.
	printsProse bool
	// program finds a program that is not called name. It is uncertain if that may be some other tool of the same name.
	program func() (name string, uncertain bool)
	// ownSandbox is set when the CLI runs its commands in a sandbox, which on macOS cannot start inside another.
	ownSandbox bool
	// speaksACP is set when a user may configure the same program as an ACP agent. The fields below then apply there too.
	speaksACP bool
	// env returns variables to add to its environment.
	env func(request Request) []string
	// forget removes what the CLI has remembered of earlier turns in the workspace.
	forget func(workspace string)
	// stderr reads each line of stderr, which is otherwise shown as a warning.
	stderr func(t *transcript, line string)
	// instructions names the project's instruction files that the CLI does not read by itself.
	// The first one that exists is put before the prompt.
	instructions []string
}

// builtins lists the CLIs that loopgate knows, in the order in which a default is chosen.
var builtins = []*cli{&claude, &codex, &gemini, &opencode, &cursor, &aider}

// reader reads one turn of a CLI. A reader embeds the *transcript, which has a default for each method.
type reader interface {
	// read gets each line of stdout that is a JSON object.
	read(event gjson.Result)
	// exited is called once the program has ended. It may correct the exit status.
	exited(exit *proc.Exit)
}

func (*transcript) read(gjson.Result) {}
func (*transcript) exited(*proc.Exit) {}

// cliAgent is a cli as it is installed and configured.
type cliAgent struct {
	*cli
	path, model string
	effort      state.Effort
	uncertain   bool
}

func (a cliAgent) where() string { return a.path }

func (a cliAgent) Turn(ctx context.Context, request Request) (Response, error) {
	request.Prompt = a.prompt(request)
	takesDefault := a.takesDefaultEffort != nil && a.takesDefaultEffort()
	request.effort = effortFor(request.Role, a.effort, takesDefault)
	spec, err := a.launch(request, a.model)
	if err != nil {
		return Response{}, state.Hinted("check that the disk has room and is writable", "agent %s could not start: %w", request.Agent, err)
	}
	spec.Argv = slices.Insert(spec.Argv, 0, a.path)
	spec.Spool = request.Spool
	t := newTranscript(a.cli, request)
	reader := a.reader(t)
	exit, err := t.run(ctx, spec, reader.read)
	reader.exited(&exit)
	return t.response(exit, err)
}

// prompt is the request's, with the project's instructions where the agent needs them.
func (c *cli) prompt(request Request) string {
	for _, name := range c.instructions {
		if text, err := os.ReadFile(fileIn(request.Dir, name)); err == nil {
			return "The project's instructions, from " + name + ":\n\n" + clip(string(text), 64<<10) + "\n\nYour task:\n\n" + request.Prompt
		}
	}
	if strings.HasPrefix(strings.TrimSpace(request.Prompt), "/") {
		return "Your task:\n" + request.Prompt // or it is taken for a slash command
	}
	return request.Prompt
}

func modelFlag(model string) []string {
	if model == "" {
		return nil
	}
	return []string{"--model", model}
}

// addIgnoredFiles puts files that an agent needs in a folder of the workspace, with a .gitignore that keeps them out of snapshots.
// It leaves alone a folder where the project has any of them.
func addIgnoredFiles(dir, folder, ignore string, files map[string]string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	taken := func(name string) bool {
		_, err := root.Lstat(folder + "/" + name)
		return !os.IsNotExist(err)
	}
	if taken(".gitignore") || slices.ContainsFunc(slices.Collect(maps.Keys(files)), taken) {
		return nil
	}
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	err = root.WriteFile(folder+"/.gitignore", []byte("/.gitignore\n"+ignore+"\n"), 0o644)
	for name, content := range files {
		if err == nil {
			err = root.WriteFile(folder+"/"+name, []byte(content), 0o644)
		}
	}
	return err
}
