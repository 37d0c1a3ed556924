package apps

import (
	"strings"
	"testing"

	"loopgate/internal/testenv"
	"loopgate/state"
)

// escapingApp notes the key that the app was given, and what came of its write to the checkout.
const escapingApp = `import { writeFileSync } from 'node:fs'
if (process.env.PORT) {
  let fate = 'written'
  try { writeFileSync(process.env.CHECKOUT + '/escaped', '') } catch (error) { fate = error.code }
  writeFileSync(process.env.HOME + '/app.saw', fate + ' ' + process.env.OPENAI_API_KEY)
}
`

func TestTheAppIsProbedConfinedAsEachUser(t *testing.T) {
	t.Parallel()
	for _, kind := range testenv.Users {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			u := newUser(t, "chromium")
			u.leaveProbesToTheTester()
			u.project["vite.config.js"] = strings.Replace(u.project["vite.config.js"], "\n", "\n"+escapingApp, 1)
			u.start()
			u.Vars = append(u.Vars, "CHECKOUT="+u.Dir, "OPENAI_API_KEY=a-key-of-the-agent")
			u.Env = u.As(t, kind)
			run := u.runTo(state.StatusPass, addTheButton...)
			u.wantIn("the package", u.packaged(run), "1280x800.png")
			u.wantIn("what the app saw", u.Read(u.Home, "app.saw"), "EROFS undefined")
		})
	}
}
