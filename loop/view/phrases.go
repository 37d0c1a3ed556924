package view

import (
	"fmt"
	"strings"

	"loopgate/loop"
	"loopgate/state"
	"loopgate/state/words"
)

// These phrases are part of an event's messages, and the pages that show the same thing later use them too.

// goalLength is how much of a goal fits a line of a log.
const goalLength = 200

// Headline gives a run's status and goal.
func Headline(result *state.Result) string {
	return fmt.Sprintf("%s  %s", result.Status, words.Truncate(result.Heading(), goalLength))
}

// DescribeWithheld names the user's uncommitted files that the run does not have.
func DescribeWithheld(files []string) string {
	return "not carried in, for holding a secret: " + strings.Join(files, ", ")
}

// DescribePutBack names the locked files that a turn edited.
func DescribePutBack(ended *state.TurnEnded) string {
	return "edits to locked files were put back: " + strings.Join(ended.PutBack, ", ")
}

// DescribeFrozen says why work was frozen.
func DescribeFrozen(frozen *state.Frozen) string {
	if len(frozen.Edited) > 0 {
		return loop.DescribeSetAside(frozen)
	}
	return "frozen: " + frozen.Why
}

// Route names the two stages of a way back.
func Route(back *state.Regressed) string { return fmt.Sprintf("from %s to %s", back.From, back.To) }

// DescribeAnswer says how an answered decision was settled. A question's options are numbers, so their words stand for them.
func DescribeAnswer(decision *state.Decision) string {
	answer := decision.Answer
	choice, known := decision.Choice(answer.Option)
	switch {
	case !known || decision.Kind != state.AskQuestion:
		return joinWithColon(answer.Option, answer.Text)
	case answer.Option == state.Other:
		return answer.Text
	}
	return joinWithColon(choice.Effect, answer.Text)
}

func joinWithColon(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + ": " + second
}
