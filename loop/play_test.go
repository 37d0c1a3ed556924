package loop_test

import (
	"slices"

	"loopgate/loop"
	"loopgate/loop/prompt"
	"loopgate/state"
)

// job is a slow step that the world has started.
type job struct {
	task   loop.Task
	origin state.Origin
	// tree is the lane's when the job began, and turn is set for an agent's.
	tree      string
	turn      *state.TurnStarted
	cancelled bool
}

// stepsBetweenPeople is far above what the caps allow an unattended run.
const stepsBetweenPeople = 6000

// maxAnswers ends a run whose person never tires.
const maxAnswers = 40

// play drives the run as a runner with any number of workspaces might: it starts what is due in any order, ends
// jobs in any order, and is now and then killed. It returns the End, or nil if the run stopped short of one.
func (w *world) play(prompts prompt.Set) *loop.End {
	for steps, answers := 0, 0; answers <= maxAnswers; steps++ {
		if steps > stepsBetweenPeople {
			w.t.Fatalf("the run neither ends nor waits; it is in %s", w.run.Focus().Stage())
		}
		agenda := w.agenda()
		busy := len(w.jobs) > 0
		switch {
		case busy && w.chance(2):
			w.kill()
		case busy && !w.run.Unattended && w.chance(2):
			w.sendBack()
		case busy && !w.run.Unattended && w.chance(3):
			w.obey(state.Pause{On: true})
			w.edit()
		case len(agenda.Start) > 0 && (!busy || w.chance(70)):
			if end, over := w.begin(pick(w, agenda.Start...), prompts); over {
				return end
			}
		case busy:
			w.finishAnyJob()
		case w.run.Paused:
			w.edit()
			w.obey(state.Pause{})
		default:
			w.answer()
			steps, answers = 0, answers+1
		}
	}
	return nil
}

func (w *world) agenda() loop.Agenda {
	var tasks []loop.Task
	for _, job := range w.jobs {
		tasks = append(tasks, job.task)
	}
	agenda := loop.Next(w.run, tasks)
	for _, job := range w.jobs {
		job.cancelled = job.cancelled || slices.ContainsFunc(agenda.Cancel, job.task.Is)
	}
	return agenda
}

// begin reports whether the run is over.
func (w *world) begin(task loop.Task, prompts prompt.Set) (*loop.End, bool) {
	lane := task.Lane
	switch step := task.Step.(type) {
	case loop.End:
		w.requireIdle(task)
		w.record(lane, step.Events...)
		return &step, true
	case loop.Abort:
		w.requireIdle(task)
		if turns := w.run.Turns; len(turns) > 0 && turns[len(turns)-1].Ended.Refused == nil {
			w.t.Fatalf("a usage error came after a paid turn: %v", step.Err)
		}
		return nil, true
	case loop.Record:
		w.requireIdle(task)
		w.requireOneEscalation(lane, step.Events)
		w.record(lane, step.Events...)
	case loop.Ask:
		w.requireIdle(task)
		w.requireEscalationBefore(lane, step.Decision)
		w.record(lane, &step.Decision)
	case loop.Commit:
		w.requireIdle(task)
		w.record(lane, &state.Committed{Slice: lane.Place, Commit: "commit", Tree: lane.Tree, Open: step.Open, Accepted: step.Accepted})
	default:
		w.startJob(task, prompts)
	}
	return nil, false
}

// requireIdle holds for every step that changes what its lane is about.
func (w *world) requireIdle(task loop.Task) {
	for _, job := range w.jobs {
		if job.task.Lane == task.Lane {
			w.t.Fatalf("%T may begin while %T is under way", task.Step, job.task.Step)
		}
	}
}

