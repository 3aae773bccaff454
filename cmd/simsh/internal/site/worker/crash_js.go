package main

import (
	"context"
	"fmt"

	"github.com/simsh/simsh/cmd/simsh/internal/limit"
	"github.com/simsh/simsh/lua"
)

var memoryLimit = limit.Memory(host.Get("memoryLimit").Int())

// limitMemory ends the worker with the script, since WebAssembly never gives memory back.
func limitMemory(ctx context.Context, command func(context.Context) error) error {
	abandon := func(err error) { host.Call("outOfMemory", placeOf(err).File, placeOf(err).Line) }
	watch := limit.Limits{Memory: memoryLimit}.Watch(abandon)
	err := watch.Run(ctx, command)
	watch.Stop()
	if watch.Exceeded() != nil {
		abandon(err)
	}
	return err
}

// A crash is how the previous worker ended, with its last output. See engine.js.
type crash struct {
	place
	Cause, Text, Log string
}

func (s *session) report(c crash) {
	fmt.Fprint(s.state, c.Log)
	switch c.Cause {
	case "stuck":
		fmt.Fprintln(s.state, "stopped, in work that cannot be interrupted, so the script's variables are gone")
	case "memory":
		s.state.Fail(&lua.Error{
			File: c.File, Line: c.Line,
			Message: fmt.Sprintf("out of memory: the script needs more than the %s that it may have in a browser", &memoryLimit),
			Hint:    "look for a table or a recording that grows without end; the simsh program has no such limit",
		})
	default:
		s.state.Fail(&lua.Error{
			Message: "simsh has crashed in this browser, and has started again: " + c.Text,
			Hint:    "a browser allows fewer calls inside each other than the simsh program does; anything else is simsh's fault and not yours",
		})
	}
}
