package lua

import (
	"context"
	"time"
)

// command is the context of every thread. It follows the running command, so a
// coroutine outlives the one that made it.
type command struct {
	context.Context
	done    <-chan struct{}
	delayed context.Context // ends interruptGrace later; made when first needed
}

// interruptGrace is long enough for most frames to end, and short enough that an interrupt still feels immediate.
const interruptGrace = 200 * time.Millisecond

// WithInterruptGrace runs work that polls immediate, the command's context, so as to stop at a safe point of its own.
// Meanwhile an interrupt reaches [Host.Context], and any Lua code that the work calls, only after a short grace period.
func (h *Host) WithInterruptGrace(work func(immediate context.Context) error) error {
	immediate := h.command.Context
	if h.command.delayed == nil {
		delayed, cancel := context.WithCancelCause(context.WithoutCancel(immediate))
		context.AfterFunc(immediate, func() { time.AfterFunc(interruptGrace, func() { cancel(context.Cause(immediate)) }) })
		h.command.delayed = delayed
	}
	outer := h.command
	defer func() { h.command = outer }()
	h.command.Context = outer.delayed
	h.command.done = outer.delayed.Done()
	return work(immediate)
}

func (c *command) set(ctx context.Context) { *c = command{Context: ctx, done: ctx.Done()} }

// Current is the running command's own context. Unlike c it never changes, so other goroutines may read it.
func (c *command) Current() context.Context { return c.Context }

// Done gives the channel that the interpreter looks at before every instruction.
func (c *command) Done() <-chan struct{} { return c.done }
