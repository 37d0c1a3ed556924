package report

import "testing"

func TestOutsideTextStaysText(t *testing.T) {
	var p page
	p.line("| %s | %s |", "<img src=x> [a](b)\n# c | *d* \x1b[31m", code("a`b|c"))
	p.section("Risks", []string{"# not a heading"})
	want := "| &lt;img src=x> \\[a](b) # c \\| \\*d\\* \\[31m | `` a`b\\|c `` |\n\n## Risks\n\n- \\# not a heading\n"
	if got := p.String(); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
