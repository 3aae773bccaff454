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
	watcher *watcher // of the command in progress, or nil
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
	outer, outerCancelled := c.watcher, c.Input.cancelled
	c.watcher = c.startWatching(cancel)
	c.Input.cancelled = ctx.Done()
	defer func() {
		c.watcher.stop()
		c.watcher, c.Input.cancelled = outer, outerCancelled
		if ctx.Err() != nil && c.Input.keyboard {
			c.Input.pending = nil
		}
	}()
	return command(ctx)
}

// Suspend keeps Ctrl-C from the command in progress while that runs a prompt, whose entries are commands of their own.
// The prompt is given a way to interrupt the suspended command.
func (c *Console) Suspend(prompt func(interrupt func()) error) error {
	suspended, cancelled := c.watcher, c.Input.cancelled
	if suspended == nil {
		return prompt(func() {})
	}
	suspended.stop()
	c.watcher, c.Input.cancelled = nil, nil
	defer func() { c.watcher, c.Input.cancelled = c.startWatching(suspended.cancel), cancelled }()
	return prompt(suspended.cancel)
}

// A watcher is the goroutine that cancels a command on Ctrl-C.
type watcher struct{ cancel, stop func() }

func (c *Console) startWatching(cancel func()) *watcher {
	finished, watched := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		c.watch(cancel, finished)
	}()
	return &watcher{cancel: cancel, stop: func() {
		close(finished)
		<-watched
	}}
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
