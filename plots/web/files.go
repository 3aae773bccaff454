package web

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"strings"
)

//go:embed page/*.html page/*.css page/*.js
var embedded embed.FS

//go:embed playground package.json package-lock.json
var playground embed.FS

// Playground is the folder of that name, which adds an editor to the live page, and npm's files for its libraries.
func Playground() fs.FS { return playground }

// Page is the files of the live page, which starts at index.html.
func Page() fs.FS {
	page, _ := fs.Sub(embedded, "page") // It fails only for a malformed name.
	return page
}

// inlinePage is index.html with its style and modules inside it. A module in a data: address cannot import by a
// relative path, so each gets a name in an import map.
func inlinePage() (string, error) {
	files, modules := map[string]string{}, map[string]string{}
	entries, err := fs.ReadDir(Page(), ".")
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		name := entry.Name()
		content, err := fs.ReadFile(Page(), name)
		if err != nil {
			return "", err
		}
		files[name] = string(content)
		if strings.HasSuffix(name, ".js") && !strings.HasPrefix(name, "live") {
			source := strings.ReplaceAll(files[name], `from "./`, `from "simsh/`)
			modules["simsh/"+name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(source))
		}
	}
	imports, err := json.Marshal(object{"imports": modules})
	return strings.NewReplacer(
		`<link rel="stylesheet" href="page.css">`,
		`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; `+
			`style-src 'unsafe-inline'; script-src 'unsafe-inline' data:">`+
			"\n<style>"+files["page.css"]+"</style>",
		// This stays in sight if the file ends before its scripts do.
		`<p id="notice" role="status" hidden></p>`,
		`<p id="notice" role="status">Opening… If this stays, the file has been cut short, or scripts are turned off.</p>`,
		`<script type="module" src="live.js"></script>`,
		`<script type="importmap">`+string(imports)+"</script>\n"+`<script type="module">import "simsh/replay.js";</script>`,
	).Replace(files["index.html"]), err
}
