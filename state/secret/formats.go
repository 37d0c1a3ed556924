package secret

import (
	"bytes"
	"slices"
	"strings"

	"loopgate/state/lazy"
)

// An issuer is a service whose keys have a format of their own.
type issuer struct {
	// inText matches a key anywhere in a line. It is strict, since code is full of look-alikes.
	inText string
	// markers keep most lines from that slow pattern: every match of it contains one of them.
	markers []string
	// asValue matches the whole value of a setting, where the prefix is nearly evidence enough.
	asValue string
}

const keyBody = `[_-][\w-]{12,}`

var issuers = []issuer{
	{inText: `\b(?:AKIA|ASIA)[0-9A-Z]{16}`, markers: []string{"AKIA", "ASIA"}, asValue: `A[KS]IA[A-Z0-9]{16}`},                 // AWS
	{inText: `\bgh[pousr]_\w{30,}`, markers: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, asValue: `gh[pousr]` + keyBody}, // GitHub
	{inText: `\bgithub_pat_\w{30,}`, markers: []string{"github_pat_"}, asValue: `github_pat` + keyBody},                        // GitHub
	{inText: `\bglpat-[\w-]{20,}`, markers: []string{"glpat-"}, asValue: `glpat` + keyBody},                                    // GitLab
	{inText: `\bxox[abprs]-[\w-]{20,}`, markers: []string{"xox"}, asValue: `xox[a-z]` + keyBody},                               // Slack
	{inText: `hooks\.slack\.com/services/[\w/]{30,}`, markers: []string{"hooks.slack"}},                                        // Slack
	{inText: `\b[sr]k_live_\w{16,}`, markers: []string{"k_live_"}, asValue: `(sk|rk|whsec)` + keyBody},                         // Stripe
	{inText: `\bsk-[\w-]{32,}`, markers: []string{"sk-"}, asValue: `sk` + keyBody},                                             // OpenAI, Anthropic
	{inText: `\bAIza[\w-]{35}`, markers: []string{"AIza"}},                                                                     // Google
	{inText: `\bnpm_\w{36}`, markers: []string{"npm_"}, asValue: `npm` + keyBody},                                              // npm
	{inText: `\bSG\.[\w-]{20,}\.[\w-]{20,}`, markers: []string{"SG."}},                                                         // SendGrid
	{asValue: `hf` + keyBody}, // Hugging Face
}

var (
	issuedInText = lazy.Regexp(anyIssuer(func(i issuer) string { return i.inText }))
	issuedValue  = lazy.Regexp(`^` + anyIssuer(func(i issuer) string { return i.asValue }) + `$`)
	privateKey   = lazy.Regexp(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)-----END`)
	base64Line   = lazy.Regexp(`[A-Za-z0-9+/]{24,}`)
)

// anyIssuer joins one pattern of each issuer that has it into a group of alternatives.
func anyIssuer(patternOf func(issuer) string) string {
	var patterns []string
	for _, issuer := range issuers {
		if pattern := patternOf(issuer); pattern != "" {
			patterns = append(patterns, pattern)
		}
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}

// issuedKeys lists the keys in a line that have an issuer's format.
func issuedKeys(line string) []string {
	isMarked := func(i issuer) bool { return containsAny(line, i.markers...) }
	if !slices.ContainsFunc(issuers, isMarked) {
		return nil
	}
	return slices.DeleteFunc(issuedInText().FindAllString(line, -1), isPlaceholder)
}

// Keys lists the secrets in any file that are known by their format alone:
// issued keys, and each line of a private key.
func Keys(content []byte) []string {
	var keys []string
	content = asText(content)
	for line := range strings.Lines(string(content)) {
		keys = append(keys, slices.DeleteFunc(issuedKeys(line), isHyphenatedName)...)
	}
	if !bytes.Contains(content, []byte("PRIVATE KEY")) {
		return keys
	}
	for _, block := range privateKey().FindAllSubmatch(content, -1) {
		// In JSON and in code, the key's line ends are escaped.
		body := strings.ReplaceAll(string(block[1]), `\n`, "\n")
		for _, line := range base64Line().FindAllString(body, -1) {
			if alternatesClasses(line) {
				keys = append(keys, line)
			}
		}
	}
	return keys
}

// isHyphenatedName recognises a name that only starts like a key, such as the CSS class sk-fading-circle-with-a-long-modifier.
func isHyphenatedName(key string) bool {
	return strings.HasPrefix(key, "sk-") && !hasRandomRun(key)
}
