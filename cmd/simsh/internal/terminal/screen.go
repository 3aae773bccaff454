// Package terminal shares the standard streams among the script, the prompt
// and the progress bar, and turns Ctrl-C into a cancelled context.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/term"
)

const (
	eraseLine = "\r\x1b[K"

	// The size assumed of a terminal that reports none.
	defaultColumns, defaultRows = 80, 24
)

// Screen is standard output and standard error, which usually share one
// terminal. It is safe for concurrent use.
type Screen struct {
	Out, Err *Stream

	mutex      sync.Mutex
	midLine    bool // the cursor follows text that has no newline yet
	handedOver bool // a child process may have left the cursor anywhere
	progress   progress
	throttled  atomic.Bool // Progress was called less than throttleInterval ago
}

// Stream is one of a Screen's two writers.
type Stream struct {
	screen   *Screen
	target   io.Writer
	terminal bool
	escapes  bool
	color    bool
	failure  error
}

// NewScreen returns the screen for two streams. getenv supplies TERM and NO_COLOR.
func NewScreen(stdout, stderr io.Writer, getenv func(string) string) *Screen {
	screen := &Screen{}
	stream := func(target io.Writer) *Stream {
		s := &Stream{screen: screen, target: target, terminal: IsTerminal(target)}
		s.escapes = s.terminal && getenv("TERM") != "dumb" && enableEscapes(target.(*os.File))
		s.color = s.escapes && getenv("NO_COLOR") == ""
		return s
	}
	screen.Out, screen.Err = stream(stdout), stream(stderr)
	return screen
}

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Visible returns the stream that a person is watching, or nil if both are redirected.
func (s *Screen) Visible() *Stream {
	for _, stream := range []*Stream{s.Out, s.Err} {
		if stream.terminal {
			return stream
		}
	}
	return nil
}

// FreshLine ends any progress bar and leaves the cursor at the start of an
// empty line, so that a prompt does not erase output that has no newline.
func (s *Screen) FreshLine() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.endProgress()
	if s.midLine {
		fmt.Fprint(s.Visible().target, "\n")
		s.midLine = false
	} else if visible := s.Visible(); s.handedOver && visible != nil && visible.escapes {
		// A line's worth of spaces wraps only if it does not start at the margin.
		columns, _ := visible.Size()
		fmt.Fprintf(visible.target, "%*s%s", columns, "", eraseLine)
	}
	s.handedOver = false
}

// HandOver takes the progress bar off the screen, and returns the underlying writers for a child process.
func (s *Screen) HandOver() (stdout, stderr io.Writer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.eraseBar()
	s.handedOver = true
	return s.Out.target, s.Err.target
}

// noteInterrupt accounts for the "^C" that the terminal has just echoed.
func (s *Screen) noteInterrupt() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.endProgress()
	if visible := s.Visible(); visible != nil && visible.escapes && !s.midLine {
		fmt.Fprint(visible.target, eraseLine)
	}
}

// Write takes the progress bar off the screen before it writes.
func (s *Stream) Write(p []byte) (int, error) {
	s.screen.mutex.Lock()
	defer s.screen.mutex.Unlock()
	s.screen.eraseBar()
	if s.terminal && len(p) > 0 {
		s.screen.midLine = p[len(p)-1] != '\n'
	}
	n, err := s.target.Write(p)
	if s.failure == nil {
		s.failure = err
	}
	return n, err
}

// Failure returns the first error that Write met.
func (s *Stream) Failure() error {
	s.screen.mutex.Lock()
	defer s.screen.mutex.Unlock()
	return s.failure
}

// Direct returns the underlying writer, for a line editor, which moves the cursor itself.
func (s *Stream) Direct() io.Writer { return s.target }

// Escapes reports whether the stream is a terminal that obeys control sequences.
func (s *Stream) Escapes() bool { return s.escapes }

// Color reports whether colour may be written to the stream.
func (s *Stream) Color() bool { return s.color }

// Size returns the terminal's present size, or 80 by 24 if it has none.
func (s *Stream) Size() (columns, rows int) {
	if file, ok := s.target.(*os.File); ok {
		columns, rows, _ = term.GetSize(int(file.Fd()))
	}
	if columns <= 0 {
		columns = defaultColumns
	}
	if rows <= 0 {
		rows = defaultRows
	}
	return columns, rows
}
