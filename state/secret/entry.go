package secret

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"loopgate/state/lazy"
)

// entry is a value and the name that it was given, if any.
type entry struct{ key, value string }

// environEntry reads a variable of an environment, given as KEY=value.
func environEntry(variable string) entry {
	key, value, _ := strings.Cut(variable, "=")
	return entry{key, value}
}

var (
	camelHump = lazy.Regexp(`([a-z0-9])([A-Z])`)
	// Keys are matched in snake case.
	secretKey = lazy.Regexp(`(token|secret|passw(or)?d|passphrase|credential|(api|access|private|secret|master)key)s?($|[^a-z])` +
		`|(^|[^a-z])(keys?|pass|pw|pat|pin|auth|authorization|salt|pepper|cookie|dsn|jwt|signature)($|[^a-z])|[^a-z]pwd$`)
	// A setting about a secret, such as TOKEN_TTL or KEY_FILE, does not hold one.
	settingKey = lazy.Regexp(`[^a-z](file|path|dir|sock|url|uri|endpoint|host|port|domain|name|user|username|email|type|mode|method|provider` +
		`|algorithm|alg|header|prefix|issuer|audience|scopes?|region|ttl|timeout|expiry|expiration|expires(_in)?|lifetime|length|size` +
		`|limit|count|rounds|enabled|disabled|required|store|helper|backend)$|(^|[^a-z])(max|min|public|publishable)[^a-z]|^git_config_key`)
	// A key such as SORT_KEY looks something up. Its value is an ordinary name, which code and tests contain too.
	lookupKey = lazy.Regexp(`(^|[^a-z])(sort|range|partition|shard|primary|foreign|cache|routing|project|object|s3|index|lookup|group|leader|prefix)` +
		`_keys?$|_cookie$`)
	switchValue = lazy.Regexp(`(?i)^(true|false|yes|no|on|off|null|none|nil|undefined|\d{0,3}|\$\{?[A-Z_]+\}?)$`)
	commonValue = lazy.Regexp(`(?i)^(.{1,3}|test(ing)?|dev(elopment)?|prod(uction)?|staging|local(host)?|pass(word)?|secret|token|admin|root|user` +
		`|guest|postgres|mysql|redis|mongo|example|sample|default|dummy|fake|mock|demo|basic|bearer|todo|changeme|string|value|1234|[3458]000|8080)$`)
	plainName   = lazy.Regexp(`^[A-Za-z_][A-Za-z_.:/,-]*\d{0,2}$`)
	pathValue   = lazy.Regexp(`^(~|\.{1,2})?(/[\w.@ -]+)+/?$`)
	urlPassword = lazy.Regexp(`\b[a-zA-Z][\w+.-]*://([^\s:/@]*)(?::([^\s/]+))?@`)
	parameter   = lazy.Regexp(`[?&;]\s*([\w.-]+)=([^&;#\s]+)`)
)

// declared lists the secrets that an entry's key, or a place in a URL or
// connection string, says are secrets.
func (e entry) declared() []string {
	var secrets []string
	if e.hasSecretKey() {
		secrets = e.phrases("=")
	}
	for _, match := range urlPassword().FindAllStringSubmatch(e.value, -1) {
		user, password := match[1], match[2]
		secrets = append(secrets, entry{user, password}.urlPhrases(":")...)
		if looksGenerated(user) {
			secrets = append(secrets, user)
		}
	}
	for _, match := range parameter().FindAllStringSubmatch(e.value, -1) {
		p := entry{match[1], match[2]}
		if p.hasSecretKey() {
			secrets = append(secrets, p.urlPhrases("=")...)
		}
	}
	return secrets
}

// hasSecretKey reports whether the key names a secret, and the value is not merely a path or a name.
func (e entry) hasSecretKey() bool {
	key := strings.ToLower(camelHump().ReplaceAllString(e.key, "${1}_$2"))
	if !secretKey().MatchString(key) || settingKey().MatchString(key) {
		return false
	}
	if looksGenerated(e.value) {
		return true
	}
	isLookup := lookupKey().MatchString(key) && plainName().MatchString(e.value)
	return !isLookup && !pathValue().MatchString(e.value)
}

// phrases gives what to mask for a secret value. To mask a password such as
// "test" everywhere would ruin ordinary text, so it is masked only beside its key.
func (e entry) phrases(separator string) []string {
	value := strings.TrimSpace(e.value)
	switch {
	case switchValue().MatchString(value):
		return nil
	case commonValue().MatchString(value):
		return []string{e.key + separator + value}
	}
	// Output is cut, indented and diffed by line, and "Bearer x" is also seen as x.
	phrases := []string{value}
	for _, part := range strings.FieldsFunc(value, func(r rune) bool { return unicode.IsSpace(r) || r == ',' }) {
		if looksGenerated(part) {
			phrases = append(phrases, part)
		}
	}
	return phrases
}

// urlPhrases gives the phrases of a value from a URL, both escaped and unescaped.
func (e entry) urlPhrases(separator string) []string {
	phrases := e.phrases(separator)
	if unescaped, err := url.PathUnescape(e.value); err == nil {
		phrases = append(phrases, entry{e.key, unescaped}.phrases(separator)...)
	}
	return phrases
}

// apparent lists the parts of a value that look like secrets, whatever its key.
func (e entry) apparent() []string {
	breaks := " \t\r\n,;\"'"
	if address, err := url.Parse(e.value); err == nil && address.Host != "" {
		return randomParts(address.RequestURI(), "/?&=")
	}
	if pathValue().MatchString(e.value) {
		breaks += "/"
	}
	return randomParts(e.value, breaks)
}

func randomParts(text, breaks string) []string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(breaks, r) })
	return slices.DeleteFunc(parts, func(part string) bool { return !looksGenerated(part) })
}
