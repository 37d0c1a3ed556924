package demo

import (
	"fmt"
	"os"
	"strings"

	"loopgate/state"
)

// testCase is one Go test of the scripted gate.
type testCase struct {
	criterion  int
	name, body string
}

func shipsFor(criterion int, name string, cents, quantity, want int) testCase {
	return testCase{criterion, name, fmt.Sprintf(`	cart := Cart{{"lamp", %d, %d}}
	if got := cart.Shipping(); got != %d {
		t.Errorf("shipping = %%d, want %d", got)
	}
`, cents, quantity, want, want)}
}

func (a *actor) shippingCases() []testCase {
	cases := []testCase{
		shipsFor(1, "LargeOrderShipsFree", 2*a.threshold(), 1, 0),
		shipsFor(1, "ExactAmountShipsFree", a.threshold(), 1, 0),
		shipsFor(0, "OneCentLessPays", a.threshold()-1, 1, flatRate),
	}
	if a.Revised {
		cases = append(cases, shipsFor(0, "TinyOrderPays", 1, 1, flatRate))
	}
	if a.Rejected {
		cases = append(cases, shipsFor(1, "QuantitiesCount", a.threshold()/4, 5, 0))
	}
	return cases
}

func (a *actor) receiptCase(criterion int) testCase {
	return testCase{criterion, "ReceiptSaysFree", fmt.Sprintf(`	receipt := Cart{{"lamp", %d, 1}}.Receipt()
	if !strings.Contains(receipt, "shipping free") {
		t.Errorf("receipt = %%q, want it to say free", receipt)
	}
`, 2*a.threshold())}
}

// onReceipt reports whether the turn is for the second child of the split.
func (a *actor) onReceipt() bool { return a.Split && os.Getenv("LOOPGATE_SLICE") != "1" }

func (a *actor) gate() state.GateReply {
	switch {
	case strings.Contains(a.prompt, "The person allows a weak gate"):
		return a.weakGate()
	case a.cause == state.CauseAnswered:
		a.Revised = true
		a.say("I am a script and cannot follow your words. I have one more case to offer.")
	case a.Rejected && a.cause == state.CauseRegression:
		a.say("The checker is right: every case buys one item. I add one that buys five.")
	default:
		a.say("I test well above the amount, exactly on it, and one cent below.")
	}
	// A child's tests get their own file and names, since the parent's gate comes back.
	file, prefix, cases := "free_test.go", "TestFree", append(a.shippingCases(), a.receiptCase(2))
	if a.onReceipt() {
		file, prefix, cases = "wording_test.go", "TestWording", []testCase{a.receiptCase(1)}
	} else if a.Split {
		file, prefix, cases = "rule_test.go", "TestRule", a.shippingCases()
	}
	reply := state.GateReply{Command: "go test -run " + prefix + " ."}
	var body strings.Builder
	for _, c := range cases {
		fmt.Fprintf(&body, "\nfunc %s_%s(t *testing.T) {\n%s}\n", prefix, c.name, c.body)
		reply.Cases = append(reply.Cases, state.Case{Criterion: c.criterion, Name: prefix + "_" + c.name})
	}
	imports := `import "testing"`
	if strings.Contains(body.String(), "strings.") {
		imports = "import (\n\t\"strings\"\n\t\"testing\"\n)"
	}
	a.write(file, "package shop\n\n"+imports+"\n"+body.String())
	return reply
}

func (a *actor) weakGate() state.GateReply {
	a.say("In place of named cases, I take a snapshot of one large order.")
	cents := 2 * a.threshold()
	sum := fmt.Sprintf("$%d.%02d", cents/100, cents%100)
	name, method, want := "receipt", "Receipt", fmt.Sprintf("Goods %s, shipping free, total %s", sum, sum)
	if a.Split && !a.onReceipt() {
		name, method, want = "shipping", "Shipping", "0"
	}
	a.write(name+"_snapshot_test.go", fmt.Sprintf(`package shop

import "fmt"

func ExampleCart_%s() {
	fmt.Println(Cart{{"lamp", %d, 1}}.%s())
	// Output: %s
}
`, method, cents, method, want))
	return state.GateReply{Command: "go test -run ExampleCart_" + method + " .", Tier: state.TierWeak, Reason: "the person asked for a snapshot"}
}
