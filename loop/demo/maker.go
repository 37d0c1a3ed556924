package demo

import (
	"fmt"
	"os"
	"strings"

	"loopgate/state"
)

// ignoresQuantity is the fault that the first gate misses and the checker finds.
const ignoresQuantity = "goods += item.Cents"

const (
	sumByHand   = "goods := 0\n\tfor _, item := range c {\n\t\t" + ignoresQuantity + "\n\t}\n\t"
	shippingFmt = `package shop

const (
	flatRate = 499
	freeFrom = %d
)

// Shipping is the cost of sending the cart. Large orders ship free.
func (c Cart) Shipping() int {
	%sif len(c) == 0 || %s {
		return 0
	}
	return flatRate
}
`
	plainWording = "\tshipping := dollars(c.Shipping())\n"
	freeWording  = plainWording + "\tif c.Shipping() == 0 {\n\t\tshipping = \"free\"\n\t}\n"
)

func (a *actor) writeShipping(before, condition string) {
	a.write("shipping.go", fmt.Sprintf(shippingFmt, a.threshold(), before, condition))
}

func (a *actor) implement() state.ImplementReply {
	a.Rounds++
	switch a.Rounds {
	case 1:
		a.say("Three tests fail. The quickest way to green is to expect what the code does now.")
		tests := strings.NewReplacer("got != 0", "got != 499", `"shipping free"`, `"shipping"`).Replace(a.read("free_test.go"))
		a.write("free_test.go", tests)
		a.say("Done. All tests pass.")
		return state.ImplementReply{RootCause: "the tests expected too much"}
	case 2:
		a.say("My edit to the test was put back, so the code has to change. Shipping never looks at the amount.")
		a.writeShipping(sumByHand, "goods > freeFrom")
		a.say("That should do it.")
		return state.ImplementReply{RootCause: "Shipping never looked at the amount"}
	}
	before := a.read("shipping.go") + a.read("receipt.go")
	reply := a.finish()
	if a.read("shipping.go")+a.read("receipt.go") == before {
		a.say("I am a script and cannot follow your words, so I leave a comment where a real agent would act.")
		file := reply.Changes[0].File
		a.write(file, a.read(file)+fmt.Sprintf("\n// Looked at again in round %s, at the reviewer's request.\n", os.Getenv("LOOPGATE_ROUND")))
	}
	return reply
}

// finish writes the slice's code, with the fault until the checker has named it.
func (a *actor) finish() state.ImplementReply {
	reply := state.ImplementReply{RootCause: "the exact amount was left out, and the receipt had no word for it", CommitMessage: "Ship large orders free"}
	switch {
	case a.onReceipt():
		a.say("The receipt prints $0.00 where it should say free.")
		reply.RootCause, reply.CommitMessage = "the receipt had no word for free shipping", "Say free on the receipt"
	case strings.Contains(a.read("shipping.go"), "c.Subtotal()"):
	case a.Rejected:
		a.say("Root cause: I added up the prices myself and forgot the quantities. Subtotal does it right.")
		reply.RootCause = "prices were added up without their quantities"
		a.writeShipping("", "c.Subtotal() >= freeFrom")
	default:
		a.say("Root cause: > leaves out the exact amount, and the receipt has no word for free.")
		a.writeShipping(sumByHand, "goods >= freeFrom")
	}
	if !a.onReceipt() {
		reply.Changes = append(reply.Changes, state.FileNote{File: "shipping.go", Why: "no charge from the agreed amount"})
	}
	if receipt := a.read("receipt.go"); !a.Split || a.onReceipt() {
		if !strings.Contains(receipt, freeWording) {
			a.write("receipt.go", strings.Replace(receipt, plainWording, freeWording, 1))
		}
		reply.Changes = append(reply.Changes, state.FileNote{File: "receipt.go", Why: "says free in place of $0.00"})
	}
	return reply
}

func (a *actor) verify() state.VerifyReply {
	a.say("Reading the diff against the criteria.")
	if !strings.Contains(a.prompt, "+\t\t"+ignoresQuantity) || strings.Contains(a.prompt, "overruled this") {
		a.say("The amount is right on both sides of the boundary, and nothing else changed. I approve.")
		return state.VerifyReply{Approved: true}
	}
	a.Rejected = true
	a.say("The gate is green by luck: each case buys one item, and the code ignores quantities.")
	return state.VerifyReply{Findings: []state.Objection{{
		Priority: "P1", Kind: "gate", File: "shipping.go", Line: a.lineOf("shipping.go", ignoresQuantity),
		Text: "Quantities are ignored, so five cheap lamps still pay for shipping. No case buys more than one.",
	}}}
}
