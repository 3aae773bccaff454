package page

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/plots/web"
)

const maxQueuedCommands = 256

// ErrBusy refuses a command because the script has not taken those before it.
var ErrBusy = errors.New("the script is busy")

// rerun is a request to run the script again. It cancels a context, so that it also ends a script that is too busy to take commands.
type rerun struct {
	pending bool
	cancel  context.CancelFunc
	// These are the viewer's choices, which the next run keeps.
	moved map[string]bindings.MovedInput
	speed float64
}

// Commands delivers what pages ask of the models.
func (s *State) Commands() <-chan web.Command { return s.commands }

// Post takes a command from a page.
func (s *State) Post(command web.Command) error {
	reruns, err := s.note(command)
	switch {
	case err != nil:
		return err
	case reruns:
		s.Rerun()
		return nil
	case command.Verb == web.Reset:
		s.change(func() { s.status.Failure = nil })
	case command.Verb == web.Point && len(s.commands) > maxQueuedCommands/2:
		return nil // While a script is busy nobody takes commands, and the pointer's moves must not crowd out the buttons.
	}
	select {
	case s.commands <- command:
		return nil
	default:
		return ErrBusy
	}
}

// note keeps the viewer's choices, and reports whether a command runs the script again, as Reset does while that is running.
func (s *State) note(command web.Command) (reruns bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch command.Verb {
	case web.Speed:
		s.rerun.speed = command.Value
	case web.Reset:
		return s.status.Running && s.status.Rerun, nil
	case web.Rerun:
		reruns = true
	case web.Set:
		inputs := s.status.Controls.Inputs
		i := slices.IndexFunc(inputs, func(in web.Input) bool { return in.Name == command.Name && in.Allows(command.Value) })
		if i < 0 {
			return false, fmt.Errorf("no parameter %q has %g in its range", command.Name, command.Value)
		}
		s.rerun.moved[command.Name] = bindings.MovedInput{Default: inputs[i].Setting(inputs[i].Default), Value: inputs[i].Setting(command.Value)}
		reruns = !inputs[i].Live
	}
	if reruns && !s.status.Rerun {
		return false, errors.New("there is no script to run again")
	}
	return reruns, nil
}

// Rerun asks for the script to be run again.
func (s *State) Rerun() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rerun.pending = true
	if s.rerun.cancel != nil {
		s.rerun.cancel()
	}
}

// UntilRerun calls work with a context that ends when a rerun is asked for, and reports whether one has been.
func (s *State) UntilRerun(ctx context.Context, work func(context.Context)) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if pending := s.setCancel(cancel); !pending {
		work(ctx)
	}
	return s.setCancel(nil)
}

func (s *State) setCancel(cancel context.CancelFunc) (pending bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rerun.cancel = cancel
	return s.rerun.pending
}

// SetRunning says whether the script is running.
func (s *State) SetRunning(running bool) { s.change(func() { s.status.Running = running }) }

// BeginRerun clears the page and the request for a new run, which keeps the viewer's speed. It gives the inputs that have been moved.
func (s *State) BeginRerun() (moved map[string]bindings.MovedInput) {
	s.change(func() {
		s.log = log{version: s.version}
		s.figures = nil
		s.status.Run++
		s.status.Busy = true
		s.status.Failure = nil
		s.status.Controls.Checks = web.Checks{}
		s.status.Controls.Recordings = nil
		for len(s.commands) > 0 {
			<-s.commands
		}
		if s.rerun.speed != 0 {
			select {
			case s.commands <- web.Command{Verb: web.Speed, Value: s.rerun.speed}:
			default:
			}
		}
		s.rerun.pending = false
		moved = maps.Clone(s.rerun.moved)
	})
	return moved
}
