package detect

import (
	"context"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/state"
)

// devServers are the servers that can be told their port. Vite would otherwise move to the next free one.
var devServers = []struct {
	program, command, flags string
	// pages are files of which an application has one, and a library built with the tool has none.
	pages []string
}{
	{program: "next", command: "next dev", flags: "--port $PORT"},
	{program: "vite", command: "vite", flags: "--port $PORT --strictPort", pages: []string{"index.html", "src/index.html", "src/app.html", "app/root.tsx", "app/root.jsx"}},
}

// App returns how to start the tree's outermost Vite or Next application. It is zero if there is none.
func App(ctx context.Context, tree *git.View) state.App {
	files := newFiles(ctx, tree)
	for _, dir := range files.folders("package.json") {
		if depth(dir) > maxDepth {
			break
		}
		if start := startCommand(files, readManifest(files, dir)); start != "" {
			app := state.App{Start: start}
			if dir != "." {
				app.Dir = dir
			}
			return app
		}
	}
	return state.App{}
}

func startCommand(files *files, app manifest) string {
	tool := managerOf(files, workspaceRoot(files, app))
	for _, server := range devServers {
		for _, script := range []string{"dev", "start", "serve"} {
			if !endsInDevServer(app.Scripts[script], server.program) {
				continue
			}
			if tool.name == "npm" {
				return "npm run " + script + " -- " + server.flags
			}
			return tool.runCommand(script) + " " + server.flags
		}
		if app.dependsOn(server.program) && (server.pages == nil && len(files.below(app.dir, isNextRoute)) > 0 || files.has(app.dir, server.pages...)) {
			return tool.execCommand(server.command + " " + server.flags)
		}
	}
	return ""
}

func isNextRoute(file string) bool {
	file = strings.TrimPrefix(file, "src/")
	return strings.HasPrefix(file, "app/") || strings.HasPrefix(file, "pages/")
}

// endsInDevServer reports whether flags added to the script would reach the program's dev server.
func endsInDevServer(script, program string) bool {
	parts := strings.Fields(script[strings.LastIndexAny(script, ";&|")+1:])
	parts = slices.DeleteFunc(parts, func(word string) bool { return word == "cross-env" || word == "npx" || strings.Contains(word, "=") })
	return len(parts) > 0 && parts[0] == program && !slices.ContainsFunc(parts, func(word string) bool {
		// Vite cannot be given a port twice.
		return slices.Contains([]string{"build", "preview", "start"}, word) || program == "vite" && strings.Contains(script, "--port")
	})
}

// workspaceRoot is the package whose lock file a member shares, or else the package itself.
func workspaceRoot(files *files, member manifest) manifest {
	for _, dir := range files.folders("package.json") {
		if !within(dir, member.dir) {
			continue
		}
		root := readManifest(files, dir)
		if slices.ContainsFunc(readMembers(files, root), func(other manifest) bool { return other.dir == member.dir }) {
			return root
		}
	}
	return member
}
