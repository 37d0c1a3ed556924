package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"loopgate/adapters/agent"
	"loopgate/gate/confine"
	"loopgate/gate/workspace"
	"loopgate/loop"
	"loopgate/loop/prompt"
	"loopgate/state"
	"loopgate/state/journal"
)

// turn gives the lane's stage to its agent. The workspace is set before the turn
// is journaled, so that whatever a started turn leaves in it is the agent's work.
func (r *Runner) turn(ctx context.Context, lane *state.Lane, step loop.Turn, lease *agentsLease) (work, error) {
	if lease.Space.TakeFresh(lane.Tree) {
		return r.agentWork(ctx, lane, step, lease)
	}
	ready := r.readyWorkspace(lane, lease)
	ready.next = func(ctx context.Context) (work, error) { return r.agentWork(ctx, lane, step, lease) }
	return ready, nil
}

func (r *Runner) agentWork(ctx context.Context, lane *state.Lane, step loop.Turn, lease *agentsLease) (work, error) {
	request, err := r.request(ctx, lane, step.Cause, lease)
	if err != nil {
		return work{}, err
	}
	worker, err := agent.Find(request.Agent, r.run.Config, r.repo.Top)
	if err != nil {
		return work{}, err
	}
	receipt, err := r.reserveReceipt(request.TurnStarted)
	if err != nil {
		return work{}, err
	}
	request.Spool = receipt.spool
	snapshot := r.snapshotOf(lane, request.TurnStarted, lease.Space)
	return work{opening: &request.TurnStarted, do: func(ctx context.Context) (state.Event, error) {
		defer receipt.close()
		started := time.Now()
		response, failure := r.runAgent(ctx, agent.Masked(worker, r.mask), request, lease.Space)
		ended := &state.TurnEnded{
			N: request.N, Reply: r.masked(response.Reply), Unreadable: response.Unreadable, Usage: response.Usage,
			Void: failure != nil, Took: state.Duration(time.Since(started).Round(time.Millisecond)),
		}
		if refusal, ok := errors.AsType[*agent.Refusal](failure); ok && refusal.Passing {
			ended.Refused, failure = &state.Refused{Text: refusal.Text, ResetAt: refusal.ResetAt}, nil
		}
		receipt.write(ended)
		if err := r.stillInPlace(); err != nil {
			return nil, err
		}
		// An interrupted turn's edits are kept too.
		if err := snapshot.take(context.WithoutCancel(ctx), ended); err != nil {
			return nil, err
		}
		return ended, failure
	}}, nil
}

// masked hides secrets in a reply's prose, which goes on into commits and the memory. A gate's commands must stay as they are.
func (r *Runner) masked(reply state.Reply) state.Reply {
	var hidden state.Reply
	text, err := json.Marshal(reply)
	if reply.Gate != nil || err != nil || json.Unmarshal(r.mask.Bytes(text), &hidden) != nil {
		return reply
	}
	return hidden
}

func (r *Runner) readyWorkspace(lane *state.Lane, lease *agentsLease) work {
	space, tree, head := lease.Space, lane.Tree, r.run.Head
	hidden, scrub := loop.TermsOf(r.run, lane).Hidden, loop.HeldHiddenCases(r.run, lease.Name)
	return work{do: func(ctx context.Context) (state.Event, error) {
		if scrub {
			if err := errors.Join(space.Scrub(ctx), os.RemoveAll(r.scratchDir(lease))); err != nil {
				return nil, err
			}
		}
		err := space.Sync(ctx, tree, head)
		if _, broken := errors.AsType[*workspace.SetupError](err); err != nil && !broken {
			return nil, err // a set-up that the work broke is the agent's to mend
		}
		if err := workspace.Unhide(r.Dir(), hidden, space.Dir()); err != nil {
			return nil, err
		}
		// The last turn may have run an installer that links.
		return nil, space.UnshareInstalled()
	}}
}

// scratchDir holds the files that an agent's CLI is given, such as its schema. Each workspace has its own.
func (r *Runner) scratchDir(lease *agentsLease) string {
	return filepath.Join(r.workspaceRoot(), "scratch"+strings.TrimPrefix(lease.Name, workspace.FirstAgents))
}

