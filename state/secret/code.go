package secret

import (
	"strings"

	"loopgate/state/lazy"
)

// Kind says what sort of secret a line holds, as a phrase for a message.
type Kind string

// The kinds of secret that InLine finds.
const (
	PrivateKey      Kind = "a private key"
	IssuedKey       Kind = "a service's access key"
	AssignedSecret  Kind = "a password or key"
	AddressPassword Kind = "a password in an address"
)

// No secret fits, with its name or prefix, in a shorter line.
const shortestLine = 20

var (
	secretAssignment = lazy.Regexp(`(?i)(?:secret|passw(?:or)?d|token|(?:api|access|private|signing)[_-]?key)(?:[_-]?key)?["']?` +
		`(?:\s*:\s*&?\w+)?\s*(?::=|[:=])\s*(?:["']([^"'\s]{12,})["']|([\w+/=-]{16,})\s*$)`)
	addressWithPassword = lazy.Regexp(`://[^/\s:@]+:([^/\s@]{8,})@[\w-]+\.[\w.-]+`)
)

// detectors are tried in order. Each returns the secret's text, or "".
var detectors = []struct {
	kind Kind
	find func(line string) string
}{
	{PrivateKey, privateKeyHeader},
	{IssuedKey, firstIssuedKey},
	{AssignedSecret, assignedSecret},
	{AddressPassword, addressPassword},
}

// InLine returns the kind and the text of the first secret in a line of code or prose. Both are "" if there is none.
func InLine(line string) (Kind, string) {
	if len(line) < shortestLine {
		return "", ""
	}
	for _, detector := range detectors {
		if text := detector.find(line); text != "" {
			return detector.kind, text
		}
	}
	return "", ""
}

// Redact replaces the first few secrets that InLine finds in a short text with "…", so that a message can quote it.
func Redact(text string) string {
	for range 4 {
		_, secret := InLine(text)
		if secret == "" {
			break
		}
		text = strings.ReplaceAll(text, secret, "…")
	}
	return text
}

// privateKeyHeader returns the whole line if a key starts in it. Code that only looks for the header goes on after it.
func privateKeyHeader(line string) string {
	if !strings.Contains(line, "-----BEGIN ") || !strings.Contains(line, "PRIVATE KEY") {
		return ""
	}
	if strings.HasSuffix(line, "-----") || strings.Contains(line, `-----\n`) {
		return line
	}
	return ""
}

func firstIssuedKey(line string) string {
	keys := issuedKeys(line)
	if len(keys) == 0 || !hasKeyLikeWord(line) {
		return ""
	}
	return keys[0]
}

func assignedSecret(line string) string {
	if !containsAny(strings.ToLower(line), "secret", "passw", "token", "key") || !hasKeyLikeWord(line) {
		return ""
	}
	match := secretAssignment().FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	quoted, bare := match[1], match[2]
	value := quoted + bare
	if !isPlausiblePassword(value) || isIdentifier(value, quoted != "") {
		return ""
	}
	return value
}

func addressPassword(line string) string {
	if !strings.Contains(line, "://") || !strings.Contains(line, "@") {
		return ""
	}
	match := addressWithPassword().FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	address, password := match[0], match[1]
	if !isPlausiblePassword(password) || isPlaceholder(address) {
		return ""
	}
	return password
}

// hasKeyLikeWord is a quick test that keeps most lines from the patterns: a secret is long and has a digit.
func hasKeyLikeWord(line string) bool {
	for word := range strings.FieldsSeq(line) {
		if len(word) < 12 {
			continue
		}
		if hasDigit(word) || containsAny(word, "AKIA", "ghp_") {
			return true
		}
	}
	return false
}

// isIdentifier recognises words with at most one number among them: a variable, or in quotes the name of a setting.
func isIdentifier(value string, quoted bool) bool {
	numbers := strings.FieldsFunc(value, func(r rune) bool { return r < '0' || r > '9' })
	if len(numbers) > 1 {
		return false
	}
	separators := strings.Count(value, "_") + strings.Count(value, "-") + strings.Count(value, ".")
	return !quoted || separators >= 2
}
