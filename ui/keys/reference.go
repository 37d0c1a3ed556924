package keys

import (
	"fmt"
	"strings"
)

// Reference is the text of docs/keys.md.
func Reference() string {
	var out strings.Builder
	out.WriteString("# Keys\n\n<!-- Generated from ui/keys/table.go: go test ./ui/keys -update -->\n\n" +
		"`?` lists the keys that work in the present view. `ctrl+c` always stops the run and leaves.\n" +
		"To change a key, name its action in the configuration:\n\n" +
		"```toml\n[ui.keys]\napprove = \"Y\"\ndown = [\"j\", \"down\", \"ctrl+e\"]\n```\n")
	var scope Scope
	for _, binding := range table {
		if binding.Scope != scope {
			scope = binding.Scope
			fmt.Fprintf(&out, "\n## %s\n\n| keys | action | does |\n| --- | --- | --- |\n", scope)
		}
		fmt.Fprintf(&out, "| `%s` | `%s` | %s |\n", strings.Join(binding.Keys(), "` `"), binding.Action, binding.Help().Desc)
	}
	return out.String()
}
