package demo

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"loopgate/state"
	"loopgate/state/words"
)

const (
	question = "From what amount is shipping free?"
	flatRate = 499
)

// listen takes the person's decisions from the prompt, as a real agent would.
func (a *actor) listen() {
	amounts := regexp.MustCompile(`(?m)^- (?:`+regexp.QuoteMeta(question)+` →|On the frame:|Advice:)\D*?(\d{2,4})\b`).FindAllStringSubmatch(a.prompt, -1)
	// Once a slice is committed, its amount stands.
	if len(amounts) > 0 && strings.Contains(a.prompt, "You are the planner for") && !strings.Contains(a.read("shipping.go"), "freeFrom") {
		dollars, _ := strconv.Atoi(amounts[len(amounts)-1][1])
		a.FreeFrom = max(dollars, 10) * 100
	}
	a.WithShipping = a.WithShipping || strings.Contains(a.prompt, "→ the request is right")
}

// threshold is the subtotal, in cents, from which shipping is free.
func (a *actor) threshold() int {
	if a.WithShipping {
		return a.FreeFrom - flatRate
	}
	return a.FreeFrom
}

func (a *actor) frame() state.FrameReply {
	if !a.Asked {
		a.Asked = true
		a.say("Reading cart.go, shipping.go and receipt.go.")
		a.say("Shipping is a flat $4.99, and nothing in the code says what a large order is.")
		return state.FrameReply{Question: &state.Question{
			Text: question, Options: []string{"$50", "$100"}, Recommended: 1, Why: "it is about ten times the flat rate",
		}}
	}
	if strings.Contains(a.prompt, "- On the frame:") || strings.Contains(a.prompt, "- Advice:") {
		a.say("I am a script: from your words I can take a new amount, and nothing else.")
	}
	shipping := state.SlicePlan{Title: "Free shipping on large orders", Files: []string{"shipping.go"}, Criteria: state.Lines{
		fmt.Sprintf("An order of $%d or more ships free", a.FreeFrom/100),
	}, Keeps: state.Lines{"A smaller order pays the flat rate"}}
	receipt := state.SlicePlan{Title: "Say so on the receipt", Files: []string{"receipt.go"}, Criteria: state.Lines{
		"The receipt says “free”, not $0.00",
	}}
	plan := state.FrameReply{
		Goal:       fmt.Sprintf("Orders of $%d or more ship free, and the receipt says so", a.FreeFrom/100),
		OutOfScope: state.Lines{"rates by weight or country"}, NeedsModel: a.cause == state.CauseAnswered,
	}
	a.Split = a.Split || a.cause == state.CauseSplit
	if a.Split {
		a.say("The rule and its wording can be built one after the other, so that is two slices.")
		plan.Slices = []state.SlicePlan{shipping, receipt}
		return plan
	}
	a.say("One slice is enough: the rule goes in shipping.go, and its wording in receipt.go.")
	shipping.Files, shipping.Criteria = append(shipping.Files, receipt.Files...), append(shipping.Criteria, receipt.Criteria...)
	plan.Slices = []state.SlicePlan{shipping}
	return plan
}

func (a *actor) model() state.ModelReply {
	a.say("The request speaks of the order total, so I look at what Total means here.")
	if strings.Contains(a.prompt, "- The request says:") {
		a.say("That is decided already, and I find nothing else.")
		return state.ModelReply{Contradictions: []state.Contradiction{}}
	}
	a.say("It includes the shipping, which would then help to pay for itself.")
	return state.ModelReply{Contradictions: []state.Contradiction{{
		Claim: "the order total decides the shipping", Code: "a Total that includes shipping, and a Subtotal for the goods",
		Where: words.At("cart.go", a.lineOf("cart.go", "c.Subtotal() + c.Shipping()")), Recommended: state.ByCode,
	}}}
}
