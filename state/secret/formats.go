package secret

import (
	"bytes"
	"slices"
	"strings"
)

var (
	issuedKey = lazy(`\b(?:(?:AKIA|ASIA)[0-9A-Z]{16}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}|` +
		`[sr]k_live_\w{16,}|sk-[\w-]{32,}|AIza[\w-]{35}|npm_\w{36}|SG\.[\w-]{20,}\.[\w-]{20,})|hooks\.slack\.com/services/[\w/]{30,}`)
	base64Line = lazy(`[A-Za-z0-9+/]{24,}`)
)

// issuedPrefixes keep most lines from the slow pattern. Every match of it holds one of them.
var issuedPrefixes = []string{
	"AKIA", "ASIA", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "k_live_", "sk-", "AIza", "npm_", "SG.", "hooks.slack",
}

var placeholderMarks = []string{"example", "xxxx", "your", "changeme", "placeholder", "dummy", "fake", "${", "{{", "<", "0000"}

// IsPlaceholder reports whether a key is plainly made up.
func IsPlaceholder(key string) bool { return containsAny(strings.ToLower(key), placeholderMarks) }

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// IssuedKeys lists the keys in a line that have the format of a service that issues them.
func IssuedKeys(line string) []string {
	if !containsAny(line, issuedPrefixes) {
		return nil
	}
	return slices.DeleteFunc(issuedKey().FindAllString(line, -1), IsPlaceholder)
}

// Keys lists the secrets that any file can be seen to hold by their format
// alone: issued keys, and each line of a private key.
func Keys(content []byte) []string {
	var keys []string
	content = asText(content)
	for line := range strings.Lines(string(content)) {
		keys = append(keys, slices.DeleteFunc(IssuedKeys(line), isHyphenatedName)...)
	}
	if !bytes.Contains(content, []byte("PRIVATE KEY")) {
		return keys
	}
	for _, block := range privateKey().FindAllSubmatch(content, -1) {
		// In JSON and in code, the key's line ends are escaped.
		body := strings.ReplaceAll(string(block[1]), `\n`, "\n")
		for _, line := range base64Line().FindAllString(body, -1) {
			if restless(line) {
				keys = append(keys, line)
			}
		}
	}
	return keys
}

// isHyphenatedName knows a name such as the CSS class sk-fading-circle-with-a-long-modifier.
func isHyphenatedName(key string) bool {
	return strings.HasPrefix(key, "sk-") && !slices.ContainsFunc(tokenLike().FindAllString(key, -1), restless)
}
