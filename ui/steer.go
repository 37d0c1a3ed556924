package ui

import (
	"fmt"

	"loopgate/state"
	"loopgate/ui/keys"
	"loopgate/ui/text"
)

// steerable reports whether the run still takes commands, and if not says so.
func (a *app) steerable() bool {
	if a.ended {
		a.tell("The run has ended, so nothing can be sent to it.")
	}
	return !a.ended
}

// steer carries out a steering action, and reports whether this was one.
func (a *app) steer(action keys.Action) bool {
	do := map[keys.Action]func(){
		keys.Note:       a.note,
		keys.Pause:      func() { a.send(state.Pause{On: !a.run.Paused}, nil, nil) },
		keys.Interrupt:  a.interrupt,
		keys.GoBack:     a.goBack,
		keys.Limit:      a.raiseLimit,
		keys.Unattended: a.switchUnattended,
		keys.Send:       a.review.sendComments,
	}[action]
	if do != nil && a.steerable() {
		do()
	}
	return do != nil
}

func (a *app) note() {
	a.ask(&prompt{title: "A note for the next turn", placeholder: "what the agent should know", submit: func(text string, refused func(error)) {
		a.send(state.Note{Text: text}, func() { a.tell("The next turn gets your note.") }, refused)
	}})
}

func (a *app) interrupt() {
	if a.run.Focus().Working() == nil {
		a.tell("No agent is working. " + a.keys.Key(keys.Pause) + " pauses before the next step.")
		return
	}
	a.confirm("Interrupt the turn?", option{
		action: keys.Interrupt, name: "interrupt", effect: "end it now, keep its edits, and pause",
		take: func() { a.send(state.Interrupt{}, nil, nil) },
	})
}

var backEffects = map[state.Stage]string{
	state.StageFrame:     "plan again, with what you say",
	state.StageModel:     "set the request against the code again",
	state.StageGate:      "the tester corrects the gate",
	state.StageImplement: "the maker gets another round",
}

func (a *app) goBack() {
	var options []option
	for _, stage := range state.Stages[:min(a.run.Focus().Stage().Number(), state.StageImplement.Number())] {
		if a.run.Mode == state.ModeGate && stage != state.StageImplement {
			continue // the run never had these stages
		}
		options = append(options, option{action: stageAction(stage), name: string(stage), effect: backEffects[stage], take: func() {
			a.ask(&prompt{title: "Back to " + string(stage) + ": why?", placeholder: "what the " + string(stage.Role()) + " should know", submit: func(text string, refused func(error)) {
				a.send(state.GoBack{To: stage, Fact: text}, a.follow, refused)
			}})
		}})
	}
	if len(options) == 0 || a.run.Focus().Stage() == state.StageFrame {
		a.tell("There is no earlier stage. " + a.keys.Key(keys.Note) + " leaves a note for the next turn.")
		return
	}
	a.choose("Go back to a stage. The work is frozen, not lost.", options...)
}

func (a *app) raiseLimit() {
	limits := a.run.Limits
	var options []option
	for i, limit := range []struct {
		name       state.LimitName
		label, now string
	}{
		{state.LimitRounds, "rounds", fmt.Sprintf("%d a slice", limits.Rounds)},
		{state.LimitCost, "cost", text.Spent(&limits.CostUSD, 0)},
		{state.LimitTime, "time", limits.Time.String()},
		{state.LimitTokens, "tokens", text.Spent(nil, limits.Tokens) + " of unknown cost"},
	} {
		options = append(options, option{action: keys.Options[i], name: limit.label, effect: "now " + limit.now, take: func() {
			a.ask(&prompt{title: "The new limit on " + limit.label, placeholder: "now " + limit.now + "; empty adds the configured amount", optional: true, passing: true, submit: func(value string, refused func(error)) {
				a.send(state.RaiseLimit{Limit: limit.name, Value: value}, func() { a.tell("The limit is raised.") }, refused)
			}})
		}})
	}
	a.choose("Raise a limit", options...)
}

// switchUnattended asks before switching on, because that answers the waiting decision too.
func (a *app) switchUnattended() {
	if a.run.Unattended {
		a.send(state.Unattended{}, func() { a.tell("Decisions wait for you again.") }, nil)
		return
	}
	a.confirm("Go on unattended?", option{
		action: keys.Unattended, name: "unattended", effect: "take each recommended answer, and record it as an assumption",
		take: func() { a.send(state.Unattended{On: true}, a.follow, nil) }, guarded: true,
	})
}
