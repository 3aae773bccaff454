package page

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/plots/web"
)

const (
	logBytes                   = 64 << 10
	maxFigures, maxFigureBytes = 24, 32 << 20
)

// log is the latest output.
type log struct {
	text    []byte
	cut     bool
	version int
}

func (l *log) add(text []byte) {
	l.text = append(l.text, text...)
	if len(l.text) > 2*logBytes {
		l.text = slices.Clone(l.text[len(l.text)-logBytes:])
		l.cut = true
	}
}

func (l *log) String() string {
	text := web.PlainOutput(string(l.text))
	if l.cut { // Half of a line could be read as another number.
		_, whole, _ := strings.Cut(text, "\n")
		return "… (earlier output is left out)\n" + whole
	}
	return text
}

// Write adds to the output that the page shows.
func (s *State) Write(text []byte) (int, error) {
	s.change(func() {
		s.log.add(text)
		s.log.version = s.version
	})
	return len(text), nil
}

// Fail shows an error, until the script is run again or a model is played or reset.
func (s *State) Fail(err error) {
	failure := &web.Failure{Report: Report(err)}
	if scriptError, ok := errors.AsType[*lua.Error](err); ok {
		failure.File, failure.Line = scriptError.File, scriptError.Line
	}
	s.change(func() {
		s.status.Failure = failure
		s.status.Controls.Playing = false
	})
}

// Report is an error's text, without colour.
func Report(err error) string {
	if scriptError, ok := errors.AsType[*lua.Error](err); ok {
		return strings.TrimRight(scriptError.Report(false), "\n")
	}
	return "simsh: " + err.Error()
}

var imageTypes = map[string]string{".png": "image/png", ".gif": "image/gif", ".svg": "image/svg+xml"}

type figure struct {
	web.Figure
	mediaType string
	content   []byte
}

// ShowFile adds a saved picture, in place of any with its name, if a browser can show it.
// One with no name is a PNG that was only shown. A picture that is both shown and saved appears once.
func (s *State) ShowFile(name string, content []byte) {
	mediaType := imageTypes[strings.ToLower(filepath.Ext(cmp.Or(name, ".png")))]
	if mediaType == "" || len(content) > maxFigureBytes {
		return
	}
	s.change(func() {
		same := func(f figure) bool { return bytes.Equal(f.content, content) }
		if name == "" && slices.ContainsFunc(s.figures, same) {
			return
		}
		s.figures = slices.DeleteFunc(s.figures, func(f figure) bool { return f.Name == "" && same(f) || f.Name != "" && f.Name == name })
		s.figures = append(s.figures[max(len(s.figures)+1-maxFigures, 0):], figure{web.Figure{ID: s.version, Name: name}, mediaType, content})
	})
}

// File finds figures/ID, or recordings/INDEX in the latest controls. write is nil if there is none.
func (s *State) File(path string) (mediaType string, write func(io.Writer) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.figures {
		if path == "figures/"+strconv.Itoa(f.ID) {
			return f.mediaType, func(w io.Writer) error {
				_, err := w.Write(f.content)
				return err
			}
		}
	}
	for i, recording := range s.status.Controls.Recordings {
		if path == fmt.Sprint("recordings/", i) {
			return "text/csv; charset=utf-8", recording.WriteCSV
		}
	}
	return "", nil
}
