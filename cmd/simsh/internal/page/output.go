package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/plots/web"
)

const logBytes = 64 << 10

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
