package audit

import (
	"path"
	"slices"
	"strings"

	"loopgate/gate/source"
	"loopgate/state"
)

// area is a field in which a fault is costly. Its terms are one word, or two in a row, of a name or a path.
type area struct {
	name string
	// inPath terms mark a file or folder. inName terms mark an identifier, and a path too.
	inPath, inName set
}

var areas = []area{
	{"authentication", setOf("auth authn login signin sso password passwords credentials"),
		setOf(`authenticate authentication authenticator oauth oauth2 jwt bcrypt argon2 scrypt pbkdf2 totp saml oidc csrf
			verify+password check+password hash+password password+hash reset+password compare+password login+user
			refresh+token access+token session+token auth+token bearer+token require+auth check+auth login+required`)},
	{"permissions", setOf("authz acl permission permissions"),
		setOf(`authorize authorise rbac has+permission has+permissions check+permission require+permission has+role require+role
			is+admin require+admin is+superuser access+control can+access grant+access is+authorized setuid`)},
	{"payment", setOf("payment payments billing"),
		setOf(`paypal braintree adyen refund payout chargeback cvv stripe+client stripe+key payment+intent charge+card charge+customer
			process+payment capture+payment payment+gateway transfer+funds`)},
	{"data migration or deletion", setOf("migrations alembic flyway liquibase db+migrate db+migration"),
		setOf(`drop+table drop+column drop+database drop+collection delete+many destroy+all delete+account delete+user
			purge+user purge+users rmtree remove+dir+all rimraf`)},
}

var (
	destructiveSQL = pattern(`(?i)\b(?:drop\s+(?:table|column|database|schema)|truncate\s+table|alter\s+table|delete\s+from\s+\S+\s*(?:where|;|["'` + "`" + `]|$))`)
	riskyCalls     = map[string]phrases{
		"payment":                    phrasesOf("stripe . ANY ./("),
		"data migration or deletion": phrasesOf("os . RemoveAll (", "rm/rmSync ( … recursive : true", "objects . … . delete ( )"),
	}
	deployFolders = setOf("deploy deployment deployments k8s kubernetes helm terraform ansible")
	deployFiles   = setOf(`Procfile fly.toml vercel.json netlify.toml serverless.yml serverless.yaml wrangler.toml render.yaml
		Chart.yaml kustomization.yaml nginx.conf Containerfile compose.yml compose.yaml`)
	frontEndTypes = setOf(".html .htm .css .scss .sass .less .vue .svelte .astro .jsx .tsx")
	browserCalls  = phrasesOf(
		"document . getElementById/querySelector/querySelectorAll/createElement/addEventListener/getElementsByClassName/cookie",
		"document . body/head . appendChild/append/classList/innerHTML/style",
		"window . addEventListener/location/localStorage/history/matchMedia/scrollTo", "customElements . define",
		"classList . add/remove/toggle", "innerHTML =", "ReactDOM .", "React . createElement",
		"from ~'react'/~\"react\"/~react-dom/~'vue'/~\"vue\"/~@angular/~solid-js")
)

// shipped lists the changed files that are part of the product, in a stable order.
func (a *audit) shipped() []*file {
	files := slices.DeleteFunc(slices.Clone(a.files), func(f *file) bool {
		unchanged := source.LanguageOf(f.Path) != source.None && f.Status == state.Modified && !f.Huge &&
			!f.product.new.tokens.changed() && !f.product.old.tokens.changed()
		return source.IsTest(f.Path) || source.IsDoc(f.Path) || isLockFile(f.Path) || f.generated || unchanged
	})
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func (a *audit) highRisk() string {
	for _, f := range a.files {
		if covers(a.HighRisk, f.Path) || covers(a.HighRisk, f.OldPath) {
			return f.Path + " is listed in high_risk"
		}
	}
	seen := set{}
	for _, f := range a.shipped() {
		if field := riskOf(f, seen); field != "" {
			return f.Path + " touches " + field
		}
	}
	return ""
}

// riskOf names the file's area of risk. seen holds the names that are known to have none.
func riskOf(f *file, seen set) string {
	if deploys(f) {
		return "deployment"
	}
	// A password field's look is not authentication.
	terms, logic := termsOf(f.Path), source.IsCode(f.Path) && !frontEndTypes[path.Ext(f.Path)]
	for _, field := range areas {
		if logic && (field.inPath.hasAny(terms) || field.inName.hasAny(terms)) {
			return field.name
		}
	}
	for _, line := range f.new.changedLines() {
		if path.Ext(f.Path) == ".sql" && destructiveSQL().MatchString(line) {
			return "data migration or deletion"
		}
	}
	for _, c := range []*code{f.product.new, f.product.old} {
		for _, t := range c.tokens {
			if field := c.riskAt(t, seen); field != "" {
				return field + " (" + quote(t.text) + ")"
			}
		}
	}
	return ""
}

func (c *code) riskAt(t token, seen set) string {
	if !t.changed {
		return ""
	}
	if t.kind == source.String && containsAny(t.text, "DROP ", "DELETE ", "ALTER ", "TRUNCATE ", "drop table", "delete from") &&
		destructiveSQL().MatchString(t.text) {
		return "data migration or deletion"
	}
	isLabel := c.tokens.is(int(t.index)+1, ":") && c.tokens.at(int(t.index)+2).kind == source.String
	if !t.isName() || seen[t.text] || isLabel {
		return ""
	}
	terms, opensCall := termsOf(t.text), false
	for _, field := range areas {
		calls := riskyCalls[field.name]
		opensCall = opensCall || calls[t.text] != nil
		if field.inName.hasAny(terms) || calls.at(c.tokens, int(t.index)) {
			if c.clearsScratch(t) {
				return ""
			}
			return field.name
		}
	}
	seen[t.text] = !opensCall
	return ""
}

var scratchWords = setOf("tmp temp tmpdir tempdir scratch cache defer")

func (c *code) clearsScratch(t token) bool {
	return slices.ContainsFunc(c.statement(t), func(t token) bool { return t.isName() && scratchWords.hasAny(wordsOf(t.text)) }) &&
		!containsAny(strings.ToLower(t.text), "token", "auth", "password", "jwt")
}

// termsOf lists a name's words, and its pairs and triples of words joined by "+".
func termsOf(name string) []string {
	words := wordsOf(name)
	terms := slices.Clone(words)
	for size := 2; size <= 3; size++ {
		for i := size; i <= len(words); i++ {
			terms = append(terms, strings.Join(words[i-size:i], "+"))
		}
	}
	return terms
}

func deploys(f *file) bool {
	base, ext := path.Base(f.Path), path.Ext(f.Path)
	named := startsWith(strings.ToLower(base), "deploy") || inFolder(f.Path, deployFolders)
	return deployFiles[base] || startsWith(base, "Dockerfile", "docker-compose") || ext == ".tf" || ext == ".tfvars" ||
		named && source.LanguageOf(f.Path) == source.None ||
		(ext == ".yaml" || ext == ".yml") && containsAny(f.new.text, "\nkind: Deployment", "\nkind: StatefulSet", "\nkind: Ingress")
}

func (a *audit) runtime() string {
	for _, f := range a.shipped() {
		switch {
		case f.Status == state.Deleted:
		case deploys(f):
			return f.Path + " changes how the app is deployed"
		case frontEndTypes[path.Ext(f.Path)] && !containsAny(f.new.text, "from 'ink'", `from "ink"`),
			f.product.new.lang == source.JS && browserCalls.in(f.product.new.tokens):
			return f.Path + " runs in a browser"
		}
	}
	return ""
}
