package detect_test

import (
	"testing"

	"loopgate/gate/detect"
)

func TestApp(t *testing.T) {
	env := withNames(t)
	const vite, flags = `{"scripts": {"dev": "vite"}}`, " --port $PORT --strictPort"
	for name, test := range map[string]struct {
		files      files
		start, dir string
	}{
		"npm":     {files: files{"package.json": vite}, start: "npm run dev --" + flags},
		"yarn":    {files: files{"package.json": `{"scripts": {"start": "tsc && MODE=a vite --host"}}`, "yarn.lock": ""}, start: "yarn run start" + flags},
		"next":    {files: files{"package.json": `{"scripts": {"dev": "next dev --turbopack", "start": "next start"}}`}, start: "npm run dev -- --port $PORT"},
		"library": {files: files{"package.json": `{"scripts": {"dev": "vite build --watch"}, "devDependencies": {"vite": "8"}}`}},
		"go":      {files: files{"go.mod": "module a", "examples/web/package.json": vite}},
		"a port of its own": {
			files: files{"package.json": `{"scripts": {"dev": "vite --port 3000"}, "devDependencies": {"vite": "8"}}`, "index.html": ""},
			start: "npx --no-install vite" + flags,
		},
		"a member of a workspace": {
			files: files{"package.json": `{"scripts": {"dev": "turbo dev"}}`, "pnpm-workspace.yaml": "packages: [apps/*]", "apps/web/package.json": vite},
			start: "pnpm run dev" + flags, dir: "apps/web",
		},
	} {
		if app := detect.App(t.Context(), viewOf(t, env.Repo(t, test.files))); app.Start != test.start || app.Dir != test.dir {
			t.Errorf("%s: got %q in %q", name, app.Start, app.Dir)
		}
	}
}
