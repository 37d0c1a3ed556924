// Package prompt writes the brief for each turn, from embedded templates or the user's own.
package prompt

import (
	"embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"loopgate/state"
	"loopgate/state/words"
)

//go:embed templates/*.md
var builtIn embed.FS

var functions = template.FuncMap{
	"inc":  func(n int) int { return n + 1 },
	"join": func(items []string) string { return strings.Join(items, ", ") },
	"some": words.List,
	"either": func(items []string) string {
		last := len(items) - 1
		return strings.TrimPrefix(strings.Join(items[:last], ", ")+" or "+items[last], " or ")
	},
	"json": func(value any) (string, error) {
		text, err := json.Marshal(value)
		return string(text), err
	},
	"fence": fence,
}

// verbatim marks the line breaks of quoted text, which tidying must not touch.
const verbatim = "\x00"

// fence quotes text in a block that nothing inside it can close.
func fence(text string) string {
	mark := "```"
	for strings.Contains(text, mark) {
		mark += "`"
	}
	return mark + "\n" + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", verbatim) + "\n" + mark
}

// Set holds a template for each stage.
type Set struct{ templates *template.Template }

// Load reads the templates. Own holds the user's, by stage.
func Load(own map[string]string) (Set, error) {
	set := Set{template.Must(template.New("").Funcs(functions).ParseFS(builtIn, "templates/*.md"))}
	for name, text := range own {
		if !slices.Contains(state.Stages, state.Stage(name)) {
			return set, state.Hinted("name it frame.md, model.md, gate.md, implement.md or verify.md", "the prompt %s.md is for no stage", name)
		}
		_, err := set.templates.New(name + ".md").Parse(text)
		if err == nil {
			// A misspelt field would otherwise show only after paid turns.
			_, err = set.Render(state.Stage(name), sample())
		}
		if err != nil {
			return set, state.Hinted("docs/prompts.md lists the fields", "%s", strings.TrimPrefix(err.Error(), "template: "))
		}
	}
	return set, nil
}

// Source returns a stage's built-in template.
func Source(stage state.Stage) (string, error) {
	text, err := builtIn.ReadFile("templates/" + string(stage) + ".md")
	return string(text), err
}

var blankLines = regexp.MustCompile(`\n(?:[ \t]*\n){2,}`)

// Render writes a stage's prompt.
func (s Set) Render(stage state.Stage, brief Brief) (string, error) {
	var text strings.Builder
	if err := s.templates.ExecuteTemplate(&text, string(stage)+".md", brief); err != nil {
		return "", err
	}
	tidy := blankLines.ReplaceAllString(strings.TrimSpace(text.String()), "\n\n")
	return strings.ReplaceAll(tidy, verbatim, "\n") + "\n", nil
}

// sample fills every field, so that rendering it reaches most of a template.
func sample() Brief {
	slice := &state.Slice{SliceSpec: state.SliceSpec{SlicePlan: state.SlicePlan{Criteria: state.Lines{""}, Files: []string{""}}}}
	some := []string{""}
	return Brief{
		Plan: &state.FrameReply{}, Proposal: &state.FrameReply{}, Slice: slice, Gate: &state.Gate{Proof: state.ProofRed},
		Done: []*state.Slice{slice}, Remaining: []*state.Slice{slice}, Checks: []state.Check{{}},
		Regression: &state.Feedback{}, Feedback: &state.Feedback{}, Decisions: some, Notes: some, Forbidden: some,
		Learned: some, Attempts: some, Changed: some, Locked: some, Returning: some, Evidence: some, Earlier: some,
		Subjects: some,
	}
}
