package main

import "context"

// input is a script's standard input: the lines that are entered at the prompt while it waits for one.
type input struct {
	lines   chan string
	command func() context.Context
	pending []byte
}

func (in *input) Read(into []byte) (int, error) {
	if len(in.pending) == 0 {
		ctx := in.command()
		select {
		case line := <-in.lines:
			in.pending = []byte(line + "\n")
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	n := copy(into, in.pending)
	in.pending = in.pending[n:]
	return n, nil
}

// offer reports whether a script was waiting for the line.
func (in *input) offer(line string) bool {
	select {
	case in.lines <- line:
		return true
	default:
		return false
	}
}
