package confinement

import (
	"path/filepath"
	"strings"
	"testing"

	"loopgate/internal/testenv"
)

const fixingAgent = "#!/bin/sh\ncat >/dev/null\necho '{\"approved\":true}'\n[ $LOOPGATE_STAGE = implement ] || exit 0\n"

func needNamespaces(t *testing.T, env testenv.Env, args ...string) {
	t.Helper()
	if out, err := env.Command("/", args[0], args[1:]...).CombinedOutput(); err != nil {
		testenv.Missing(t, "namespaces are not allowed here: "+string(out))
	}
}

// The wrap is the one that docs/confinement.md gives.
func TestBubblewrapConfinesAgentsAndChecks(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, "bwrap", "node")
	needNamespaces(t, env, "bwrap", "--ro-bind", "/", "/", "true")
	repo := env.Repo(t, map[string]string{
		"loopgate.toml": `wrap = ["sh", "-c", 'exec bwrap --ro-bind / / --dev /dev --bind "$LOOPGATE_WORKSPACE" "$LOOPGATE_WORKSPACE" --die-with-parent "$@"', "wrap"]
[agents.mine]
command = ["./agent.sh"]
[[check]]
run = "node --test"`,
		"agent.sh": fixingAgent + "touch \"$HOME/by-agent\"\necho 'exports.twice = (n) => n * 2' > twice.js\n",
		"twice.js": "exports.twice = (n) => n\n",
		"twice.test.js": `try { require('fs').writeFileSync(process.env.HOME + '/by-check', '') } catch {}
require('node:test')('doubles', () => require('assert').equal(require('./twice').twice(4), 8))`,
	})
	out, err := env.Command(repo, testenv.Binary(t), "run", "--yes", "--gate", "node --test").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "1 case") {
		t.Errorf("%v, or the case was not seen by name:\n%s", err, out)
	}
	if escaped, _ := filepath.Glob(filepath.Join(env.Home, "by-*")); len(escaped) > 0 {
		t.Errorf("written outside the workspace: %q", escaped)
	}
}
