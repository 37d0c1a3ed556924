package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// entry is a value and the name that it was given, if any.
type entry struct{ key, value string }

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	camelHump = lazy(`([a-z0-9])([A-Z])`)
	// Keys are matched in snake case.
	secretKey = lazy(`(token|secret|passw(or)?d|passphrase|credential|(api|access|private|secret|master)key)s?($|[^a-z])` +
		`|(^|[^a-z])(keys?|pass|pw|pat|pin|auth|authorization|salt|pepper|cookie|dsn|jwt|signature)($|[^a-z])|[^a-z]pwd$`)
	// A setting about a secret, such as TOKEN_TTL or KEY_FILE, does not hold one.
	settingKey = lazy(`[^a-z](file|path|dir|sock|url|uri|endpoint|host|port|domain|name|user|username|email|type|mode|method|provider` +
		`|algorithm|alg|header|prefix|issuer|audience|scopes?|region|ttl|timeout|expiry|expiration|expires(_in)?|lifetime|length|size` +
		`|limit|count|rounds|enabled|disabled|required|store|helper|backend)$|(^|[^a-z])(max|min|public|publishable)[^a-z]|^git_config_key`)
	// Such a key looks something up, and its value is a word of the project's that tests and code hold too.
	lookupKey = lazy(`(^|[^a-z])(sort|range|partition|shard|primary|foreign|cache|routing|project|object|s3|index|lookup|group|leader|prefix)_keys?$` +
		`|_cookie$`)
	switchValue = lazy(`(?i)^(true|false|yes|no|on|off|null|none|nil|undefined|\d{0,3}|\$\{?[A-Z_]+\}?)$`)
	commonValue = lazy(`(?i)^(.{1,3}|test(ing)?|dev(elopment)?|prod(uction)?|staging|local(host)?|pass(word)?|secret|token|admin|root|user` +
		`|guest|postgres|mysql|redis|mongo|example|sample|default|dummy|fake|mock|demo|basic|bearer|todo|changeme|string|value|1234|[3458]000|8080)$`)
	plainName   = lazy(`^[A-Za-z_][A-Za-z_.:/,-]*\d{0,2}$`)
	pathValue   = lazy(`^(~|\.{1,2})?(/[\w.@ -]+)+/?$`)
	urlPassword = lazy(`\b[a-zA-Z][\w+.-]*://([^\s:/@]*)(?::([^\s/]+))?@`)
	parameter   = lazy(`[?&;]\s*([\w.-]+)=([^&;#\s]+)`)
	tokenLike   = lazy(`[A-Za-z0-9+]{12,}`)
	wellKnown   = lazy(`^((sk|rk|whsec|gh[opusr]|github_pat|glpat|npm|xox[a-z]|hf)[_-][\w-]{12,}|A[KS]IA[A-Z0-9]{16}` +
		`|[0-9a-f]{24,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})$`)
)

// declared lists the secrets that an entry's key, or a place in a URL or
// connection string, says are secrets.
func (e entry) declared() []string {
	var secrets []string
	if e.namedSecret() {
		secrets = e.phrases("=")
	}
	for _, match := range urlPassword().FindAllStringSubmatch(e.value, -1) {
		user, password := match[1], match[2]
		secrets = append(secrets, entry{user, password}.decoded(":")...)
		if looksRandom(user) {
			secrets = append(secrets, user)
		}
	}
	for _, match := range parameter().FindAllStringSubmatch(e.value, -1) {
		if p := (entry{match[1], match[2]}); p.namedSecret() {
			secrets = append(secrets, p.decoded("=")...)
		}
	}
	return secrets
}

func (e entry) namedSecret() bool {
	key := strings.ToLower(camelHump().ReplaceAllString(e.key, "${1}_$2"))
	isPath := pathValue().MatchString(e.value) && !looksRandom(e.value)
	isLookup := lookupKey().MatchString(key) && plainName().MatchString(e.value) && !looksRandom(e.value)
	return secretKey().MatchString(key) && !settingKey().MatchString(key) && !isPath && !isLookup
}

// phrases gives what to mask for a secret value. To mask a password such as
// "test" everywhere would ruin honest text, so it is masked only beside its key.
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
		if looksRandom(part) {
			phrases = append(phrases, part)
		}
	}
	return phrases
}

// decoded gives the phrases of a value from a URL, as written and as meant.
func (e entry) decoded(separator string) []string {
	phrases := e.phrases(separator)
	if meant, err := url.PathUnescape(e.value); err == nil {
		phrases = append(phrases, entry{e.key, meant}.phrases(separator)...)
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
	return slices.DeleteFunc(parts, func(part string) bool { return !looksRandom(part) })
}

// looksRandom tells a generated value from words: it has a known shape, or a
// long stretch that keeps changing between capitals, small letters and digits.
func looksRandom(value string) bool {
	return wellKnown().MatchString(value) || slices.ContainsFunc(tokenLike().FindAllString(value, -1), restless)
}

func restless(stretch string) bool {
	changes, mixed := 0, stretch != strings.ToUpper(stretch)
	for i := 1; i < len(stretch); i++ {
		a, b := rune(stretch[i-1]), rune(stretch[i])
		if unicode.IsDigit(a) != unicode.IsDigit(b) || mixed && unicode.IsLetter(a) && unicode.IsUpper(b) {
			changes++
		}
	}
	return changes >= 4 && changes*4 >= len(stretch)
}
