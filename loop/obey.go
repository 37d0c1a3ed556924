package loop

import (
	"errors"
	"slices"
	"strings"

	"loopgate/state"
)

// Obey returns the events that a person's command comes to, or why it is refused.
// EditFile and Restore need git, so the runner turns them into trees and calls Replace.
func Obey(run *state.Run, command state.Command) ([]state.Event, error) {
	m := rulesOf(run)
	switch command := command.(type) {
	case state.Answer:
		return m.answer(command)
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
		limits, err := m.raise(command.Limit, command.Value)
		return []state.Event{&state.Limited{Limits: limits}}, err
	case state.GoBack:
		return []state.Event{&command, &state.Pause{}}, m.mayGoBack(command)
	case state.EditPlan:
		return m.editPlan(command)
	}
	return nil, errors.New("the run does not know this command")
}

func (m rules) answer(answer state.Answer) ([]state.Event, error) {
	waiting := m.Waiting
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
		limits, err := m.raise(state.LimitName(name), answer.Text)
		return []state.Event{&answer, &state.Limited{Limits: limits}}, err
	case answer.Option == state.Switch:
		switched, err := m.switchAgent(answer.Text)
		return []state.Event{&answer, switched}, err
	}
	return []state.Event{&answer}, nil
}

// switchAgent gives the stuck role to the named agent, or to the next one that is available.
func (m rules) switchAgent(name string) (*state.Switched, error) {
	role := m.stuckStage().Role()
	at := slices.Index(m.Agents, m.Roles.Agent(role))
	others := slices.Concat(m.Agents[at+1:], m.Agents[:max(at, 0)])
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

func (m rules) mayGoBack(request state.GoBack) error {
	switch {
	case m.slice == nil || m.Stage() == state.StageFrame:
		return state.Hinted("leave a note, or revise the plan when it is shown", "there is no earlier stage to go back to")
	case m.slice.Committed != nil:
		return state.Hinted("start a new run for a further change", "this slice is committed already")
	case request.To.Number() == 0 || request.To == state.StageVerify || request.To.Number() > m.Stage().Number():
		return state.Hinted("choose the present stage or an earlier one", "the run cannot go back to %s from %s", request.To, m.Stage())
	case m.replacedByGivenGate(request.To):
		return state.Hinted("go back to implement, or start a run without --gate", "with a given gate there is no %s stage to go back to", request.To)
	case strings.TrimSpace(request.Fact) == "" && len(request.Comments) == 0:
		return state.Hinted("say what the agent should know", "going back needs a reason")
	}
	return nil
}

func (m rules) editPlan(edit state.EditPlan) ([]state.Event, error) {
	if m.Waiting == nil || m.Waiting.Kind != state.AskFrame {
		return nil, state.Hinted("go back to frame to change an approved plan", "no plan is waiting for approval")
	}
	incomplete := func(plan state.SlicePlan) bool { return strings.TrimSpace(plan.Title) == "" || len(plan.Criteria) == 0 }
	if strings.TrimSpace(edit.Plan.Goal) == "" || len(edit.Plan.Slices) == 0 || slices.ContainsFunc(edit.Plan.Slices, incomplete) {
		return nil, state.Hinted("keep a goal and a slice, and give each slice a title and a criterion", "the plan is incomplete")
	}
	edit.Plan.Question = nil
	return []state.Event{&state.Withdrawn{ID: m.Waiting.ID}, &edit}, nil
}

// Replace makes the person's own tree the work, to be verified like any other.
func Replace(run *state.Run, moved *state.Moved) ([]state.Event, error) {
	m := rulesOf(run)
	switch {
	case m.Stage().Number() < state.StageImplement.Number() || m.slice.Committed != nil:
		return nil, state.Hinted("wait until the slice is in implement or verify", "there is no work to change yet")
	case m.Waiting == nil && (!m.Paused || m.Working() != nil || m.Doing != ""):
		return nil, state.Hinted("pause the run or wait for a decision, then try again", "the work cannot change while a step is under way")
	case moved.Tree == m.Tree:
		return nil, state.Hinted("there is nothing to verify again", "the work is unchanged")
	}
	events := []state.Event{m.freeze("the person changed the work"), moved, m.enter(state.StageVerify, m.verifyCause(), nil)}
	if m.Waiting != nil {
		return append([]state.Event{&state.Withdrawn{ID: m.Waiting.ID}}, events...), nil
	}
	return events, nil
}
