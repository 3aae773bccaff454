package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/simsh/simsh/lua"
)

const (
	atBreakpointWords = "Type any Lua. continue goes on, ignore goes on and stops here no more, quit ends the run; also locals and where."
	afterErrorWords   = "The prompt has these variables until you type continue; also locals and where."
)

// breakpoints is a session's state for sim.breakpoint.
type breakpoints struct {
	stopped   bool // the script is stopped at a breakpoint
	resumed   bool // the user has asked it to go on
	explained bool // the prompt's commands have been listed once

	// These last until the next entry at the ordinary prompt.
	ignored    []string // by place
	allIgnored bool
}

func (b *breakpoints) rearm() {
	b.ignored = nil
	b.allIgnored = false
}

func placeOf(scope *lua.Scope) string { return fmt.Sprintf("%s:%d", scope.File, scope.Line) }

// Awaiting reports whether a line is being read, so that a breakpoint cannot open a prompt of its own.
func (s *Session) Awaiting() bool { return s.awaiting }

// Breakpoint runs a prompt inside the running script, until the user goes on. The error is for the script to end with.
func (s *Session) Breakpoint(scope *lua.Scope, lines Lines) error {
	b := &s.breakpoints
	if b.allIgnored || slices.Contains(b.ignored, placeOf(scope)) {
		return nil
	}
	b.stopped = true
	b.resumed = false
	defer func() { b.stopped = false }()
	words := atBreakpointWords
	if b.explained {
		words = ""
	}
	b.explained = true
	s.introduce(scope, "stopped", words)

	run := s.host().Context()
	return s.console.Suspend(func(interrupt func()) error {
		err := s.loop(context.Background(), lines, func(text string, _ int) error { return s.evaluateInside(run, text) })
		if b.resumed || err != nil && !errors.Is(err, lua.ErrIncomplete) {
			return err
		}
		b.allIgnored = true // so that the closing phases run through
		interrupt()
		return lua.ErrInterrupted
	})
}

// evaluateInside evaluates an entry during a run. Ctrl-C ends only the entry, but the end of the run, as by a limit, ends both.
func (s *Session) evaluateInside(run context.Context, text string) error {
	err := s.console.Interruptible(func(ctx context.Context) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(run, cancel)()
		return s.evaluate(ctx, text, 1)
	})
	if run.Err() != nil && !errors.Is(err, errLeave) {
		return run.Err()
	}
	if isFailure(err) {
		Report(s.console.Screen, err)
		return nil
	}
	return err
}

// label comes before the prompt, and says whose variables it has.
func (s *Session) label() string {
	switch {
	case s.breakpoints.stopped:
		return "(breakpoint) "
	case s.host().Entered() != nil:
		return "(error) "
	}
	return ""
}

// scopeWords are the prompt's own words while it has a function's variables.
func (s *Session) scopeWords() []string {
	switch {
	case s.breakpoints.stopped:
		return []string{"continue", "ignore", "locals", "where"}
	case s.host().Entered() != nil:
		return []string{"continue", "locals", "where"}
	}
	return nil
}

func (s *Session) withScopeWords(prefix string, candidates []string) []string {
	for _, word := range s.scopeWords() {
		if strings.HasPrefix(word, prefix) {
			candidates = append(candidates, word)
		}
	}
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

func (s *Session) scopeCommand(word string) error {
	scope, b := s.host().Entered(), &s.breakpoints
	switch {
	case word == "locals":
		fmt.Fprint(s.console.Out, s.listing(scope.Names))
	case word == "where":
		fmt.Fprintln(s.console.Out, scope.Traceback())
	case !b.stopped:
		s.host().Enter(nil)
	default:
		if word == "ignore" {
			b.ignored = append(b.ignored, placeOf(scope))
		}
		b.resumed = true
		return errLeave
	}
	return nil
}

// introduce says what has happened to a function, and shows its newest variables.
func (s *Session) introduce(scope *lua.Scope, event, words string) {
	const maxShown = 12
	s.console.FreshLine()
	screen := s.console.Visible()
	fmt.Fprintf(screen, "%s at %s, in %s\n", event, placeOf(scope), scope.Function)
	hidden := max(len(scope.Names)-maxShown, 0)
	if hidden > 0 {
		fmt.Fprintf(screen, "  (%d more, which locals lists)\n", hidden)
	}
	fmt.Fprint(screen, s.listing(scope.Names[hidden:]))
	if words != "" {
		fmt.Fprintln(screen, words)
	}
}

func (s *Session) listing(names []string) string {
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintf(&text, "  %s = %s\n", name, s.backend.Workbench().Line(s.host().Lookup(name)))
	}
	return text.String()
}
