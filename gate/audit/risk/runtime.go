package risk

import (
	"path"
	"strings"

	"loopgate/gate/audit/change"
	"loopgate/gate/source"
	"loopgate/state"
)

// Runtime says why the change can be judged only in a running app, or is "".
func Runtime(files []*change.File) string {
	for _, f := range shipped(files) {
		switch {
		case f.Status == state.Deleted:
		case isForDeployment(f):
			return f.Path + " changes how the app is deployed"
		case runsInBrowser(f):
			return f.Path + " runs in a browser"
		}
	}
	return ""
}

var (
	deployFolders = source.SetOf("deploy deployment deployments k8s kubernetes helm terraform ansible")
	deployFiles   = source.SetOf(`Procfile fly.toml vercel.json netlify.toml serverless.yml serverless.yaml wrangler.toml render.yaml
		Chart.yaml kustomization.yaml nginx.conf Containerfile compose.yml compose.yaml`)
)

func isForDeployment(f *change.File) bool {
	base := path.Base(f.Path)
	if deployFiles[base] || source.HasAnyPrefix(base, "Dockerfile", "docker-compose") || source.HasAnySuffix(base, ".tf", ".tfvars") {
		return true
	}
	isYAML := source.HasAnySuffix(base, ".yaml", ".yml")
	if isYAML && source.ContainsAny(f.New.Text, "\nkind: Deployment", "\nkind: StatefulSet", "\nkind: Ingress") {
		return true
	}
	isNamedSo := strings.HasPrefix(strings.ToLower(base), "deploy") || change.IsInFolder(f.Path, deployFolders)
	return isNamedSo && source.LanguageOf(f.Path) == source.None
}

var (
	frontEndExtensions = source.SetOf(".html .htm .css .scss .sass .less .vue .svelte .astro .jsx .tsx")
	browserCalls       = source.NewPattern(
		"document . getElementById/querySelector/querySelectorAll/createElement/addEventListener/getElementsByClassName/cookie",
		"document . body/head . appendChild/append/classList/innerHTML/style",
		"window . addEventListener/location/localStorage/history/matchMedia/scrollTo", "customElements . define",
		"classList . add/remove/toggle", "innerHTML =", "ReactDOM .", "React . createElement",
		"from ~'react'/~\"react\"/~react-dom/~'vue'/~\"vue\"/~@angular/~solid-js")
)

func runsInBrowser(f *change.File) bool {
	drawsInTerminal := source.ContainsAny(f.New.Text, "from 'ink'", `from "ink"`)
	if frontEndExtensions[path.Ext(f.Path)] && !drawsInTerminal {
		return true
	}
	return f.Product.New.Language == source.JS && browserCalls.In(f.Product.New.Tokens)
}
