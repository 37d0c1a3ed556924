package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"loopgate/gate/skill"
	"loopgate/state"
	"loopgate/ui/text"
)

func (a *app) skillGraphCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "graph [DIR]", Short: "Show which skills of a library use which", Args: cobra.MaximumNArgs(1),
		RunE: inFolder(func(ctx context.Context, folder string) error {
			nodes, err := skill.Graph(ctx, folder, []string{"."})
			switch {
			case err != nil:
				return err
			case len(nodes) == 0:
				return state.Hinted(skillFolderHint, "there is no skill in %s", folder)
			case a.json:
				return printJSON(struct {
					Skills []skill.Node `json:"skills"`
				}{nodes})
			}
			for _, node := range nodes {
				fmt.Println(text.Line(node.Skill))
				printEdges("uses   ", node.Uses)
				printEdges("used by", node.UsedBy)
			}
			return nil
		}),
	}
	a.addJSONFlag(command, "the graph")
	return command
}

func printEdges(label string, skills []string) {
	if len(skills) > 0 {
		fmt.Printf("  %s  %s\n", label, text.Line(strings.Join(skills, ", ")))
	}
}
