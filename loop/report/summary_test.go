package report

import (
	"bytes"
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"

	"loopgate/internal/testenv"
	"loopgate/loop/view"
	"loopgate/state"
)

var (
	foldedPart = regexp.MustCompile(`(?s)</summary>.*?</details>`)
	anyTag     = regexp.MustCompile(`<[^>]*>`)
	codePart   = regexp.MustCompile(`(?s)<code.*?</code>`)
	ownTag     = regexp.MustCompile(`^</?(h[234]|p|ul|li|strong|em|code|pre|sub|details|summary|table|thead|tbody|tr|th|td)( class="language-text")?>$`)
)

// rendered turns Markdown into HTML as a forge does, raw HTML included.
func rendered(t *testing.T, source string) string {
	t.Helper()
	var page bytes.Buffer
	forge := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	if err := forge.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// unfolded is the text that a reader sees without a click.
func unfolded(page string) string {
	return html.UnescapeString(anyTag.ReplaceAllString(foldedPart.ReplaceAllString(page, " "), ""))
}

// wordsSeen counts as a word processor does: by spaces, and each Chinese character as a word.
func wordsSeen(text string) int {
	var spaced strings.Builder
	for _, r := range text {
		if unicode.Is(unicode.Han, r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return len(strings.Fields(spaced.String()))
}

// inventor makes up the content of runs.
type inventor struct{ *rand.Rand }

func pick[T any](r inventor, choices ...T) T { return choices[r.IntN(len(choices))] }

func some[T any](r inventor, one func() T) []T {
	list := make([]T, pick(r, 0, 1, 1, 2, 5, 15))
	for i := range list {
		list[i] = one()
	}
	return list
}

// text begins with the given word, so that a test can find it.
func (r inventor) text(first string) string {
	vocabulary := pick(r,
		[]string{" a", " total", " of", " the", " quantity,", " is"},
		[]string{"购", "物车", "的总价。", "x", "，"},
		[]string{
			" </details>", "\n\n</details>\n\n", "<details>", " @ada", " #12", " `", " ```", "\n```\n", " |", "\\", " **", "\n# ", "\n- ", " [a](b)",
			" <!--", " <img src=x>", " http://x.test", " &lt;", strings.Repeat("`", 90), strings.Repeat("W", 70), "\u3000", "中",
		})
	parts := []string{first, " "}
	for range pick(r, 0, 3, 3, 12, 12, 60, 260) {
		parts = append(parts, pick(r, vocabulary...))
	}
	return strings.Join(parts, "")
}

func (r inventor) items(first string) []item {
	return some(r, func() item {
		it := item{Label: pick(r, "", "high risk", r.text("Checker")), Text: r.text(first), HasCode: r.IntN(2) == 0}
		it.Where, it.Code = pick(r, "", "cart.sh:2", r.text("file")), pick(r, "", r.text("code"))
		return it
	})
}

func (r inventor) content() *content {
	c := &content{
		Result: &state.Result{Status: pick(r, state.StatusPass, state.StatusNeedsReview, state.StatusFail), Answer: pick(r, "", "", r.text("answer"))},
		Title:  r.text("TITLE"), What: r.text("WHAT"), Why: r.text("WHY"), Lead: r.text("LEAD"), Demo: r.IntN(4) == 0,
		Goals:           []item{{Label: "The whole goal", Text: r.text("goal")}},
		AcceptedReasons: r.items("accepted"), LookFirst: r.items("LOOK"), Gaps: r.items("risk"), Decisions: r.items("decision"), Causes: r.items("cause"),
		Slices: some(r, func() sliceEvidence {
			cases := []caseRow{{Name: r.text("case")}}
			return sliceEvidence{Title: r.text("slice"), Command: r.text("gate"), Criteria: []criterion{{Text: r.text("criterion"), Cases: cases}}}
		}),
		CheckRows: some(r, func() checkRow {
			return checkRow{Name: r.text("check"), Command: r.text("sh"), Digest: r.text("FAIL"), Standing: view.Standing{Tone: view.Bad}, commandFailed: true}
		}),
	}
	if c.Status != state.StatusPass {
		c.OpenReasons = append(r.items("REASON"), item{Text: r.text("REASON")})
	}
	c.Diff.Files = append(some(r, func() file { return file{Path: r.text("path"), Why: item{Text: r.text("why")}} }), file{Path: "cart.sh"})
	c.Diff.EditedByPerson = some(r, func() string { return r.text("path") })
	c.ChangedFiles = len(c.Diff.Files)
	c.Scores = []item{mutantCount{planned: 170, tried: 120, caught: 119, survived: 1}.item(), {Label: "Checker", Text: "saw 1 of 30", Tone: view.Doubt}}
	for _, label := range atMost(r.IntN(8), []string{"Criteria met", "Checks green", "Probes green", "Lines covered", "Branches covered"}) {
		c.Scores = append(c.Scores, score{good: 1, all: 2}.item(label, ""))
	}
	return c
}

func TestAnySummaryShowsFewWordsAndWhatMatters(t *testing.T) {
	t.Parallel()
	extras := Extras{Files: []string{"</details>", "b"}, Commits: []string{"@ada"}, Withheld: 2}.Markdown()
	for seed := range uint64(40) {
		c := inventor{rand.New(rand.NewPCG(seed, 0))}.content()
		body := summarize(c) + extras
		page := rendered(t, body)
		shown := unfolded(page)
		if count := wordsSeen(shown); count > 250 || len(body) > 65_536 {
			t.Fatalf("seed %d shows %d words, of %d bytes:\n%s", seed, count, len(body), shown)
		}
		for phrase, due := range map[string]bool{
			string(c.Status) + ": TITLE": true, "LEAD": true, "): WHAT": true, "Why: WHY": true, "119 of 120 tried, of 170 planned": true,
			"REASON": len(c.OpenReasons) > 0, "Look here first": len(c.LookFirst) > 0, "Edited by a person": len(c.Diff.EditedByPerson) > 0,
		} {
			if due && !strings.Contains(shown, phrase) {
				t.Fatalf("seed %d does not show %q:\n%s", seed, phrase, shown)
			}
		}
		if strings.Contains(body, strings.Repeat("`", 80)) {
			t.Fatalf("seed %d has a longer fence than GitHub honours", seed)
		}
		if fault := breakOut(page); fault != "" {
			t.Fatalf("seed %d: %s", seed, fault)
		}
	}
}

// breakOut names a way in which outside text acts on a rendered summary, or is "".
func breakOut(page string) string {
	for _, tag := range anyTag.FindAllString(page, -1) {
		if !ownTag.MatchString(tag) {
			return "text became " + tag
		}
	}
	folds := strings.Count(page, "<details><summary>")
	switch {
	case strings.Count(page, "<details>") != folds, strings.Count(page, "</details>") != folds:
		return "a fold was opened or closed"
	case strings.Contains(codePart.ReplaceAllString(page, ""), "@ada"):
		return "somebody is mentioned"
	}
	return ""
}

func TestWhatIsCutFromTheOpeningIsInAFold(t *testing.T) {
	t.Parallel()
	c := &content{Result: &state.Result{Status: state.StatusNeedsReview}, Title: "Count"}
	for n := range 12 {
		c.OpenReasons = append(c.OpenReasons, item{Text: fmt.Sprint(strings.Repeat("a long reason ", 50), "ends with ", n, ".")})
	}
	page := rendered(t, summarize(c))
	wantAll(t, unfolded(page), "What needs review", "a long reason", "…", "and 8 more")
	for _, reason := range c.OpenReasons {
		wantAll(t, page, reason.Text)
	}
}

func TestAPassSaysWhatAndWhyWithNoWordFromTheMaker(t *testing.T) {
	t.Parallel()
	s := newShop(t, map[string]string{
		"agent/frame": echoJSON(state.FrameReply{
			Title: "Count quantities", Goal: "The total counts quantities.",
			Slices: []state.SlicePlan{{Title: "Multiply", Criteria: state.Lines{"the price is multiplied"}, Files: []string{"cart.sh"}}},
		}),
		"agent/implement": `define total '$(($1 * $2))'`,
	})
	summary := s.run(t, state.StatusPass, "run", "--yes", "three pens cost as much as one")[summaryFile]
	wantAll(t, unfolded(rendered(t, summary)), "PASS: Count quantities\n",
		"What changed (2 files, +4 −1): The total counts quantities.", "cart.sh (+1 −1)", "Why: The request was “three pens cost as much as one”")
	if command := regexp.MustCompile(`loopgate (apply|pr|resume)`).FindString(summary); command != "" {
		t.Errorf("the summary tells its reader to run %s", command)
	}
}

func TestWithoutARequestOfItsOwnTheWhyIsWhatFailed(t *testing.T) {
	t.Parallel()
	s := newShop(t, nil)
	testenv.Write(t, s.repo, map[string]string{
		"cart.sh": "label() { echo item; }\ntotal() { echo $(($1 * $2)); }\n", "test/new.test.sh": `check 'two at three' 6 "$(total 3 2)"`,
	})
	summary := s.run(t, state.StatusPass, "check", "--base", "HEAD")[summaryFile]
	wantAll(t, unfolded(rendered(t, summary)), "Why: This fails without the change: sh test/run.sh", "What changed (2 files")
}

func TestASurvivorIsShownWithItsLine(t *testing.T) {
	t.Parallel()
	s := newShop(t, nil)
	s.run(t, state.StatusPass, "run", "--yes", "count quantities")
	survivor := state.Unguarded{Place: state.Place{File: "cart.sh", Line: 2}, Change: "`*` became `/`"}
	s.amend(t, nil, &state.Strength{Tree: s.result.Tree, Planned: 9, Tried: 5, Caught: 3, Unguarded: []state.Unguarded{survivor}})()
	page := rendered(t, filesIn(t, s.result.Package)[summaryFile])
	wantAll(t, unfolded(page), "⚠ Mutants caught: 3 of 5 tried, of 9 planned", "cart.sh:2 in total() { echo $(($1 * $2)); }: * became /",
		"The cause, the maker claims: the quantity was ignored")
	wantAll(t, page, "1 mutant neither failed the gate nor passed it")
}

func TestAPersonsPartIsToldToTheReviewer(t *testing.T) {
	t.Parallel()
	s := newShop(t, nil)
	s.run(t, state.StatusPass, "run", "--yes", "count quantities")
	tampered := &state.Tampered{During: "turn 3", Files: []string{"notes"}, Before: s.result.Tree}
	s.amend(t, nil, tampered, &state.Frozen{Ref: "refs/kept", Edited: []string{"draft.sh"}},
		&state.Regressed{From: state.StageVerify, To: state.StageImplement, Trigger: "the person commented on lines", Fact: "cart.sh:2: ugh", SliceID: 1, Requested: true},
	)()
	files := filesIn(t, s.result.Package)
	wantAll(t, files[pageFile], "git restore", "Your edit of draft.sh", "cart.sh:2: ugh")
	wantAll(t, files[summaryFile], "changed outside the workspace during turn 3", "A person's edit of draft.sh", "as the person commented on lines")
	if found := regexp.MustCompile(`(?i)git restore|\bugh|\byour?\b`).FindString(files[summaryFile]); found != "" {
		t.Errorf("the summary says %q:\n%s", found, files[summaryFile])
	}
}
