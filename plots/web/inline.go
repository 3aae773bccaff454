package web

import (
	"fmt"
	"slices"
	"strings"
)

// shownPathPoints is as much of a path as page/history.js draws.
const shownPathPoints = 2000

// Absorb makes a path that continues an earlier one hold that one's points too, so that its frame can be left out of a replay.
func (path *Path) Absorb(earlier *Path) {
	if !path.Continues {
		return
	}
	x, y := slices.Concat(earlier.X, path.X), slices.Concat(earlier.Y, path.Y)
	surplus := max(len(x)-shownPathPoints, 0)
	path.X, path.Y = x[surplus:], y[surplus:]
	path.Continues = earlier.Continues && surplus == 0
}

// AddEncoded appends a result of Frame.Encode.
func (r *Replay) AddEncoded(frame []byte) error {
	_, err := r.frames.Write(frame)
	return err
}

// InlineReplay is HTML that puts a replay into another page. The sandbox keeps its scripts, styles and keys to itself.
// A notebook that is not trusted drops the iframe, and shows the text inside it.
func InlineReplay(page string) string {
	return fmt.Sprintf(`<iframe title="simsh replay" sandbox="allow-scripts allow-downloads" allow="fullscreen; clipboard-write" `+
		`style="width: 100%%; max-width: 1100px; height: 520px; border: 1px solid #d0d5da; box-sizing: border-box" srcdoc="%s">`+
		`To see this replay, trust the notebook or run the cell again.</iframe>`,
		strings.NewReplacer(`&`, "&amp;", `"`, "&quot;", `<`, "&lt;", `>`, "&gt;").Replace(page))
}
