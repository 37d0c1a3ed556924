package shapes

import "testing"

func TestRegenerateThatCannotRunGoesBackToTheTester(t *testing.T) {
	t.Parallel()
	u := newUser(t, "go/regenerate", "go", "gofmt")
	u.start("main")
	d := u.run("Show the quantity on a receipt")
	d.wantTurns("frame gate gate implement verify")
	d.wantPrompt(3, "update-golden.sh")
	d.wantFile("testdata/小票 one.golden", "2 x tea: $6")
}

func TestNewRowsAndAnUnskippedTestAsTheGate(t *testing.T) {
	t.Parallel()
	u := newUser(t, "table", "go", "gofmt")
	u.start("main")
	d := u.run("Count quantities in the total")
	d.wantTurns(oneSlice)
	d.wantChanges("M cart.go", "M cart_test.go")
}

func TestProgramThatTheTesterBuiltIsNotDelivered(t *testing.T) {
	t.Parallel()
	u := newUser(t, "make/litter", append(linker, "make")...)
	u.start("main")
	d := u.run("Count quantities in the total")
	d.wantTurns(oneSlice)
	d.wantChanges("M src/cart.c", "A tests/quantity_test.c")
}

func TestReportsThatTheMakerLeftAreNotDelivered(t *testing.T) {
	t.Parallel()
	u := pythonUser(t, "coverage-cobertura/litter")
	u.start("main")
	d := u.run("Count quantities in the cost")
	d.wantTurns(oneSlice)
	d.wantChanges("M src/shop/cart.py", "A tests/test_quantity.py")
}

func TestDoctestAsTheGate(t *testing.T) {
	t.Parallel()
	u := rustUser(t, "rust/doctest")
	u.start("main")
	d := u.run("Count quantities in the total")
	d.wantTurns(oneSlice)
	d.wantChanges("M src/lib.rs")
	d.wantFile("src/lib.rs", "price * quantity", "26);")
}

func TestProjectWithNoLockFileGetsNone(t *testing.T) {
	t.Parallel()
	u := newUser(t, "dependency/unlocked", "node", "npm")
	u.serveRegistry()
	u.start("main")
	d := u.run("Show prices in dollars")
	d.wantTurns(oneSlice)
	d.wantChanges("M price.js", "A test/dollars.test.js")
}
