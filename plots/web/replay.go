package web

import (
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
)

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
	if err != nil {
		return err
	}
	return r.AddEncoded(encoded)
}

// AddEncoded appends a result of Frame.Encode.
func (r *Replay) AddEncoded(frame []byte) error {
	_, err := r.frames.Write(frame)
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

// InlineReplay is HTML that puts a replay into another page. The sandbox keeps its scripts, styles and keys to itself.
// A notebook that is not trusted drops the iframe, and shows the text inside it.
func InlineReplay(page string) string {
	return fmt.Sprintf(`<iframe title="simsh replay" sandbox="allow-scripts allow-downloads" allow="fullscreen; clipboard-write" `+
		`style="width: 100%%; max-width: 1100px; height: 520px; border: 1px solid #d0d5da; box-sizing: border-box" srcdoc="%s">`+
		`To see this replay, trust the notebook or run the cell again.</iframe>`,
		strings.NewReplacer(`&`, "&amp;", `"`, "&quot;", `<`, "&lt;", `>`, "&gt;").Replace(page))
}
