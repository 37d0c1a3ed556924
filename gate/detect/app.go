package detect

import (
	"context"
	"slices"
	"strings"

	"loopgate/adapters/git"
	"loopgate/adapters/shell"
	"loopgate/state"
)

// devServer is a development server that can be told its port.
type devServer struct {
	program, command, flags string
	// isApp tells an application from a library that is built with the same tool.
	isApp func(files *files, dir string) bool
}

var devServers = []devServer{
	{program: "next", command: "next dev", flags: "--port $PORT", isApp: hasNextRoutes},
	// Without --strictPort, Vite would move to the next free port.
	{program: "vite", command: "vite", flags: "--port $PORT --strictPort", isApp: hasVitePage},
}

func hasNextRoutes(files *files, dir string) bool {
	routes := files.below(dir, func(file string) bool {
		file = strings.TrimPrefix(file, "src/")
		return strings.HasPrefix(file, "app/") || strings.HasPrefix(file, "pages/")
	})
	return len(routes) > 0
}

func hasVitePage(files *files, dir string) bool {
	return files.has(dir, "index.html", "src/index.html", "src/app.html", "app/root.tsx", "app/root.jsx")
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
		if app.dependsOn(server.program) && server.isApp(files, app.dir) {
			return tool.execCommand(server.command + " " + server.flags)
		}
	}
	return ""
}

// endsInDevServer reports whether flags added to the script would reach the program's dev server.
func endsInDevServer(script, program string) bool {
	words := slices.DeleteFunc(strings.Fields(shell.RoughLastCommand(script)), func(word string) bool {
		return word == "cross-env" || word == "npx" || strings.Contains(word, "=")
	})
	if len(words) == 0 || words[0] != program {
		return false
	}
	if program == "vite" && strings.Contains(script, "--port") { // it cannot be given a port twice
		return false
	}
	return !slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"build", "preview", "start"}, word) })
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