func (r *Runner) request(ctx context.Context, lane *state.Lane, cause state.Cause, lease *agentsLease) (agent.Request, error) {
	run := r.run
	started := loop.NextTurn(run, lane, cause)
	started.Workspace = lease.Name
	started.Log = fmt.Sprintf("turns/%03d-%s.jsonl", started.N, started.Stage)
	outside, err := r.outside(ctx, lane, lease.Space)
	if err != nil {
		return agent.Request{}, err
	}
	text, err := r.prompts.Render(started.Stage, prompt.BriefFor(run, lane, outside))
	return agent.Request{
		TurnStarted: started, Prompt: r.mask.String(text), Dir: lease.Space.Dir(), Scratch: r.scratchDir(lease),
		Timeout: loop.TurnTimeout(run), Wrap: run.Config.Wrap, Allow: run.Config.Allow,
	}, err
}

// outside reads what the coming turn's brief needs from the disk.
func (r *Runner) outside(ctx context.Context, lane *state.Lane, space *workspace.Workspace) (outside prompt.Outside, err error) {
	run := r.run
	outside.Screenshots = space.CopyScreenshots(r.Dir(), prompt.Screenshots(run, lane))
	switch lane.Stage() {
	case state.StageFrame:
		outside.Memory = journal.Recall(r.repo.CommonDir)
	case state.StageImplement:
		outside.Subjects = r.recentSubjects(ctx)
		outside.Changed, err = r.repo.Changed(ctx, loop.GateTree(lane), lane.Tree)
		if frozen := loop.Offered(run, lane); frozen != nil && err == nil {
			outside.Diff, err = r.repo.Patch(ctx, frozen.Base, frozen.Tree)
		}
	case state.StageVerify:
		outside.Changed = lane.Slice.Audit.Files
		outside.Diff, err = r.repo.Patch(ctx, lane.Base, lane.Tree)
		if reviewed := loop.ReviewedTree(run, lane); reviewed != "" && err == nil {
			outside.Mend, err = r.repo.Patch(ctx, reviewed, lane.Tree)
		}
	}
	return outside, err
}

// recentSubjects shows the style of the user's own commits, so it starts before any that the run made.
func (r *Runner) recentSubjects(ctx context.Context) []string {
	const shown = 5
	if r.run.Start.Origin == "" {
		return nil
	}
	subjects, _ := r.repo.LatestSubjects(ctx, r.run.Start.Origin, shown) // a turn can do without them
	return subjects
}

// runAgent runs the agent, with its prompt and its output kept on disk.
func (r *Runner) runAgent(ctx context.Context, worker agent.Agent, request agent.Request, space *workspace.Workspace) (agent.Response, error) {
	path := filepath.Join(r.Dir(), request.Log)
	log, err := journal.CreateLog(path)
	if err != nil {
		return agent.Response{}, err
	}
	promptPath := strings.TrimSuffix(path, ".jsonl") + ".prompt.md"
	// The scratch folder starts empty, so that no role finds another's files there.
	err = errors.Join(os.WriteFile(promptPath, []byte(request.Prompt), 0o600), removeAll(request.Scratch), os.MkdirAll(request.Scratch, 0o700))
	if err != nil {
		return agent.Response{}, errors.Join(err, log.Close())
	}
	request.Env, request.Sandbox = space.AgentProcess(ctx)
	if request.Role == state.Tester { // it tries its hidden cases
		traceless, err := confine.NewTraceless(request.Wrap)
		if err != nil {
			return agent.Response{}, errors.Join(err, log.Close())
		}
		defer traceless.Close()
		request.Env, request.Sandbox = append(request.Env, traceless.Env()...), traceless.ForAgent(request.Sandbox)
	}
	request.Emit = func(item state.Output) {
		log.Add(item)
		r.server.Output(request.N, item)
		if r.watch.Output != nil {
			r.watch.Output(request.N, item)
		}
	}
	response, err := worker.Turn(ctx, request)
	r.server.EndTurn(request.N)
	_ = log.Close() // a paid turn counts even if its log could not be written
	return response, err
}
