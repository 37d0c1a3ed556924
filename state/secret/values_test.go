package secret

import (
	"encoding/binary"
	"slices"
	"testing"
)

func TestOnlyValuesThatHonestCodeLacksAreListed(t *testing.T) {
	const line, token = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	for name, c := range map[string]struct{ got, want []string }{
		"a dotenv file":     {Values(".env", []byte("PORT=80\nDB_PASSWORD=hunter2\nURL=pg://app:s3cret-one@db/x\n")), []string{"hunter2", "s3cret-one"}},
		"its defaults":      {Values(".env", []byte("DB_PASSWORD=test\nURL=pg://postgres:postgres@db/x\nAPI_KEY=your-key-here\nPIN=4711\n")), nil},
		"Latin-1":           {Values(".env", []byte("# cl\xe9\nDB_PASSWORD=hunter2\n")), []string{"hunter2"}},
		"UTF-16":            {Values(".env", []byte(inUTF16("\uFEFFDB_PASSWORD=hunter2\r\n", binary.LittleEndian))), []string{"hunter2"}},
		"a binary file":     {Values(".env", []byte("\x00\xe9\nDB_PASSWORD=hunter2\n")), nil},
		"pgpass":            {Values(".pgpass", []byte("# host:port:db:user:password\ndb:5432:*:app:hunter2\n")), []string{"hunter2"}},
		"git's credentials": {Values(".git-credentials", []byte("https://ada:hunter2@git.test\n")), []string{"https://ada:hunter2@git.test", "hunter2"}},
		"Terraform":         {Values("a.tfvars", []byte("ami = \"ami-0c55b159cbfafe1f0\"\ndb_password = \"hunter2\"\n")), []string{"hunter2"}},
		"keys that look things up": {
			EnvironValues([]string{"SORT_KEY=children", "SONAR_PROJECT_KEY=shop", "SESSION_COOKIE=session_id", "AUTH=basic", "CACHE_KEY=x7Kq9mZp2LwR8vTn"}),
			[]string{"x7Kq9mZp2LwR8vTn"},
		},
		"encrypted by sops": {Values("secrets.yaml", []byte("password: ENC[AES256_GCM,data:p673w==,type:str]\n")), nil},
		"IDs in data":       {Values("a.json", []byte(`{"id":"9f86d081884c7d659a2feaa0c55ad015","password":"tr0ub4dor"}`)), []string{"tr0ub4dor"}},
		"keys in code":      {Keys([]byte("a = 'AKIAIOSFODNN7EXAMPLE'; b = '" + token + "'")), []string{token}},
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

func TestASecretIsFoundInUTF16(t *testing.T) {
	for _, order := range byteOrders {
		content := []byte(inUTF16("\uFEFFDB_PASSWORD=hunter2\r\n", order))
		if !New(nil, nil, Values(".env", content)...).Finds(content) {
			t.Errorf("%v: the file does not hold its own secret", order)
		}
	}
}

func TestFilesOfCredentialsAreKnownByName(t *testing.T) {
	for _, file := range []string{".streamlit/secrets.toml", "credentials.json", "secrets.prod.yaml", ".aws/credentials", "config/master.key", "prod.tfvars", ".pgpass"} {
		if !IsDotenv(file) {
			t.Errorf("%s is not known", file)
		}
	}
	for _, file := range []string{"secrets.go", "credentials.py", "secrets.example.toml", "docs/secrets.md", "prod.tfvars.example", "locales/en/credentials.json"} {
		if IsDotenv(file) {
			t.Errorf("%s is taken for credentials", file)
		}
	}
}
