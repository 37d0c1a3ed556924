package deliver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFaultAtEachWriteChangesNothing(t *testing.T) {
	onBothPaths(t, everyKind, func(t *testing.T, c *checkout) {
		before := c.everything()
		// With no hard links a file is replaced in two renames, so there are more places to fail at.
		for failing := 1; ; failing++ {
			writes, failed := 0, ""
			err := c.applyWith(func(what string) error {
				if strings.HasPrefix(what, "link ") {
					return syscall.EPERM
				}
				writes++
				if writes != failing {
					return nil
				}
				failed = what
				return syscall.ENOSPC
			})
			if err == nil {
				if failing < 20 {
					t.Errorf("only %d writes were made to fail", failing)
				}
				break
			}
			if !strings.HasPrefix(err.Error(), "nothing was changed: ") {
				t.Errorf("%s: %v", failed, err)
			}
			c.wantAsBefore(before, fmt.Sprintf("after a fault at %q", failed))
		}
		must(Recover(t.Context(), c.repo)) // the last fault fell in the clearing up
		c.wantApplied()
	})
}

func TestAnUndoThatFailsSaysSoAndIsFinishedLater(t *testing.T) {
	onBothPaths(t, everyKind, func(t *testing.T, c *checkout) {
		before, broken := c.everything(), false
		err := c.applyWith(func(what string) error {
			broken = broken || strings.HasSuffix(what, "/tool")
			if broken {
				return syscall.EIO
			}
			return nil
		})
		if err == nil || strings.Contains(err.Error(), "nothing was changed") || c.everything() == before {
			t.Fatalf("want a half-changed checkout, and an error that owns to it: %v", err)
		}
		must(Recover(t.Context(), c.repo))
		c.wantAsBefore(before, "after the next command")
	})
}

func TestWhatIsInTheWayStopsIt(t *testing.T) {
	for name, obstacle := range map[string]struct{ mine, named string }{
		"an ignored file in a folder that becomes a file": {"echo x > data/.DS_Store", "data/.DS_Store"},
		"an ignored file with a new file's name":          {"echo README > .git/info/exclude; echo 4 > README", "README"},
		"an ignored link with a new folder's name":        {"echo new > .git/info/exclude; ln -s data new", "new"},
		"an edit that git was told to overlook":           {"git update-index --assume-unchanged code; echo mine >> code", "code"},
	} {
		t.Run(name, func(t *testing.T) {
			s := everyKind
			s.mine = obstacle.mine
			onBothPaths(t, s, func(t *testing.T, c *checkout) {
				before := c.everything()
				err := Apply(t.Context(), c.repo, c.change)
				if err == nil || !strings.HasPrefix(err.Error(), "nothing was changed") || !strings.HasSuffix(err.Error(), " "+obstacle.named) {
					t.Errorf("want a refusal that names %s: %v", obstacle.named, err)
				}
				c.wantAsBefore(before, "after the refusal")
			})
		})
	}
}

func TestAnEditInTheMiddleIsKept(t *testing.T) {
	onBothPaths(t, everyKind, func(t *testing.T, c *checkout) {
		err := c.applyWith(func(what string) error {
			if what == "rename to "+filepath.Join(c.repo.Top, "code") {
				c.sh("echo typed >> code")
			}
			return nil
		})
		if status := c.sh("git status --short; cat code"); err == nil || status != " M code\n6\ntyped\n" {
			t.Errorf("%v, with\n%s", err, status)
		}
	})
}

func TestFilesAreWrittenAsGitWouldWriteThem(t *testing.T) {
	const before = `git config filter.case.smudge 'tr a-z A-Z'; git config filter.case.clean 'tr A-Z a-z'; git config filter.case.required true
		printf '*.bat eol=crlf\n*.up filter=case\n' > .gitattributes; printf 'a\r\n' > a.bat; echo A > a.up; echo 1 > private`
	const after = `printf 'b\r\n' >> a.bat; echo B >> a.up; echo 2 >> private; echo n > new.txt; echo x > "$(printf 'caf\351')" || true`
	for name, c := range map[string]struct{ more, want string }{
		"the checkout's attributes": {"", "a\r\nb\r\nA\nB\nn\n"},
		"the change's attributes":   {"; echo '*.txt eol=crlf' >> .gitattributes", "a\r\nb\r\nA\nB\nn\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			onBothPaths(t, scenario{before, after + c.more, "chmod 600 private"}, func(t *testing.T, repo *checkout) {
				if err := Apply(t.Context(), repo.repo, repo.change); err != nil {
					t.Fatal(err)
				}
				repo.wantApplied()
				if got := repo.sh("cat a.bat a.up new.txt"); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				if mode := must(os.Stat(filepath.Join(repo.repo.Top, "private"))).Mode(); mode != 0o600 {
					t.Errorf("a private file is now %v", mode)
				}
			})
		})
	}
	t.Run("a filter that fails", func(t *testing.T) {
		onBothPaths(t, scenario{before, after, "git config filter.case.smudge false"}, func(t *testing.T, c *checkout) {
			before := c.everything()
			if Apply(t.Context(), c.repo, c.change) == nil {
				t.Error("it was applied")
			}
			c.wantAsBefore(before, "after the refusal")
		})
	})
}

func TestAFastForwardRespectsGitsLockAndRunsItsHook(t *testing.T) {
	s := everyKind
	s.mine = `mkdir -p .git/hooks; echo 'git rev-parse HEAD ORIG_HEAD > .git/saw' > .git/hooks/post-merge; chmod +x .git/hooks/post-merge`
	c := newCheckout(t, s, true)
	for _, lock := range []string{".git/index.lock", ".git/refs/heads/main.lock"} {
		c.sh("touch " + lock)
		before := c.everything()
		if Apply(t.Context(), c.repo, c.change) == nil {
			t.Fatalf("it was applied in spite of %s", lock)
		}
		c.wantAsBefore(before, "with "+lock)
		c.sh("rm " + lock)
	}
	if err := Apply(t.Context(), c.repo, c.change); err != nil {
		t.Fatal(err)
	}
	c.sh("git diff-files --quiet")
	if saw, head := c.sh("cat .git/saw"), c.change.Head; saw != head.To+"\n"+head.From+"\n" {
		t.Errorf("the hook saw %s", saw)
	}
}

func TestAReadOnlyFolderStopsIt(t *testing.T) {
	onBothPaths(t, scenario{"mkdir z; echo 1 > a; echo 2 > z/b", "echo 3 > a; echo 4 > z/b", "chmod 555 z"}, func(t *testing.T, c *checkout) {
		defer c.sh("chmod 755 z")
		before := c.everything()
		err := c.applyWith(func(what string) error {
			// Root writes anywhere, so it is given the refusal that anyone else gets.
			if os.Geteuid() == 0 && strings.HasSuffix(what, filepath.Join(c.repo.Top, "z", "b")) {
				return syscall.EACCES
			}
			return nil
		})
		if !errors.Is(err, syscall.EACCES) {
			t.Errorf("got %v", err)
		}
		c.wantAsBefore(before, "after the refusal")
	})
}
