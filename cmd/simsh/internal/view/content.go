package view

import (
	"bytes"
	"cmp"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/simsh/simsh/plots/web"
)

const (
	logBytes, logLines         = 16 << 10, 200
	maxFigures, maxFigureBytes = 24, 32 << 20
	// longPollTimeout ends a request for a frame before a browser or the server would give up on it.
	longPollTimeout = 20 * time.Second
)

var imageTypes = map[string]string{".png": "image/png", ".gif": "image/gif", ".svg": "image/svg+xml"}

// terminalCodes colour text and move the cursor.
var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// pageContent is what a page is shown. Only the latest is kept, so writing to it never waits for a page.
type pageContent struct {
	mu      sync.Mutex
	version int
	changed chan struct{} // closed at the next change; nil if nobody waits
	frame   *web.Frame
	log     []byte
	figures []figure
}

type figure struct {
	web.Figure
	kind    string
	content []byte
}

func (c *pageContent) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.version++
	edit()
	if c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

// WantsFrame reports whether a page has asked for a frame since the last Show.
func (s *Server) WantsFrame() bool { return s.wanted.Load() }

// Show replaces the frame.
func (s *Server) Show(frame *web.Frame) {
	s.wanted.Store(false)
	if frame.Controls != nil {
		frame.Controls.Rerun = s.options.Rerun
	}
	s.change(func() { s.frame = frame })
}

// Write adds to the output that the page shows, if it is open.
func (s *Server) Write(text []byte) (int, error) {
	if s.IsOpen() {
		s.change(func() {
			s.log = append(s.log, text...)
			if len(s.log) > 2*logBytes {
				s.log = slices.Clone(s.log[len(s.log)-logBytes:])
			}
		})
	}
	return len(text), nil
}

// ShowFile adds a saved picture, in place of any with its name, if a browser can show it.
// One with no name is a PNG that was only shown, and may have just been saved too.
func (s *Server) ShowFile(name string, content []byte) {
	kind := imageTypes[strings.ToLower(filepath.Ext(cmp.Or(name, ".png")))]
	if kind == "" || len(content) > maxFigureBytes {
		return
	}
	s.change(func() {
		if name == "" && slices.ContainsFunc(s.figures, func(f figure) bool { return bytes.Equal(f.content, content) }) {
			return
		}
		s.figures = slices.DeleteFunc(s.figures, func(f figure) bool { return f.Name == name })
		s.figures = append(s.figures[max(len(s.figures)+1-maxFigures, 0):], figure{web.Figure{ID: s.version, Name: name}, kind, content})
	})
}

// after gives a channel that is closed once the content differs from a version.
func (c *pageContent) after(version string) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version != strconv.Itoa(c.version) {
		now := make(chan struct{})
		close(now)
		return now
	}
	if c.changed == nil {
		c.changed = make(chan struct{})
	}
	return c.changed
}

func (c *pageContent) latest() (frame web.Frame, version int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	frame = *c.frame
	if len(c.log) > 0 {
		lines := strings.Split(strings.TrimSuffix(terminalCodes.ReplaceAllString(string(c.log), ""), "\n"), "\n")
		frame.Log = lines[max(len(lines)-logLines, 0):]
	}
	for _, f := range c.figures {
		frame.Figures = append(frame.Figures, f.Figure)
	}
	return frame, c.version
}

// serveFrame answers with the first frame that is newer than the page's. Encoding it here costs the model nothing.
func (s *Server) serveFrame(w http.ResponseWriter, r *http.Request) {
	s.wanted.Store(true)
	s.visit.Do(func() { close(s.visited) })
	select {
	case <-s.after(r.URL.Query().Get("after")):
	case <-time.After(longPollTimeout):
	case <-r.Context().Done():
		return
	}
	frame, version := s.latest()
	frame.Title = cmp.Or(frame.Title, s.options.Title)
	encoded, err := frame.Encode()
	if err != nil {
		frame = web.Frame{Title: frame.Title, Controls: frame.Controls, Log: append(frame.Log, err.Error())}
		encoded, _ = frame.Encode()
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(encoded)))
	w.Header().Set("Frame-Version", strconv.Itoa(version))
	_, _ = w.Write(encoded) // The tab may have closed.
}

func (s *Server) serveFigure(w http.ResponseWriter, r *http.Request) {
	var found figure
	s.mu.Lock()
	if i := slices.IndexFunc(s.figures, func(f figure) bool { return strconv.Itoa(f.ID) == r.PathValue("id") }); i >= 0 {
		found = s.figures[i]
	}
	s.mu.Unlock()
	if found.content == nil {
		w.WriteHeader(http.StatusNoContent) // It has just been replaced.
		return
	}
	w.Header().Set("Content-Type", found.kind)
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; font-src data:")
	w.Header().Set("Cache-Control", "private, max-age=3600")
	_, _ = w.Write(found.content)
}
