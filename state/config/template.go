package config

import (
	_ "embed" // for the template
	"strings"
	"text/template"

	"github.com/BurntSushi/toml"

	"loopgate/state"
)

//go:embed template.toml
var templateText string

// Template returns a commented loopgate.toml for a project. Lines that start
// with "## " are prose, and those that start with "# " are settings to uncomment.
func Template(project state.Project) string {
	layout := template.Must(template.New(File).Funcs(template.FuncMap{"toml": literal}).Parse(templateText))
	var text strings.Builder
	// The template is ours and a Builder takes anything, so this cannot fail.
	_ = layout.Execute(&text, struct {
		state.Project
		Defaults state.Config
	}{project, Defaults()})
	return text.String()
}

func literal(value any) (string, error) {
	encoded, err := toml.Marshal(value)
	return string(encoded), err
}
