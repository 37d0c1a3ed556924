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

// readiness says which turn the agents' workspace has been set for.
type readiness struct {
	turn int
	tree string
}

// turn gives the stage to its agent. The workspace is set first, as a step of
// its own, so that whatever a started turn leaves in it is the agent's work.
func (r *Runner) turn(ctx context.Context, step loop.Turn) error {
	if want := (readiness{len(r.run.Turns) + 1, r.run.Tree}); r.agentsAt != want {
		return r.work(ctx, r.ready(want))
	}
	request, err := r.request(ctx, step.Cause)
	if err != nil {
		return err
	}
	worker, err := agent.Find(request.Agent, r.run.Config, r.repo.Top)
	if err != nil {
		return err
	}
	receipt, err := r.reserveReceipt(request.TurnStarted)
	if err != nil {
		return err
	}
	defer receipt.close()
	request.Spool = receipt.spool
	r.agentsAt = readiness{}
	harvest := r.snapshotTurn(request.TurnStarted)
	jobs := []job{{&request.TurnStarted, func(ctx context.Context) (state.Event, error) {
		started := time.Now()
		response, failure := r.runAgent(ctx, agent.Masked(worker, r.mask), request)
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
		if err := harvest(context.WithoutCancel(ctx), ended); err != nil {
			return nil, err
		}
		return ended, failure
	}}}
	if step.Beside != nil {
		jobs = append(jobs, r.mutate(*step.Beside))
	}
	return r.work(ctx, jobs...)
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

func (r *Runner) ready(want readiness) job {
	head, hidden, scrub := r.run.Head, r.testersHiddenBefore(want.turn), r.followsHiding()
	return job{do: func(ctx context.Context) (state.Event, error) {
		if scrub {
			if err := errors.Join(r.agents.Scrub(ctx), os.RemoveAll(r.scratchDir())); err != nil {
				return nil, err
			}
		}
		err := r.agents.Sync(ctx, want.tree, head)
		if _, broken := errors.AsType[*workspace.SetupError](err); err != nil && !broken {
			return nil, err // a set-up that the work broke is the agent's to mend
		}
		if err := workspace.Unhide(r.Dir(), hidden, r.agents.Dir()); err != nil {
			return nil, err
		}
		// The last turn may have run an installer that links.
		if err := r.agents.UnshareInstalled(); err != nil {
			return nil, err
		}
		r.agentsAt = want
		return nil, nil
	}}
}

func (r *Runner) request(ctx context.Context, cause state.Cause) (agent.Request, error) {
	run, stage := r.run, r.run.Stage()
	started := state.TurnStarted{
		N: len(run.Turns) + 1, Stage: stage, Role: stage.Role(), Agent: run.Roles.Agent(stage.Role()),
		Cause: cause, Slice: run.Place, From: run.Tree,
	}
	started.Log = fmt.Sprintf("turns/%03d-%s.jsonl", started.N, stage)
	if slice := run.Slice(); slice != nil {
		started.Round = len(run.TurnsOf(state.Maker, slice.ID))
	}
	if started.Role == state.Maker {
		started.Round++
	}
	outside, err := r.outside(ctx)
	if err != nil {
		return agent.Request{}, err
	}
	text, err := r.prompts.Render(stage, prompt.BriefFor(run, outside))
	// A turn may finish the run's time, but a sliver of it would only be wasted.
	timeLeft := max(run.Limits.Time.Std()-run.Elapsed, time.Second)
	return agent.Request{
		TurnStarted: started, Prompt: r.mask.String(text), Dir: r.agents.Dir(), Scratch: r.scratchDir(),
		Timeout: min(run.Limits.Turn.Std(), timeLeft), Wrap: run.Config.Wrap, Allow: run.Config.Allow,
	}, err
}

// outside reads what the coming turn's brief needs from the disk.
func (r *Runner) outside(ctx context.Context) (outside prompt.Outside, err error) {
	run := r.run
	if feedback := run.Visit().Feedback; feedback != nil {
		outside.Screenshots = r.agents.Show(r.Dir(), feedback.Screenshots)
	}
	switch run.Stage() {
	case state.StageFrame:
		outside.Memory = journal.Recall(r.repo.CommonDir)
	case state.StageImplement:
		from := run.HeadTree
		if locked := run.Slice().Gate; locked != nil {
			from = locked.Tree
		}
		outside.Changed, err = r.repo.Changed(ctx, from, run.Tree)
		if frozen := loop.Offered(run); frozen != nil && err == nil {
			outside.Diff, err = r.repo.Patch(ctx, frozen.Base, frozen.Tree)
		}
	case state.StageVerify:
		outside.Changed = run.Slice().Audit.Files
		outside.Diff, err = r.repo.Patch(ctx, run.HeadTree, run.Tree)
	}
	return outside, err
}

// runAgent runs the agent, with its prompt and its output kept on disk.
func (r *Runner) runAgent(ctx context.Context, worker agent.Agent, request agent.Request) (agent.Response, error) {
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
	request.Env, request.Sandbox = r.agents.AgentProcess(ctx)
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
		r.subscribers.publish(message{Turn: request.N, Output: &item})
		if r.watch.Output != nil {
			r.watch.Output(request.N, item)
		}
	}
	response, err := worker.Turn(ctx, request)
	r.subscribers.endTurn()
	_ = log.Close() // a paid turn counts even if its log could not be written
	return response, err
}
