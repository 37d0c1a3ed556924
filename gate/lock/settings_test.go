package lock

import (
	"strings"
	"testing"
)

func TestTheRunnersPartOfASharedSettingIsFound(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"pyproject.toml", "[project]\nname = \"a\"\n[tool.pytest.ini_options]\naddopts = [\n  \"-x\",\n]\n[tool.ruff]\n", "[tool.pytest.ini_options]\naddopts = [\n  \"-x\",\n]"},
		{"api/setup.cfg", "[tool:pytest]\naddopts = -x", "[tool:pytest]\naddopts = -x"},
		{".npmrc", "fund=false\nscript-shell=true\n", "script-shell=true"},
		{"vite.config.ts", "export default { base: '/', test: { env: { A: '}' } }, root: '.' }", "{ env: { A: '}' } }"},
		{"vite.config.js", "export default { rules: [{ test: /a/ }] }", ""},
	} {
		if _, part, _ := splitterFor(c.file)(c.content); strings.TrimSpace(part) != c.want {
			t.Errorf("%s: got %q, want %q", c.file, part, c.want)
		}
	}
}
