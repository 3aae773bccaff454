package page

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/plots/web"
)

const maxQueuedCommands = 256

// ErrBusy refuses a command because the script has not taken those before it.
var ErrBusy = errors.New("the script is busy")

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
