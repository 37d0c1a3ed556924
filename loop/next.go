package loop

import (
	"reflect"
	"slices"

	"loopgate/state"
)

// Task is a step that is due in a lane.
type Task struct {
	Lane *state.Lane
	Step Step
	// premise is what the step was asked for on. While that is still due, so is the step.
	premise premise
}

// premise tells tasks apart. A check's result holds wherever it was asked for, so only its request counts.
type premise struct {
	kind  reflect.Type
	visit *state.Visit
	tree  string
	check state.CheckKey
}

// Is reports whether both are the same piece of work.
func (t Task) Is(other Task) bool { return t.premise == other.premise }

// Agenda is what the runner should do now.
type Agenda struct {
	// Start lists the tasks that may begin, the most pressing first. The runner begins one and asks again.
	Start []Task
	// Cancel lists those under way whose premise has gone.
	Cancel []Task
}

// Next sets what is due against the tasks that are under way. With nothing under way and nothing to start, the run waits for a person.
func Next(run *state.Run, underWay []Task) Agenda {
	due := Due(run)
	var agenda Agenda
	for _, task := range underWay {
		if !slices.ContainsFunc(due, task.Is) {
			agenda.Cancel = append(agenda.Cancel, task)
		}
	}
	paused := run.Paused && run.Start != nil
	for _, task := range due {
		if paused && task.Lane.Sleep == nil {
			continue // all that a paused run does is end a wait
		}
		// A cancelled step may still record something, such as a turn's edits, so what follows it must wait.
		waitsForCancelled := slices.ContainsFunc(agenda.Cancel, func(cancelled Task) bool {
			return cancelled.Lane == task.Lane || endsRun(task.Step)
		})
		if !waitsForCancelled && !slices.ContainsFunc(underWay, task.Is) {
			agenda.Start = append(agenda.Start, task)
		}
	}
	return agenda
}

// Due returns every step that the run needs now, in any lane, whether or not it has been started.
func Due(run *state.Run) []Task {
	var due []Task
	for _, lane := range run.OpenLanes() {
		for _, step := range rulesOf(run, lane).due() {
			task := newTask(lane, step)
			if endsRun(step) {
				return []Task{task}
			}
			if !slices.ContainsFunc(due, task.Is) {
				due = append(due, task)
			}
		}
	}
	return due
}

func newTask(lane *state.Lane, step Step) Task {
	task := Task{Lane: lane, Step: step, premise: premise{kind: reflect.TypeOf(step)}}
	if check, ok := step.(RunCheck); ok {
		task.premise.check = check.Request.Key()
	} else {
		task.premise.visit, task.premise.tree = lane.Visit(), lane.Tree
	}
	return task
}

func endsRun(step Step) bool {
	switch step.(type) {
	case End, Abort:
		return true
	}
	return false
}

// due returns the lane's steps. It has none while it waits for a person's answer.
func (r rules) due() []Step {
	var step Step
	switch {
	case r.Start == nil:
		step = Prepare{}
	case r.lane.GoBack != nil:
		step = r.requested()
	default:
		step = r.stageStep()
	}
	steps, several := step.(together)
	if !several {
		steps = together{step}
	}
	if r.lane.Waiting != nil {
		return r.whileWaiting(step)
	}
	// A pause ends the wait for a service, so that going on tries it again at once.
	sleepsOn := slices.ContainsFunc(steps, isSleep) && !r.Paused
	if r.lane.Sleep != nil && !sleepsOn {
		return []Step{record(&state.Woke{})}
	}
	return steps
}

func isSleep(step Step) bool {
	_, sleeps := step.(Sleep)
	return sleeps
}

// whileWaiting withdraws a decision that events have overtaken, and answers one that nobody is there for.
func (r rules) whileWaiting(step Step) []Step {
	waiting := r.lane.Waiting
	if ask, asks := step.(Ask); !asks || ask.Decision.Topic != waiting.Topic {
		return []Step{record(&state.Withdrawn{ID: waiting.ID})}
	}
	if !r.Unattended {
		return nil
	}
	events, err := r.answer(state.Answer{ID: waiting.ID, Option: waiting.Recommended, Assumed: true})
	if err != nil {
		return []Step{Abort{err}}
	}
	return []Step{record(events...)}
}
