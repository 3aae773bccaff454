package repl

import (
	"io"
	"strings"
	"sync/atomic"

	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
)

// Above keeps what a model prints while it plays from breaking into the line that is being typed.
type Above struct {
	editing atomic.Bool
	partial string
}

// Writer is the stream, except that while a line is being edited, whole lines go in above it.
func (a *Above) Writer(stream *terminal.Stream) io.Writer { return aboveWriter{a, stream} }

// Lines wraps a line editor, so that a knows when a line is being edited.
func (a *Above) Lines(editor Lines) Lines { return aboveLines{a, editor} }

type aboveLines struct {
	*Above
	editor Lines
}

func (l aboveLines) ReadLine(prompt string) (string, error) {
	l.editing.Store(true)
	defer l.editing.Store(false)
	return l.editor.ReadLine(prompt)
}

type aboveWriter struct {
	*Above
	stream *terminal.Stream
}

func (w aboveWriter) Write(text []byte) (int, error) {
	if !w.stream.Escapes() || !w.editing.Load() && w.partial == "" {
		return w.stream.Write(text)
	}
	whole := w.partial + string(text)
	w.partial = ""
	if !w.editing.Load() {
		_, err := io.WriteString(w.stream, whole)
		return len(text), err
	}
	const (
		// Scroll if on the last row, save the cursor, and insert a row; then restore the cursor, a row lower.
		makeRoom, comeBack = "\x1bD\x1b[A\x1b7\x1b[L\r", "\x1b8\x1b[B"
	)
	columns, _ := w.stream.Size()
	lines := strings.Split(whole, "\n")
	var rows strings.Builder
	for _, line := range lines[:len(lines)-1] {
		for _, row := range terminal.Wrap(line+" ", columns) {
			rows.WriteString(makeRoom + row + comeBack)
		}
	}
	w.partial = lines[len(lines)-1]
	_, err := io.WriteString(w.stream.Direct(), rows.String())
	return len(text), err
}
