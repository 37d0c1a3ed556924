package secret

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"loopgate/state/lazy"

	"pgregory.net/rapid"
)

func ofFile(name, content string) *Mask { return New(nil, map[string][]byte{name: []byte(content)}) }

// Each case's text has its secrets between ⟦ and ⟧.
func TestWhatIsMasked(t *testing.T) {
	const pem = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nAAAAAAAAAAAAAAAA/b==\n-----END PRIVATE KEY-----\n"
	for name, c := range map[string]struct {
		mask *Mask
		text string
	}{
		"variables by name": {
			New([]string{"GH_TOKEN=plain-words", "DB_PASSWORD=hunter2", "PGPASSWORD=opensesame", "openaiApiKey=abcd-efgh", "MYSQL_PWD=rosebud"}, nil),
			"⟦plain-words⟧ ⟦hunter2⟧ x⟦opensesame⟧x ⟦abcd-efgh⟧ ⟦rosebud⟧",
		},
		"honest variables": {
			New([]string{
				"PWD=/home/ada/shop", "OLDPWD=/tmp", "SSH_AUTH_SOCK=/tmp/ssh-a1B2c3D4e5F6/agent.1", "GIT_AUTHOR_NAME=Ada Lovelace",
				"KEYBOARD=dvorak", "TOKENIZERS_PARALLELISM=false", "MAX_THINKING_TOKENS=31999", "GITHUB_SHA=9fceb02d0ae598e95dc970b74767f19372d61af8",
				"GIT_CONFIG_KEY_0=safe.directory", "GOOGLE_APPLICATION_CREDENTIALS=/etc/cloud/account.json", "EMPTY_TOKEN=", "=", "X_TOKEN=a",
			}, nil),
			"/home/ada/shop /tmp/ssh-a1B2c3D4e5F6/agent.1 Ada Lovelace dvorak false 31999 9fceb02d0ae598e95dc970b74767f19372d61af8 safe.directory /etc/cloud/account.json a",
		},
		"credentials in URLs": {
			New([]string{"DB=postgres://app:s3%40cret@db:5432/shop", "HOOK=https://x.test/a?access_token=letmein!&page=2", "SQL=Server=db;Password=swordfish;"}, nil),
			"postgres://app:⟦s3%40cret⟧@db:5432/shop ⟦s3@cret⟧ ⟦letmein!⟧ page=2 ⟦swordfish⟧",
		},
		"honest settings": {
			ofFile(".env", "DEBUG=true\nPORT=3000\nHOST=localhost\nNODE_ENV=development\nDATA=./var/data2024/shop.sqlite3\nTHEME=dark\n"+
				"AUTH_ENABLED=true\nTOKEN_TTL=3600\nKEY_FILE=certs/dev.pem\nAUTH_URL=http://localhost:3000/api/v1/auth\nMODEL=claude-3-5-sonnet-20241022\n"+
				"FLAG=enableNewCheckoutFlowV2\nAUTH_PROVIDER=github\nSECRET=${OTHER}\nREGION=us-east-1\n# Settings for development\n"),
			"true 3000 localhost development ./var/data2024/shop.sqlite3 dark 3600 certs/dev.pem http://localhost:3000/api/v1/auth " +
				"claude-3-5-sonnet-20241022 enableNewCheckoutFlowV2 github ${OTHER} us-east-1 Settings",
		},
		"a common word only beside its key": {
			ofFile(".env", "DB_PASSWORD=test\nURL=postgres://postgres:postgres@localhost/shop"),
			"go test ./... ⟦DB_PASSWORD=test⟧ postgres://⟦postgres:postgres⟧@localhost/shop",
		},
		"a short secret only as a word": {ofFile(".env", "PIN=4711\nPASSWORD=ring"), "⟦4711⟧ 147112 string (⟦ring⟧)"},
		"dotenv's spellings": {
			ofFile(".env.local", "\uFEFFexport A_TOKEN='it is #one'\r\nB_SECRET = \"say \\\"two\\\"\" # why\r\nC_KEY=three3 # why\r\nEMPTY_KEY=\r\nNAME=shop\r\n# OLD_TOKEN=retired-value\n"),
			`⟦it is #one⟧ ⟦say "two"⟧ ⟦three3⟧ why shop ⟦retired-value⟧`,
		},
		"by its look": {
			ofFile(".env", "STRIPE=sk_test_abcdefghijklmnop\nSEED=9f86d081884c7d659a2feaa0c55ad015\nHOOK=https://chat.test/services/T01/x7Kq9mZp2LwR8vTn\nID=qJxVbTnRwPzKhLmD"),
			"⟦sk_test_abcdefghijklmnop⟧ ⟦9f86d081884c7d659a2feaa0c55ad015⟧ https://chat.test/services/T01/⟦x7Kq9mZp2LwR8vTn⟧ ⟦qJxVbTnRwPzKhLmD⟧",
		},
		"a bearer's token alone": {New([]string{"AUTHORIZATION=Bearer x7Kq9mZp2LwR8vTn"}, nil), "⟦x7Kq9mZp2LwR8vTn⟧, a Bearer"},
		"escaped": {
			New([]string{`PASSWORD=a/b "c"&ü!`}, nil),
			`⟦a/b \"c\"&ü!⟧ ⟦a/b \"c\"\u0026ü!⟧ ⟦a\/b \"c\"&ü!⟧ ⟦a/b \"c\"&\u00fc!⟧ ⟦a%2Fb+%22c%22%26%C3%BC%21⟧ ⟦a%2Fb%20%22c%22%26%C3%BC!⟧`,
		},
		"JSON": {
			ofFile("config/local.json", `{"db":{"host":"db.internal","password":"tr0ub4dor"},"apiKeys":["first-one"],"pin":12345678,"tokens":{"chat":"second-one"},"x":null}`),
			"db.internal ⟦tr0ub4dor⟧ ⟦first-one⟧ ⟦12345678⟧ ⟦second-one⟧",
		},
		"JSON with comments": {ofFile("a.json", "{\n// local\n\"clientSecret\": \"third-one\",\n\"name\": \"shop\"\n}"), "⟦third-one⟧ shop"},
		"YAML":               {ofFile("a.yml", "prod:\n  secret_key_base: >-\n    folded words\n  1: one\n---\npassword: later-one\n"), "⟦folded words⟧ one ⟦later-one⟧"},
		"TOML":               {ofFile("a.toml", "[[db]]\npassword = 'from toml'\nname = 'shop'"), "⟦from toml⟧ shop"},
		"npmrc":              {ofFile(".npmrc", "registry=https://npm.test/\n//npm.test/:_authToken=from-npmrc\n"), "https://npm.test/ ⟦from-npmrc⟧"},
		"netrc":              {ofFile(".netrc", "machine a.test login ada password from-netrc\n"), "ada ⟦from-netrc⟧"},
		"PEM, line by line":  {ofFile("dev.pem", pem), "+⟦MIIEvQIBADANBgkqhkiG9w0BAQEFAASC⟧\n+⟦AAAAAAAAAAAAAAAA/b==⟧\n-----END PRIVATE KEY-----"},
		"a bare token":       {ofFile("config/master.key", "correcthorse\n"), "⟦correcthorse⟧"},
		"a padded token":     {ofFile("blob", "x7Kq9mZp2LwR8vTnQQ==\n"), "⟦x7Kq9mZp2LwR8vTnQQ==⟧"},
		"a bare setting":     {ofFile(".nvmrc", "v22.11.0\n"), "v22.11.0"},
		"overlapping":        {New([]string{"A_TOKEN=abcdefghij", "B_TOKEN=fghijklmno"}, nil), "⟦abcdefghijklmno⟧ ⟦abcdefghij⟧⟦abcdefghij⟧"},
		"no mask":            {nil, "as it was"},
	} {
		t.Run(name, func(t *testing.T) {
			text, want := strings.NewReplacer("⟦", "", "⟧", "").Replace(c.text), lazy.Regexp(`⟦[^⟧]*⟧`)().ReplaceAllString(c.text, Placeholder)
			if got := c.mask.String(text); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestAStreamIsMaskedHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[ab-]{4,10}`), 0, 3).Draw(t, "secrets")
		var environ []string
		for _, secret := range secrets {
			environ = append(environ, "TOKEN="+secret)
		}
		mask := New(environ, nil)
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(append(secrets, "a", "b", "-", "\n"))).Draw(t, "text"), "")
		var out bytes.Buffer
		w := mask.Writer(&out)
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, min(len(rest), 12)).Draw(t, "cut")
			_, _ = io.WriteString(w, rest[:n])
			rest = rest[n:]
		}
		if err := w.Close(); err != nil || out.String() != mask.String(text) {
			t.Fatalf("streamed %q (%v), whole %q", out.String(), err, mask.String(text))
		}
		for _, secret := range secrets {
			if len(secret) >= distinctiveLength && strings.Contains(out.String(), secret) {
				t.Fatalf("%q is left in %q", secret, out.String())
			}
		}
	})
}

func TestAWriterHoldsBackOnlyWhatCouldBeASecret(t *testing.T) {
	var out bytes.Buffer
	_, _ = io.WriteString(New([]string{"TOKEN=opensesame"}, nil).Writer(&out), "listening\nopen")
	if out.String() != "listening\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestAnyFileCanBeRead(t *testing.T) {
	pieces := []string{"PASSWORD", "token", "=", ":", " ", "\n", `"`, "'", `\`, "://", "@", "%", "{", "}", "[", "- ", "x", "x7Kq9mZp2LwR", "?", "#"}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"", ".env", "a.json", "a.yaml", "a.toml", "key"}).Draw(t, "name")
		content := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "content"), "")
		if got := ofFile(name, content).String("all is well"); got != "all is well" {
			t.Fatalf("got %q", got)
		}
	})
}

func BenchmarkWriter100MB(b *testing.B) {
	var environ []string
	for i := range 50 {
		environ = append(environ, fmt.Sprintf("TOKEN=%ce-secret/%d", 'a'+i%26, i))
	}
	mask := New(environ, nil)
	chunk := bytes.Repeat([]byte("ok 12 - the server answers the request with the expected receipt\n"), 500)
	b.SetBytes(100 << 20)
	for b.Loop() {
		w := mask.Writer(io.Discard)
		for range 100 << 20 / len(chunk) {
			_, _ = w.Write(chunk)
		}
		_ = w.Close()
	}
}
