package web

import (
	"compress/gzip"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

const (
	// maxReplayBytes is what a browser can be expected to unpack.
	maxReplayBytes = 512 << 20
	// maxPackedBytes is 480 MB in base64, which the page reads as one string. Chromium's can be no longer than 512 MB.
	maxPackedBytes = 360 << 20
)

var errReplayTooLarge = errors.New("the replay has grown to some 500 MB, more than a browser can open; " +
	"give a shorter duration, a higher speed or a lower fps")

// Replay writes one HTML file that plays frames, and needs no network.
type Replay struct {
	file   io.Writer
	text   io.WriteCloser
	packed *gzip.Writer
	frames *cappedWriter
}

// cappedWriter refuses to write more than it has room for.
type cappedWriter struct {
	io.Writer
	room int
}

func (w *cappedWriter) Write(data []byte) (int, error) {
	w.room -= len(data)
	if w.room < 0 {
		return 0, errReplayTooLarge
	}
	return w.Writer.Write(data)
}

// NewReplay begins a replay of so many frames a second. It is complete after Close.
func NewReplay(file io.Writer, rate float64) (*Replay, error) {
	return newReplay(file, rate, maxPackedBytes)
}

func newReplay(file io.Writer, rate float64, packedRoom int) (*Replay, error) {
	page, err := inlinePage()
	if err != nil {
		return nil, err
	}
	r := &Replay{file: file, text: base64.NewEncoder(base64.StdEncoding, file)}
	r.packed = gzip.NewWriter(&cappedWriter{r.text, packedRoom})
	r.frames = &cappedWriter{r.packed, maxReplayBytes}
	_, err = fmt.Fprintf(file, `%s<script id="frames" type="text/plain" data-rate="%g">`, page, rate)
	return r, err
}

// Add appends a frame.
func (r *Replay) Add(frame *Frame) error {
	encoded, err := frame.Encode()
	if err == nil {
		_, err = r.frames.Write(encoded)
	}
	return err
}

// Close ends the replay, but does not close its file.
func (r *Replay) Close() error {
	if err := errors.Join(r.packed.Close(), r.text.Close()); err != nil {
		return err
	}
	_, err := io.WriteString(r.file, "</script>\n")
	return err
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
