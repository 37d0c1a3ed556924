package dialog

import (
	"fmt"

	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/keys"
	"loopgate/ui/text"
)

// Note asks for a note for the next turn.
func Note() Open {
	return Open{&Prompt{
		Title: "A note for the next turn", Placeholder: "what the agent should know",
		Submit: func(note string) action.Action {
			return action.Send{Command: state.Note{Text: note}, Taken: action.Tell("The next turn gets your note.")}
		},
	}}
}

// Interrupt asks before ending the turn that is under way.
func Interrupt() Open {
	return Confirm("Interrupt the turn?", Item{
		Key: keys.Interrupt, Name: "interrupt", Effect: "end it now, keep its edits, and pause",
		Do: action.Send{Command: state.Interrupt{}},
	})
}

var goBackEffects = map[state.Stage]string{
	state.StageFrame:     "plan again, with what you say",
	state.StageModel:     "set the request against the code again",
	state.StageGate:      "the tester corrects the gate",
	state.StageImplement: "the maker gets another round",
}

// GoBack asks which of the stages to go back to, and then why.
func GoBack(stages []state.Stage) Open {
	var items []Item
	for _, stage := range stages {
		why := &Prompt{
			Title: "Back to " + string(stage) + ": why?", Placeholder: "what the " + string(stage.Role()) + " should know",
			Submit: func(fact string) action.Action {
				return action.Send{Command: state.GoBack{To: stage, Fact: fact}, Taken: action.Follow{}}
			},
		}
		items = append(items, Item{Key: keys.OfStage(stage), Name: string(stage), Effect: goBackEffects[stage], Do: Open{why}})
	}
	return Choose("Go back to a stage. The work is frozen, not lost.", items...)
}

// RaiseLimit asks which limit to raise, and then to what.
func RaiseLimit(limits state.Limits) Open {
	return Choose("Raise a limit",
		limitItem(keys.Options[0], state.LimitRounds, "rounds", fmt.Sprintf("%d a slice", limits.Rounds)),
		limitItem(keys.Options[1], state.LimitCost, "cost", text.Spent(&limits.CostUSD, 0)),
		limitItem(keys.Options[2], state.LimitTime, "time", limits.Time.String()),
		limitItem(keys.Options[3], state.LimitTokens, "tokens", text.Spent(nil, limits.Tokens)+" of unknown cost"),
	)
}

func limitItem(key keys.Action, limit state.LimitName, label, now string) Item {
	howMuch := &Prompt{
		Title: "The new limit on " + label, Placeholder: "now " + now + "; empty adds the configured amount", Optional: true, NoDraft: true,
		Submit: func(value string) action.Action {
			return action.Send{Command: state.RaiseLimit{Limit: limit, Value: value}, Taken: action.Tell("The limit is raised.")}
		},
	}
	return Item{Key: key, Name: label, Effect: "now " + now, Do: Open{howMuch}}
}

// Unattended asks before switching unattended on, because that answers the waiting decision too.
func Unattended() Open {
	return Confirm("Go on unattended?", Item{
		Key: keys.Unattended, Name: "unattended", Effect: "take each recommended answer, and record it as an assumption", Risky: true,
		Do: action.Send{Command: state.Unattended{On: true}, Taken: action.Follow{}},
	})
}

// Restore asks before frozen work replaces the present work.
func Restore(frozen *state.Frozen) Open {
	return Confirm("Restore this frozen work?", Item{
		Key: keys.Restore, Name: "restore", Effect: "the present work is frozen in its turn, and this is verified afresh",
		Do: action.Send{Command: state.Restore{Ref: frozen.Ref}, Taken: action.Follow{}},
	})
}

// QuitDuringTurn asks whether to end the agent's turn or to let it go on.
func QuitDuringTurn() Open {
	return Confirm("An agent is working. Quit?",
		Item{Key: keys.Quit, Name: "quit", Effect: "end the turn and keep its edits; loopgate resume goes on from there", Do: action.Quit{}},
		Item{Key: keys.Detach, Name: "detach", Effect: "let it go on in the background", Do: action.Detach{}})
}
