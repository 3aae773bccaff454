package web

import (
	"fmt"
	"slices"
	"strings"
)

// shownPathPoints is as much of a path as page/history.js draws.
const shownPathPoints = 2000

// Absorb makes a replay's frame take on what only the frame before it holds, so that the earlier one can be left out.
func (f *Frame) Absorb(earlier *Frame) {
	if f.World != nil && earlier.World != nil {
		f.World.SentGeometries = earlier.World.SentGeometries
	}
	if path := f.Path; path != nil && path.Continues && earlier.Path != nil {
		path.X, path.Y = slices.Concat(earlier.Path.X, path.X), slices.Concat(earlier.Path.Y, path.Y)
		surplus := max(len(path.X)-shownPathPoints, 0)
		path.X, path.Y = path.X[surplus:], path.Y[surplus:]
		path.Continues = earlier.Path.Continues && surplus == 0
	}
}

// InlineReplay is HTML that puts a replay into another page. The sandbox keeps its scripts, styles and keys to itself.
// A notebook that is not trusted drops the iframe, and shows the text inside it.
func InlineReplay(page string) string {
	return fmt.Sprintf(`<iframe title="simsh replay" sandbox="allow-scripts allow-downloads" allow="fullscreen; clipboard-write" `+
		`style="width: 100%%; max-width: 1100px; height: 520px; border: 1px solid #d0d5da; box-sizing: border-box" srcdoc="%s">`+
		`To see this replay, trust the notebook or run the cell again.</iframe>`,
		strings.NewReplacer(`&`, "&amp;", `"`, "&quot;", `<`, "&lt;", `>`, "&gt;").Replace(page))
}
