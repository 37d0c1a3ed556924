package recovery

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"loopgate/internal/testenv"
)

// fillingAgent fills the small disk as the last act of one stage's turn. Its checks need room in TMPDIR.
const fillingAgent = `#!/bin/sh
cat > /dev/null
echo "turn: $LOOPGATE_STAGE" >> "$HOME/turns"
case $LOOPGATE_STAGE in
frame) echo '{"goal":"g","slices":[{"title":"One","criteria":["c"],"files":["value"]}]}' ;;
gate)
	echo 'sh test/old.sh || exit; if grep -q good value; then echo "ok 2 - case"; else echo "not ok 2 - case"; exit 1; fi' > test/new.sh
	echo 'grep -q good value' > test/more.sh
	echo '{"command":"sh test/new.sh","cases":[{"criterion":1,"name":"case"}],"hidden_files":["test/more.sh"],"hidden_command":"sh test/more.sh"}' ;;
implement) echo good > value; echo '{"commit_message":"Make it good"}' ;;
verify) echo '{"approved":true}' ;;
esac
[ "$LOOPGATE_STAGE" != "$FILL_AFTER" ] || dd if=/dev/zero of="$SMALL/fill" bs=4k 2> /dev/null
exit 0
`

// onSmallDisk runs in a mount namespace of its own. It resumes once while the disk is still full, and once after.
const onSmallDisk = `mount -t tmpfs -o size=4m tmpfs "$SMALL" && mkdir "$SMALL/state" "$SMALL/tmp" || exit
case $ON_IT in *repository*) cp -a . "$SMALL/repo" && cd "$SMALL/repo" ;; esac
case $ON_IT in *workspaces*) export XDG_STATE_HOME="$SMALL/state" ;; esac
case $ON_IT in *TMPDIR*) export TMPDIR="$SMALL/tmp" ;; esac
"$0" run --yes goal
"$0" resume --yes
rm "$SMALL/fill" || exit
"$0" resume --yes || exit
git log --branches=loopgate -1 --format='subject: %s'
`

func TestAFullDiskCostsNoTurn(t *testing.T) {
	t.Parallel()
	needMounts(t)
	for disk, stages := range map[string][]string{
		"nothing":    {"implement"},
		"repository": {"gate", "implement"},
		"workspaces": {"gate", "implement"},
		"TMPDIR":     {"gate", "implement"},

		"repository, workspaces and TMPDIR": {"frame", "gate", "implement", "verify"},
	} {
		for _, stage := range stages {
			t.Run(disk+" after "+stage, func(t *testing.T) {
				t.Parallel()
				env := testenv.New(t, "unshare", "mount")
				repo := env.Repo(t, map[string]string{
					"agent.sh": fillingAgent, "loopgate.toml": crashConfig + "[limits]\nstrength = '0s'\n", "value": "",
					"test/old.sh": `echo scratch > "$TMPDIR/scratch.$$" && rm "$TMPDIR/scratch.$$" && echo 'ok 1 - old'` + "\n",
				})
				env.Vars = append(env.Vars, "SMALL="+t.TempDir(), "ON_IT="+disk, "FILL_AFTER="+stage)
				output, err := env.Command(repo, "unshare", "--map-root-user", "--mount", "sh", "-c", onSmallDisk, testenv.Binary(t)).CombinedOutput()
				turns, _ := os.ReadFile(env.Home + "/turns")
				if err != nil || strings.Count(string(turns), "turn:") != 4 || !strings.Contains(string(output), "subject: Make it good") {
					t.Errorf("%v, after\n%s\n%s", err, turns, output)
				}
			})
		}
	}
}

const fixingAgent = "#!/bin/sh\ncat >/dev/null\necho '{\"approved\":true}'\n[ $LOOPGATE_STAGE = implement ] || exit 0\n"

// fullDisk fills a small file system during the maker's turn, then frees it and resumes.
const fullDisk = `set -e
mount -t tmpfs -o size=4m disk "$DISK"
cp -r . "$DISK/repo" && cd "$DISK/repo"
export XDG_STATE_HOME="$DISK/state"
"$0" run --yes --gate 'grep -q fixed value' || echo "first exit $?"
rm "$DISK/filler"
"$0" resume --yes
`

func TestARunGoesOnAfterAFullDisk(t *testing.T) {
	t.Parallel()
	env := testenv.New(t, "unshare", "mount")
	needMounts(t)
	env.Vars = append(env.Vars, "DISK="+t.TempDir())
	repo := env.Repo(t, map[string]string{
		"loopgate.toml": "[agents.mine]\ncommand = ['./agent.sh']", "value": "",
		"agent.sh": fixingAgent + "echo fixed >> value\n[ $LOOPGATE_TURN != 1 ] || cat /dev/zero > \"$DISK/filler\" 2>/dev/null\ntrue\n",
	})
	out, err := env.Command(repo, "unshare", "-rm", "sh", "-c", fullDisk, testenv.Binary(t)).CombinedOutput()
	for _, want := range []string{"hint: free some disk space", "first exit 2", "\nPASS ", " 1 round, "} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%v, or no %q in:\n%s", err, want, out)
		}
	}
}

func needMounts(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("a small disk is made in a mount namespace")
	}
	if err := testenv.New(t, "unshare").Command("/", "unshare", "--map-root-user", "--mount", "true").Run(); err != nil {
		testenv.Missing(t, "this system makes no mount namespace: "+err.Error())
	}
}
