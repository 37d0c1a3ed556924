package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite the command reference")

const (
	manual      = "../../docs/commands.md"
	beginMarker = "<!-- Generated: go test ./ui/cli -update -->\n"
	endMarker   = "<!-- End of generated text. -->\n"
)

func reference(command *cobra.Command) string {
	var rows strings.Builder
	for _, sub := range command.Commands() {
		if sub.Hidden {
			continue
		}
		if !sub.HasSubCommands() {
			var flags []string
			sub.LocalFlags().VisitAll(func(f *pflag.Flag) {
				value, usage := pflag.UnquoteUsage(f)
				flags = append(flags, fmt.Sprintf("`%s` %s", strings.TrimSpace("--"+f.Name+" "+strings.ToUpper(value)), usage))
			})
			use := strings.TrimSuffix(strings.TrimPrefix(sub.UseLine(), "loopgate "), " [flags]")
			fmt.Fprintf(&rows, "| `%s` | %s | %s |\n", strings.ReplaceAll(use, "|", `\|`), sub.Short, strings.Join(flags, "<br>"))
		}
		rows.WriteString(reference(sub))
	}
	return rows.String()
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile(manual)
	before, rest, _ := strings.Cut(string(page), beginMarker)
	_, after, marked := strings.Cut(rest, endMarker)
	if err != nil || !marked {
		t.Fatalf("%s has no place for the reference (%v)", manual, err)
	}
	want := before + beginMarker + "\n| command | does | flags |\n| --- | --- | --- |\n" + reference((&app{}).root()) + "\n" + endMarker + after
	if *update {
		err = os.WriteFile(manual, []byte(want), 0o644)
	} else if string(page) != want {
		t.Error("docs/commands.md is out of date: run go test ./ui/cli -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}
