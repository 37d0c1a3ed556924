package secret

import (
	"path"
	"slices"

	"loopgate/state/lazy"
)

var (
	settingsName = lazy.Regexp(`^(\.env([._~-].*)?|.*\.env|\.envrc|\.flaskenv|\.dev\.vars|\.npmrc|\.netrc|\.pypirc)$`)
	// These names say that the file holds credentials, as those of Rails, Streamlit, Terraform, git and the databases' clients do.
	credentialsName = lazy.Regexp(`^(\.?(secrets?|credentials)(\.\w+)?\.(json|ya?ml|toml|ini|properties)|credentials|\.secrets?|master\.key` +
		`|.*\.tfvars|\.git-credentials|\.pgpass|\.my\.cnf)$`)
	// In these folders, a file with such a name holds translations or a template.
	wordingFolder = lazy.Regexp(`(^|/)(locales?|i18n|l10n|lang|translations|messages|templates)/`)
	templateName  = lazy.Regexp(`(?i)(^|[._-])(example|sample|template|tmpl|dist)($|[._-])`)
	blankValue    = lazy.Regexp(`(?i)^(your[-_ ].*|<.*>|ENC\[.*\]|x+|\*+|change[-_]?me.*|replace[-_]?me.*|.*[-_ ]here|\d{1,5}|.{1,3})$`)
	keyAndValue   = lazy.Regexp(`^[^=:]*[=:](.+)$`)
)

// IsDotenv reports whether a file is of the kind in which people keep their
// own credentials: .env and its variants, a tool's rc file, or one that is named for them. A template is not.
func IsDotenv(file string) bool {
	name := path.Base(file)
	if templateName().MatchString(name) {
		return false
	}
	namedForCredentials := credentialsName().MatchString(name) && !wordingFolder().MatchString(file)
	return namedForCredentials || settingsName().MatchString(name)
}

// IsStructured reports whether the file's name promises JSON, YAML or TOML.
func IsStructured(file string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, path.Ext(file))
}

// Values lists the secrets of a file of settings. Unlike New, it leaves out values that ordinary
// code may also contain, so another file that has one of these has a copy of a secret.
func Values(file string, content []byte) []string {
	values := Keys(content)
	for _, e := range entries(file, content) {
		values = append(values, e.withoutDefaults(e.declared())...)
		// Data and Terraform's variables are full of IDs and hashes, which look as random as any key.
		if !IsStructured(file) && path.Ext(file) != ".tfvars" {
			values = append(values, e.apparent()...)
		}
	}
	return values
}

// EnvironValues is Values for an environment, given as KEY=value.
func EnvironValues(environ []string) []string {
	var values []string
	for _, variable := range environ {
		e := environEntry(variable)
		values = append(values, e.withoutDefaults(e.declared())...)
	}
	return values
}

// withoutDefaults drops the blanks of a template, and phrases such as DB_PASSWORD=test.
func (e entry) withoutDefaults(secrets []string) []string {
	return slices.DeleteFunc(secrets, func(secret string) bool {
		phrase := keyAndValue().FindStringSubmatch(secret)
		isCommonPhrase := phrase != nil && secret != e.value && commonValue().MatchString(phrase[1])
		return isCommonPhrase || blankValue().MatchString(secret)
	})
}