func (w *world) startJob(task loop.Task, prompts prompt.Set) {
	started := &job{task: task, origin: w.newOrigin(task.Lane), tree: task.Lane.Tree}
	var opening state.Event = &state.StepStarted{What: "working"}
	switch step := task.Step.(type) {
	case loop.Turn:
		if task.Lane.Working() != nil {
			w.t.Fatal("a second turn may begin in one lane")
		}
		if _, err := prompts.Render(task.Lane.Stage(), prompt.BriefFor(w.run, task.Lane, prompt.Outside{})); err != nil {
			w.t.Fatal(err)
		}
		started.turn = new(loop.NextTurn(w.run, task.Lane, step.Cause))
		opening = started.turn
		w.requireOwnMaker(task.Lane, started.turn)
	case loop.Sleep:
		opening = &step.Sleeping
	}
	w.recordAs(started.origin, opening)
	w.jobs = append(w.jobs, started)
	if len(w.jobs) > 1 {
		w.seen["overlap"]++
	}
}

// finishAnyJob ends one. A cancelled job may have got its result all the same.
func (w *world) finishAnyJob() {
	ended := pick(w, w.jobs...)
	if ended != w.jobs[0] {
		w.seen["out of order"]++
	}
	w.jobs = slices.DeleteFunc(w.jobs, func(other *job) bool { return other == ended })
	if ended.tree != ended.task.Lane.Tree {
		w.t.Fatalf("the work changed under %T", ended.task.Step)
	}
	if !ended.cancelled || w.chance(30) {
		w.recordAs(ended.origin, w.outcome(ended))
		return
	}
	w.seen["cancelled"]++
	if ended.turn != nil {
		w.recordAs(ended.origin, w.cutShort(ended.turn))
	} else {
		w.recordAs(ended.origin, &state.StepStarted{})
	}
}

// cutShort ends a turn early. What its agent had written by then is kept.
func (w *world) cutShort(turn *state.TurnStarted) *state.TurnEnded {
	ended := &state.TurnEnded{N: turn.N, Tree: turn.From, Void: true}
	if turn.Role.Writes() && w.chance(50) {
		ended.Tree = w.newTree(false)
	}
	return ended
}

// kill loses every job. A new process then has nothing but the journal.
func (w *world) kill() {
	w.seen["kill"]++
	w.jobs = nil
	w.run = state.Fold(w.entries)
	w.lastStep = w.run.LastStep
	w.record(nil, &state.Opened{Unattended: w.run.Unattended, Agents: w.run.Agents})
	for _, turn := range w.run.OpenTurns() {
		w.recordAs(state.Origin{Lane: turn.SliceID, Step: turn.Step}, w.cutShort(&turn.TurnStarted))
	}
}

// obey reports whether the run took the command.
func (w *world) obey(command state.Command) bool {
	lane, events, err := loop.Obey(w.run, command)
	if err == nil {
		w.record(lane, events...)
	}
	return err == nil
}

func (w *world) sendBack() bool {
	return w.obey(state.GoBack{To: pick(w, state.Stages...), Fact: "again"})
}

// edit now and then changes the work as a person would, if the run lets them.
func (w *world) edit() {
	lane := w.run.Focus()
	if !w.chance(30) || loop.MayReplace(w.run, lane) != nil {
		return
	}
	events, err := loop.Replace(w.run, lane, &state.Moved{Why: state.MoveEdit, Tree: w.newTree(w.honest())})
	if err != nil {
		w.t.Fatal(err)
	}
	w.seen["edit"]++
	w.record(lane, events...)
}

// answer takes any option that is offered, and now and then sends the run back instead.
func (w *world) answer() {
	asked := w.run.Focus().Waiting
	if asked == nil || w.run.Unattended {
		w.t.Fatal("nothing is due or under way, and no person is being asked")
	}
	if w.chance(5) && w.sendBack() {
		return
	}
	answer := state.Answer{ID: asked.ID, Option: asked.Recommended}
	if !w.honest() || asked.Recommended == state.Stop {
		answer.Option = pick(w, asked.Options...)
		if choice, _ := asked.Choice(answer.Option); choice.NeedsText {
			answer.Text = "my words"
		}
	}
	lane, events, err := loop.Obey(w.run, answer)
	if err != nil {
		w.t.Fatalf("%s is offered by the %s decision, and refused: %v", answer.Option, asked.Kind, err)
	}
	w.record(lane, events...)
}
