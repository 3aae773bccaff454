package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"github.com/simsh/simsh/cmd/simsh/internal/repl"
	"github.com/simsh/simsh/lua"
)

// termination is SIGTERM. It acts as Ctrl-C does, and also ends the prompt and the live page, which outlast a Ctrl-C.
type termination struct {
	received atomic.Bool
	// ctx ends after the Ctrl-C has been sent, so that none is still on its way when the closing phases begin.
	ctx context.Context
}

func (p *program) catchTermination() *termination {
	ctx, cancel := context.WithCancel(context.Background())
	t := &termination{ctx: ctx}
	handle := func() {
		t.received.Store(true)
		select {
		case p.process.Interrupts <- os.Interrupt:
		default: // One is waiting already.
		}
		cancel()
	}
	if p.process.OnTerminate != nil {
		p.process.OnTerminate(handle)
	}
	return t
}

// cancelOnSignal cancels a command on SIGTERM, even one that came just before it started, which the console would discard.
func (t *termination) cancelOnSignal(command func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(t.ctx, cancel)()
		return command(ctx)
	}
}

// terminableLines return io.EOF on SIGTERM.
type terminableLines struct {
	repl.Lines
	*termination
}

func (l terminableLines) ReadLine(prompt string) (string, error) {
	if l.received.Load() {
		return "", io.EOF
	}
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = l.Lines.ReadLine(prompt)
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-l.ctx.Done():
		return "", io.EOF
	}
}

// untilSignalled runs work that Ctrl-C or SIGTERM ends.
func (p *program) untilSignalled(work func(context.Context) error) error {
	termination := p.catchTermination()
	err := p.console.Interruptible(termination.cancelOnSignal(work))
	switch {
	case !errors.Is(err, context.Canceled):
		return err
	case termination.received.Load():
		return &lua.Exit{Code: statusTerminated}
	}
	return lua.ErrInterrupted
}
