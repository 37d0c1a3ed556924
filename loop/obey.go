package loop

import (
	"errors"
	"slices"
	"strings"

	"loopgate/state"
)

// Obey returns the events that a person's command comes to and the lane that they belong in, or why it is refused.
// An answer goes to the lane that asked, and any other command to the one in focus.
// EditFile and Restore need git, so the runner turns them into trees and calls Replace.
func Obey(run *state.Run, command state.Command) (*state.Lane, []state.Event, error) {
	lane := run.Focus()
	if answer, ok := command.(state.Answer); ok {
		for _, open := range run.OpenLanes() {
			if open.Waiting != nil && open.Waiting.ID == answer.ID {
				lane = open
			}
		}
	}
	events, err := rulesOf(run, lane).obey(command)
	return lane, events, err
}

func (r rules) obey(command state.Command) ([]state.Event, error) {
	switch command := command.(type) {
	case state.Answer:
		return r.answer(command)
	case state.Note:
		if strings.TrimSpace(command.Text) == "" {
			return nil, state.Hinted("type what the next turn should know", "the note is empty")
		}
		return []state.Event{&command}, nil
	case state.Pause:
		return []state.Event{&command}, nil
	case state.Interrupt:
		return []state.Event{&state.Pause{On: true}}, nil
	case state.Unattended:
		return []state.Event{&command}, nil
	case state.Ruling:
		return []state.Event{&command}, nil
	case state.RaiseLimit:
		limits, err := r.raise(command.Limit, command.Value)
		return []state.Event{&state.Limited{Limits: limits}}, err
	case state.GoBack:
		return []state.Event{&command, &state.Pause{}}, r.mayGoBack(command)
	case state.EditPlan:
		return r.editPlan(command)
	}
	return nil, errors.New("the run does not know this command")
}

func (r rules) answer(answer state.Answer) ([]state.Event, error) {
	waiting := r.lane.Waiting
	if waiting == nil || answer.ID != waiting.ID {
		return nil, state.Hinted("`loopgate status` shows where the run stands", "that decision is not waiting for an answer")
	}
	answer.Text = strings.TrimSpace(answer.Text)
	taken, known := waiting.Choice(answer.Option)
	switch {
	case !known:
		return nil, state.Hinted("its options are "+strings.Join(waiting.Options, ", "),
			"%q is not an option of the %s decision", answer.Option, waiting.Kind)
	case taken.NeedsText && answer.Text == "":
		return nil, state.Hinted(`add --text "…": `+strings.ToLower(taken.Prompt), "%s needs your words", answer.Option)
	case answer.Option == state.Raise:
		name, _, _ := strings.Cut(waiting.Topic, " ")
		limits, err := r.raise(state.LimitName(name), answer.Text)
		return []state.Event{&answer, &state.Limited{Limits: limits}}, err
	case answer.Option == state.Switch:
		switched, err := r.switchAgent(answer.Text)
		return []state.Event{&answer, switched}, err
	}
	return []state.Event{&answer}, nil
}

// switchAgent gives the stuck role to the named agent, or to the next one that is available.
func (r rules) switchAgent(name string) (*state.Switched, error) {
	role := r.stuckStage().Role()
	at := slices.Index(r.Agents, r.AgentFor(role, r.lane))
	others := slices.Concat(r.Agents[at+1:], r.Agents[:max(at, 0)])
	switch {
	case len(others) == 0:
		return nil, state.Hinted("install another agent and resume, or take another option", "there is no other agent to switch to")
	case name == "":
		name = others[0]
	case !slices.Contains(others, name):
		return nil, state.Hinted("choose from "+strings.Join(others, ", "), "%q is not another agent that this run can use", name)
	}
	return &state.Switched{Role: role, Agent: name}, nil
}

func (r rules) mayGoBack(request state.GoBack) error {
	switch {
	case r.slice == nil || r.visit.Stage == state.StageFrame:
		return state.Hinted("leave a note, or revise the plan when it is shown", "there is no earlier stage to go back to")
	case r.slice.Committed != nil:
		return state.Hinted("start a new run for a further change", "this slice is committed already")
	case request.To.Number() == 0 || request.To == state.StageVerify || request.To.Number() > r.visit.Stage.Number():
		return state.Hinted("choose the present stage or an earlier one", "the run cannot go back to %s from %s", request.To, r.visit.Stage)
	case r.replacedByGivenGate(request.To):
		return state.Hinted("go back to implement, or start a run without --gate", "with a given gate there is no %s stage to go back to", request.To)
	case strings.TrimSpace(request.Fact) == "" && len(request.Comments) == 0:
		return state.Hinted("say what the agent should know", "going back needs a reason")
	}
	return nil
}

func (r rules) editPlan(edit state.EditPlan) ([]state.Event, error) {
	if r.lane.Waiting == nil || r.lane.Waiting.Kind != state.AskFrame {
		return nil, state.Hinted("go back to frame to change an approved plan", "no plan is waiting for approval")
	}
	incomplete := func(plan state.SlicePlan) bool { return strings.TrimSpace(plan.Title) == "" || len(plan.Criteria) == 0 }
	if strings.TrimSpace(edit.Plan.Goal) == "" || len(edit.Plan.Slices) == 0 || slices.ContainsFunc(edit.Plan.Slices, incomplete) {
		return nil, state.Hinted("keep a goal and a slice, and give each slice a title and a criterion", "the plan is incomplete")
	}
	edit.Plan.Question = nil
	if proposed := r.visit.Proposal(); edit.Plan.Goal != proposed.Goal && edit.Plan.Title == proposed.Title {
		edit.Plan.Title = "" // it named the goal that the person has replaced
	}
	return []state.Event{&state.Withdrawn{ID: r.lane.Waiting.ID}, &edit}, nil
}

// MayReplace says why a person cannot change the lane's work now, if they cannot.
func MayReplace(run *state.Run, lane *state.Lane) error {
	held := run.Paused && !lane.IsBusy() && lane.Sleep == nil
	switch {
	case lane.Stage().Number() < state.StageImplement.Number() || lane.IsCommitted():
		return state.Hinted("wait until the slice is in implement or verify", "there is no work to change yet")
	case lane.Waiting == nil && !held:
		return state.Hinted("pause the run or wait for a decision, then try again", "the work cannot change while a step is under way")
	}
	return nil
}

// Replace makes the person's own tree the lane's work, to be verified like any other.
func Replace(run *state.Run, lane *state.Lane, moved *state.Moved) ([]state.Event, error) {
	if err := MayReplace(run, lane); err != nil {
		return nil, err
	}
	if moved.Tree == lane.Tree {
		return nil, state.Hinted("there is nothing to verify again", "the work is unchanged")
	}
	r := rulesOf(run, lane)
	events := []state.Event{r.freeze("the person changed the work"), moved, r.enter(state.StageVerify, r.verifyCause(), nil)}
	if r.lane.Waiting != nil {
		return append([]state.Event{&state.Withdrawn{ID: r.lane.Waiting.ID}}, events...), nil
	}
	return events, nil
}
