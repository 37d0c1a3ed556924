// Package risk says whether a change touches an area in which a fault is costly,
// and whether it needs a running app to be judged. Neither is a finding.
package risk

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
	"loopgate/state/lazy"
)

// area is a field in which a fault is costly. Its terms are words of a name or a path, with "+" between words in a row.
type area struct {
	name string
	// pathTerms mark a file or a folder. nameTerms mark an identifier, and a path too.
	pathTerms, nameTerms source.Set
	calls                source.Pattern
}

const dataLoss = "data migration or deletion"

var areas = []area{
	{
		name:      "authentication",
		pathTerms: source.SetOf("auth authn login signin sso password passwords credentials"),
		nameTerms: source.SetOf(`authenticate authentication authenticator oauth oauth2 jwt bcrypt argon2 scrypt pbkdf2 totp saml oidc csrf
			verify+password check+password hash+password password+hash reset+password compare+password login+user
			refresh+token access+token session+token auth+token bearer+token require+auth check+auth login+required`),
	},
	{
		name:      "permissions",
		pathTerms: source.SetOf("authz acl permission permissions"),
		nameTerms: source.SetOf(`authorize authorise rbac has+permission has+permissions check+permission require+permission has+role require+role
			is+admin require+admin is+superuser access+control can+access grant+access is+authorized setuid`),
	},
	{
		name:      "payment",
		pathTerms: source.SetOf("payment payments billing"),
		nameTerms: source.SetOf(`paypal braintree adyen refund payout chargeback cvv stripe+client stripe+key payment+intent charge+card charge+customer
			process+payment capture+payment payment+gateway transfer+funds`),
		calls: source.NewPattern("stripe . ANY ./("),
	},
	{
		name:      dataLoss,
		pathTerms: source.SetOf("migrations alembic flyway liquibase db+migrate db+migration"),
		nameTerms: source.SetOf(`drop+table drop+column drop+database drop+collection delete+many destroy+all delete+account delete+user
			purge+user purge+users rmtree remove+dir+all rimraf`),
		calls: source.NewPattern("os . RemoveAll (", "rm/rmSync ( … recursive : true", "objects . … . delete ( )"),
	},
}

var destructiveSQL = lazy.Regexp(`(?i)\b(?:drop\s+(?:table|column|database|schema)|truncate\s+table|alter\s+table|delete\s+from\s+\S+\s*(?:where|;|["'` + "`" + `]|$))`)

// High says why the change is of high risk, or is "". globs are the user's own list of risky files.
func High(files []*change.File, globs []string) string {
	for _, f := range files {
		if change.Covers(globs, f.Path) || change.Covers(globs, f.OldPath) {
			return f.Path + " is listed in high_risk"
		}
	}
	byName := areasByName{}
	for _, f := range shipped(files) {
		if name := areaOfFile(f, byName); name != "" {
			return f.Path + " touches " + name
		}
	}
	return ""
}

// shipped lists the files in which the product changed, by path.
func shipped(files []*change.File) []*change.File {
	files = slices.DeleteFunc(slices.Clone(files), func(f *change.File) bool {
		isParsed := source.LanguageOf(f.Path) != source.None && !f.Huge
		codeIsUnchanged := isParsed && f.Status == state.Modified && !f.Product.Changed()
		isOutput := f.Generated || change.IsLockFile(f.Path)
		return codeIsUnchanged || isOutput || source.IsTest(f.Path) || source.IsDoc(f.Path)
	})
	slices.SortFunc(files, func(a, b *change.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func areaOfFile(f *change.File, byName areasByName) string {
	if isForDeployment(f) {
		return "deployment"
	}
	if name := areaOfPath(f.Path); name != "" {
		return name
	}
	if path.Ext(f.Path) == ".sql" {
		for _, line := range f.New.ChangedLines() {
			if destructiveSQL().MatchString(line) {
				return dataLoss
			}
		}
	}
	for _, code := range []*change.Code{f.Product.New, f.Product.Old} {
		for _, t := range code.Tokens {
			if name := areaOfToken(code, t, byName); name != "" {
				return name + " (" + change.Quote(t.Text) + ")"
			}
		}
	}
	return ""
}

func areaOfPath(name string) string {
	// The look of a login form is not authentication.
	if !source.IsCode(name) || frontEndExtensions[path.Ext(name)] {
		return ""
	}
	terms := termsOf(name)
	for _, a := range areas {
		if a.pathTerms.HasAny(terms) || a.nameTerms.HasAny(terms) {
			return a.name
		}
	}
	return ""
}

func areaOfToken(c *change.Code, t source.Token, byName areasByName) string {
	if !t.Changed {
		return ""
	}
	if t.IsString() && isDestructiveSQL(t.Text) {
		return dataLoss
	}
	isLabel := c.Tokens.Match(t.Index+1, ": STRING")
	if !t.IsName() || isLabel {
		return ""
	}
	name := byName.lookUp(t.Text)
	for _, a := range areas {
		if name == "" && a.calls.At(c.Tokens, t.Index) {
			name = a.name
		}
	}
	if name == "" || isAboutScratchFiles(c, t) {
		return ""
	}
	return name
}

func isDestructiveSQL(text string) bool {
	// Prose, such as "Drop table rows here", is seldom in one of these cases.
	return source.ContainsAny(text, "DROP ", "DELETE ", "ALTER ", "TRUNCATE ", "drop table", "delete from") && destructiveSQL().MatchString(text)
}

// areasByName keeps the area, or "", of each identifier seen so far.
type areasByName map[string]string

func (known areasByName) lookUp(identifier string) string {
	name, ok := known[identifier]
	if ok {
		return name
	}
	terms := termsOf(identifier)
	if i := slices.IndexFunc(areas, func(a area) bool { return a.nameTerms.HasAny(terms) }); i >= 0 {
		name = areas[i].name
	}
	known[identifier] = name
	return name
}

var scratchWords = source.SetOf("tmp temp tmpdir tempdir scratch cache defer")

// isAboutScratchFiles recognizes the clean-up of temporary files. A credential matters even in a cache.
func isAboutScratchFiles(c *change.Code, t source.Token) bool {
	isCredential := source.ContainsAny(strings.ToLower(t.Text), "token", "auth", "password", "jwt")
	return !isCredential && c.Statement(t).HasWord(scratchWords)
}

// termsOf lists a name's words, and its pairs and triples of words joined by "+".
func termsOf(name string) []string {
	words := source.Words(name)
	terms := slices.Clone(words)
	for size := 2; size <= 3; size++ {
		for end := size; end <= len(words); end++ {
			terms = append(terms, strings.Join(words[end-size:end], "+"))
		}
	}
	return terms
}
