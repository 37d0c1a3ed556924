package audit

import (
	"math"
	"path"
	"strings"

	"loopgate/gate/source"
	secrets "loopgate/state/secret"
)

var (
	assignedKey = pattern(`(?i)(?:secret|passw(?:or)?d|token|(?:api|access|private|signing)[_-]?key)(?:[_-]?key)?["']?(?:\s*:\s*&?\w+)?\s*(?::=|[:=])\s*` +
		`(?:["']([^"'\s]{12,})["']|([\w+/=-]{16,})\s*$)`)
	addressKey = pattern(`://[^/\s:@]+:([^/\s@]{8,})@[\w-]+\.[\w.-]+`)
)

func (a *audit) secrets() {
	known := set{}
	for _, f := range a.files {
		for _, line := range f.old.changedLines() {
			_, key := secretIn(line)
			known[key] = true
		}
	}
	for _, f := range a.files {
		if isLockFile(f.Path) || f.generated {
			continue
		}
		// Tests and documents are full of made-up passwords; only a key in an issuer's format counts there.
		madeUp := source.IsTest(f.Path) || len(f.tests.new.tokens) > 0 && !f.product.new.tokens.changed() || source.IsDoc(f.Path) ||
			containsAny(path.Base(f.Path), "example", "sample")
		for number, line := range f.new.changedLines() {
			if kind, key := secretIn(line); key != "" && !known[key] {
				a.report(kind == issued || !madeUp, secret, f.Path, number, "holds what looks like "+kind+": take it out, and revoke it if it is real")
			}
		}
	}
}

const issued = "a service's access key"

// secretIn returns the kind and the text of the first secret in a line.
func secretIn(line string) (kind, key string) {
	if len(line) < 20 {
		return "", ""
	}
	if strings.Contains(line, "-----BEGIN ") && strings.Contains(line, "PRIVATE KEY") &&
		(strings.HasSuffix(line, "-----") || strings.Contains(line, `-----\n`)) {
		return "a private key", line
	}
	if keys := secrets.IssuedKeys(line); len(keys) > 0 && hasLongWord(line) {
		return issued, keys[0]
	}
	if containsAny(strings.ToLower(line), "secret", "passw", "token", "key") && hasLongWord(line) {
		if match := assignedKey().FindStringSubmatch(line); match != nil && looksRandom(match[1]+match[2]) && !isNameLike(match[1], match[2]) {
			return "a password or key", match[1] + match[2]
		}
	}
	if strings.Contains(line, "://") && strings.Contains(line, "@") {
		if match := addressKey().FindStringSubmatch(line); match != nil && looksRandom(match[1]) && !secrets.IsPlaceholder(match[0]) {
			return "a password in an address", match[1]
		}
	}
	return "", ""
}

// hasLongWord is a quick test that keeps most lines from the patterns: a secret is long and has a digit.
func hasLongWord(line string) bool {
	for word := range strings.FieldsSeq(line) {
		if len(word) >= 12 && (strings.ContainsAny(word, "0123456789") || containsAny(word, "AKIA", "ghp_")) {
			return true
		}
	}
	return false
}

func looksRandom(key string) bool {
	var counts [256]float64
	for i := range len(key) {
		counts[key[i]]++
	}
	entropy := 0.0
	for _, count := range counts {
		if share := count / float64(len(key)); share > 0 {
			entropy -= share * math.Log2(share)
		}
	}
	return entropy >= 3 && strings.ContainsAny(key, "0123456789") && !secrets.IsPlaceholder(key) && !containsAny(key, "://", "\\", "$(")
}

// redact hides the secrets in a text that a finding is about to quote.
func redact(text string) string {
	for range 4 {
		_, key := secretIn(text)
		if key == "" {
			break
		}
		text = strings.ReplaceAll(text, key, "…")
	}
	return text
}

// isNameLike knows a value that is words with a number among them: a bare variable, or a quoted setting's name.
func isNameLike(quoted, bare string) bool {
	numbers := strings.FieldsFunc(quoted+bare, func(r rune) bool { return r < '0' || r > '9' })
	return len(numbers) < 2 && (bare != "" || strings.Count(quoted, "_")+strings.Count(quoted, "-")+strings.Count(quoted, ".") >= 2)
}
