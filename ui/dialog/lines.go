package dialog

import (
	"loopgate/state"
	"loopgate/ui/action"
	"loopgate/ui/detail"
	"loopgate/ui/scroll"
)

// Search asks what to find in a window.
func Search(window *scroll.View) Open {
	return Open{&Prompt{
		Title: "Search", Verb: "find", Optional: true, NoDraft: true,
		Submit: func(query string) action.Action { return action.Find{Window: window, Query: query} },
	}}
}

// EditPlanLine asks for a line's new text. A line of a list is removed by emptying it.
func EditPlanLine(line detail.PlanLine) Open {
	return Open{&Prompt{
		Title: "Edit " + line.Name, Text: line.Text, Verb: "keep", Placeholder: "empty removes the line", Optional: line.Add != nil,
		Submit: func(text string) action.Action { return action.Send{Command: state.EditPlan{Plan: line.Set(text)}} },
	}}
}

// AddPlanLine asks for a line to follow one in a list of the plan.
func AddPlanLine(after detail.PlanLine) Open {
	return Open{&Prompt{
		Title: "Add " + after.Name, Verb: "add",
		Submit: func(text string) action.Action { return action.Send{Command: state.EditPlan{Plan: after.Add(text)}} },
	}}
}
