package agent

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"loopgate/adapters/proc"
	"loopgate/adapters/sandbox"
	"loopgate/state"
)

// commandLimit is how long an agent may wait for one command, such as a slow test suite.
const commandLimit = 10 * time.Minute

// cli describes a built-in agent. Adding one takes such a value in a file of its own, and an entry in builtins.
type cli struct {
	// name is also the program's.
	name, title string
	// install is a command, and login says how to sign in.
	install, login string
	// keys names the variables that may hold its credentials.
	keys []string
	// launch returns the arguments, extra environment and input for a turn.
	launch func(request Request, model string) (proc.Spec, error)
	// reader returns what folds one turn's output into the transcript.
	reader func(t *transcript) reader

	// The rest are optional, and all but program apply over ACP too.

	// program names a program that is not called name, and says whether it may be somebody else's.
	program func() (name string, doubtful bool)
	env     func(request Request) []string
	// forget removes what the CLI has remembered of earlier turns in the workspace.
	forget func(workspace string)
	// ownSandbox is set when the CLI runs its commands in a sandbox, which on macOS cannot start inside another.
	ownSandbox bool
	// stderr reads each line there, in place of showing it.
	stderr func(t *transcript, line string)
	// instructions are the project's files that the CLI does not read by itself. The first there is joins the prompt.
	instructions []string
}

// reader reads one turn.
type reader struct {
	// event gets each line of stdout that is a JSON object. If it is nil, stdout is prose.
	event func(event gjson.Result)
	// ended, if set, has the last word, and may correct the exit status.
	ended func(exit *proc.Exit)
}

// cliAgent is a cli as it is installed and configured.
type cliAgent struct {
	*cli
	path, model string
	doubtful    bool
}

func (a cliAgent) where() string { return a.path }

func (a cliAgent) Turn(ctx context.Context, request Request) (Response, error) {
	request.Prompt = a.prompt(request)
	spec, err := a.launch(request, a.model)
	if err != nil {
		return Response{}, state.Hinted("check that the disk has room and is writable", "agent %s could not start: %w", request.Agent, err)
	}
	spec.Argv = slices.Insert(spec.Argv, 0, a.path)
	spec.Spool = request.Spool
	t := newTranscript(a.cli, request)
	read := a.reader(t)
	exit, err := t.run(ctx, spec, read.event)
	if read.ended != nil {
		read.ended(&exit)
	}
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

// run runs the agent's program until it ends or the transcript stops it. The latter is no error, and exit status 0.
func (t *transcript) run(ctx context.Context, spec proc.Spec, event func(gjson.Result)) (proc.Exit, error) {
	running, abort := context.WithCancel(ctx)
	defer abort()
	defer context.AfterFunc(t.stopped, abort)()
	stdout, stderr := t.stdout(event), &lineWriter{each: t.complain}
	spec.Stdout, spec.Stderr = stdout, stderr
	spec.Stop = syscall.SIGINT // on which a CLI ends its commands, and Claude reports the cost so far
	if t.cli.env != nil {
		spec.Env = append(spec.Env, t.cli.env(t.request)...)
	}
	if t.cli.forget != nil {
		t.cli.forget(t.request.Dir)
		defer t.cli.forget(t.request.Dir)
	}
	request := t.request
	if t.cli.ownSandbox && !sandbox.Nests {
		request.Sandbox = nil
	}
	exit, err := request.run(running, spec)
	stdout.flush()
	stderr.flush()
	t.locked(t.disarm)
	if ctx.Err() == nil && running.Err() != nil {
		return proc.Exit{}, nil
	}
	return exit, err
}

func modelFlag(model string) []string {
	if model == "" {
		return nil
	}
	return []string{"--model", model}
}

// plant puts files that an agent needs in a folder of the workspace, with a .gitignore that keeps them out of snapshots.
// It leaves alone a folder where the project has any of them.
func plant(dir, folder, ignore string, files map[string]string) error {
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
