package terminal

import (
	"context"
	"fmt"
	"os"
	"time"
)

// A command that can be stopped has stopped within this time, so a hasty
// double Ctrl-C does not end the session.
const interruptGrace = 500 * time.Millisecond

// Console is all that a running script shares with its user.
type Console struct {
	*Screen
	Input *Input
	// Signals delivers each Ctrl-C. It may be nil.
	Signals <-chan os.Signal
	// Quit ends the process. It is called on a second Ctrl-C for a command
	// that ignored the first.
	Quit func()

	started bool
}

// Interruptible calls command with a context that Ctrl-C cancels. Ctrl-C also
// ends a wait for input, and drops the rest of a paste.
func (c *Console) Interruptible(command func(context.Context) error) error {
	// A signal that came between commands was not meant for this one.
	for c.started && len(c.Signals) > 0 {
		<-c.Signals
	}
	c.started = true
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	finished, watched := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		c.watch(cancel, finished)
	}()
	c.Input.cancelled = ctx.Done()
	defer func() {
		close(finished)
		<-watched
		c.Input.cancelled = nil
		if ctx.Err() != nil && c.Input.keyboard {
			c.Input.pending = nil
		}
	}()
	return command(ctx)
}

func (c *Console) watch(cancel func(), finished <-chan struct{}) {
	if !receivedBefore(c.Signals, finished) {
		return
	}
	c.noteInterrupt()
	cancel()
	if !receivedBefore(time.After(interruptGrace), finished) {
		return
	}
	c.FreshLine()
	fmt.Fprintln(c.Err, "still busy: press Ctrl-C again to leave simsh")
	if receivedBefore(c.Signals, finished) {
		c.noteInterrupt()
		c.Quit()
	}
}

func receivedBefore[T any](event <-chan T, finished <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-finished:
		return false
	}
}
