package cli

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"loopgate/state"
	"loopgate/ui/plain"
)

func (a *app) printError(err error, command *cobra.Command, args []string) {
	problem := &state.Errored{Text: err.Error(), Hint: cmp.Or(state.HintOf(err), "see `"+command.CommandPath()+" --help`")}
	// The flags may be what failed to parse, so --json is looked for by hand too.
	wantsJSON := a.json || slices.Contains(args, "--json")
	if wantsJSON && !a.errorStreamed {
		_ = plain.JSON(os.Stdout, state.Entry{Event: problem})
	}
	plain.Problem(os.Stderr, problem.Text, problem.Hint)
}

func (a *app) addJSONFlag(command *cobra.Command, what string) {
	command.Flags().BoolVar(&a.json, "json", false, "print "+what+" as JSON")
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printFindings also sets the exit status, if a finding needs review.
func (a *app) printFindings(printFindings []state.Finding) error {
	for _, finding := range printFindings {
		if finding.Severity == state.SeverityReview {
			a.exit = exitReview
		}
	}
	if !a.json {
		plain.Findings(os.Stdout, printFindings)
		return nil
	}
	return printJSON(struct {
		Findings []state.Finding `json:"findings"`
	}{printFindings})
}

func (a *app) printResult(printResult *state.Result) error {
	if a.json {
		return plain.JSON(os.Stdout, state.Entry{Event: printResult})
	}
	plain.Result(os.Stdout, printResult)
	return nil
}
