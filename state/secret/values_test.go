package secret

import (
	"slices"
	"testing"
)

func TestOnlyValuesThatHonestCodeLacksAreListed(t *testing.T) {
	const line, token = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	for name, c := range map[string]struct{ got, want []string }{
		"a dotenv file": {Values(".env", []byte("PORT=80\nDB_PASSWORD=hunter2\nURL=pg://app:s3cret-one@db/x\n")), []string{"hunter2", "s3cret-one"}},
		"its defaults":  {Values(".env", []byte("DB_PASSWORD=test\nURL=pg://postgres:postgres@db/x\nAPI_KEY=your-key-here\nPIN=4711\n")), nil},
		"IDs in data":   {Values("a.json", []byte(`{"id":"9f86d081884c7d659a2feaa0c55ad015","password":"tr0ub4dor"}`)), []string{"tr0ub4dor"}},
		"keys in code":  {Keys([]byte("a = 'AKIAIOSFODNN7EXAMPLE'; b = '" + token + "'")), []string{token}},
		"an escaped private key": {
			Keys([]byte(`{"k":"-----BEGIN PRIVATE KEY-----\n` + line + `\n-----END PRIVATE KEY-----"}`)), []string{line},
		},
		"code about keys": {
			Keys([]byte("a = '-----BEGIN PRIVATE KEY-----' + encodeAsWrappedLines(key) + '-----END'; css = 'sk-fading-circle-with-a-long-modifier-2'")), nil,
		},
	} {
		slices.Sort(c.got)
		if got := slices.Compact(c.got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
