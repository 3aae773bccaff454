package terminal

import (
	"bytes"
	"context"
	"io"
)

// Input is standard input, shared by the prompt and the script, so that
// neither swallows text typed ahead for the other. One goroutine uses it at a
// time.
type Input struct {
	source    io.Reader
	keyboard  bool
	cancelled <-chan struct{} // ends a wait
	pending   []byte
	pasted    int // how many of the first pending bytes were pasted
	lines     int
	arriving  chan chunk // a read that an interrupt left waiting, or nil
}

type chunk struct {
	data []byte
	err  error
}

// NewInput returns an Input that reads source only when asked for text.
func NewInput(source io.Reader) *Input {
	return &Input{source: source, keyboard: IsTerminal(source)}
}

// IsKeyboard reports whether the input comes from a terminal.
func (in *Input) IsKeyboard() bool { return in.keyboard }

// Read gives at most one line, so a caller's own buffer never runs ahead.
func (in *Input) Read(p []byte) (int, error) {
	if len(in.pending) == 0 {
		if err := in.Fill(); err != nil {
			return 0, err
		}
	}
	line := in.pending[:min(len(p), len(in.pending))]
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line = line[:end+1]
		in.lines++
	}
	in.Discard(len(line))
	return copy(p, line), nil
}

// Lines counts the line ends that Read has given.
func (in *Input) Lines() int { return in.lines }

// Pending returns the bytes that have arrived and are not yet used.
func (in *Input) Pending() []byte { return in.pending }

// Discard drops the first n pending bytes.
func (in *Input) Discard(n int) {
	in.pending = in.pending[n:]
	in.pasted = max(in.pasted-n, 0)
}

// SetPasted replaces the pending bytes with pasted text and what was typed after it.
func (in *Input) SetPasted(text, typed []byte) {
	in.pending = append(text, typed...)
	in.pasted = len(text)
}

// InPaste reports whether the next pending byte was pasted.
func (in *Input) InPaste() bool { return in.pasted > 0 }

// Fill waits for more bytes and adds them to the pending ones.
func (in *Input) Fill() error {
	if in.arriving == nil {
		in.arriving = make(chan chunk, 1)
		go func(arriving chan<- chunk) { arriving <- in.readChunk() }(in.arriving)
	}
	select {
	case <-in.cancelled:
		return context.Canceled
	case next := <-in.arriving:
		in.arriving = nil
		in.pending = append(in.pending, next.data...)
		return next.err
	}
}

func (in *Input) readChunk() chunk {
	data := make([]byte, 32<<10)
	n, err := io.ReadAtLeast(in.source, data, 1)
	if !in.keyboard {
		return chunk{data[:n], err}
	}
	// Enter sends CR while the prompt is up, and pasted text may hold CRLF.
	data = bytes.ReplaceAll(data[:n], []byte("\r\n"), []byte("\n"))
	return chunk{bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), err}
}
