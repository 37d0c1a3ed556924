package secret

import (
	"strings"
	"testing"
)

func TestSecretsInCodeAreNamedAndRedacted(t *testing.T) {
	const value = "k8Jd02mQzx71LpR4vN6tYw93BcHs5FgA1eUo"
	for line, want := range map[string]Kind{
		`k = "gh` + `p_` + value + `"`:                      IssuedKey,
		`api_key = "` + value + `"`:                         AssignedSecret,
		`u = "postgres://app:` + value + `@db.internal/x"`:  AddressPassword,
		`k = "-----BEGIN PRIVATE` + ` KEY-----\n` + value:   PrivateKey,
		`if pem.startswith("-----BEGIN PRIVATE KEY-----"):`: "",
		`token = default_oauth2_token_value`:                "",
		`token = "auth.oauth2.token_name"`:                  "",
		`password = "your-password-123456"`:                 "",
		`u = "postgres://app:k8Jd02mQzx@db.example.com/x"`:  "",
	} {
		if got, _ := InLine(line); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
		redacted := Redact(line)
		if strings.Contains(redacted, value) || (redacted == line) != (want == "") {
			t.Errorf("%s is redacted as %s", line, redacted)
		}
	}
}
