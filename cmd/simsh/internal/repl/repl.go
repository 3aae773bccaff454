// Package repl is the prompt: it gathers lines into statements, evaluates
// them and prints their values.
package repl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/editor"
	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
	"github.com/simsh/simsh/lua"
)

const firstPrompt, morePrompt = "simsh> ", "  ...> "

// Lines is where statements come from. ReadLine is called on a goroutine of
// its own, and returns io.EOF at the end.
type Lines interface {
	ReadLine(prompt string) (string, error)
}

// Backend runs what is typed at the prompt.
type Backend interface {
	// Workbench is the present one; the live page can have it replaced.
	Workbench() *bindings.Workbench
	// Idle runs background work, such as a playing model, until ctx ends or a request comes, which it returns. An error ends the session.
	Idle(ctx context.Context, requests <-chan func()) (func(), error)
}

// Session is the read-evaluate-print loop over one backend.
type Session struct {
	backend Backend
	console *terminal.Console
	// Work for the goroutine that owns Lua, which does it while a line is awaited.
	requests        chan func()
	failedStatement string // a statement that did not compile, while the rest of it may be coming
	interactive     bool
	awaiting        bool // a line is being read
	breakpoints     breakpoints
}

// New returns a session. The goroutine that calls its Interact or Batch owns the workbench.
func New(backend Backend, console *terminal.Console) *Session {
	return &Session{backend: backend, console: console, requests: make(chan func())}
}

// Interact runs an interactive prompt until the user leaves. Errors and Ctrl-C end only the
// statement; os.exit ends the session with a *lua.Exit.
func (s *Session) Interact(lines Lines) error {
	s.interactive = true
	if scope := s.host().Entered(); scope != nil {
		s.introduce(scope, "failed", afterErrorWords)
	}
	err := s.loop(context.Background(), lines, func(text string, _ int) error {
		s.breakpoints.rearm()
		err := s.console.Interruptible(func(ctx context.Context) error { return s.evaluate(ctx, text, 1) })
		if isFailure(err) {
			Report(s.console.Screen, err)
			return nil
		}
		return err
	})
	if errors.Is(err, lua.ErrIncomplete) {
		return nil
	}
	return err
}

// Batch evaluates piped input to its end, going on after errors, and then
// returns ErrReported if there were any. Ctrl-C ends it.
func (s *Session) Batch() error {
	var outcome error
	err := s.console.Interruptible(func(ctx context.Context) error {
		err := s.loop(ctx, PlainLines(s.console.Input, io.Discard), func(text string, line int) error {
			err := s.evaluate(ctx, text, line)
			if isFailure(err) && ctx.Err() == nil {
				Report(s.console.Screen, err)
				outcome = ErrReported
				return nil
			}
			return err
		})
		if ctx.Err() != nil {
			return lua.ErrInterrupted
		}
		return err
	})
	if err != nil {
		return err
	}
	return outcome
}

// belongsTo reports whether a line is laid out as part of a statement: blank, indented further, or closing a block.
// The body of a loop or a function must not run by itself because its head had a mistake.
func belongsTo(statement, line string) bool {
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	return indent(line) > indent(statement) || blankOrCloser.MatchString(line)
}

var blankOrCloser = regexp.MustCompile(`^\s*($|--[^[]|[)}\]]|(end|else|elseif|until)\b)`)

// isFailure reports whether err is for the user to read, and not a signal to the loop.
func isFailure(err error) bool {
	var exit *lua.Exit
	return err != nil && !errors.Is(err, lua.ErrIncomplete) && !errors.Is(err, errLeave) && !errors.As(err, &exit)
}

// loop offers each line to run, joined to those that run found incomplete, with the number of the first in the input.
func (s *Session) loop(ctx context.Context, lines Lines, run func(text string, line int) error) error {
	var statement []string
	var first int
	var unfinished error // what the statement still lacks
	for {
		prompt := s.label() + morePrompt
		if len(statement) == 0 {
			prompt = s.label() + firstPrompt
			first = s.console.Input.Lines() + 1
		}
		if input := s.console.Input; input.IsKeyboard() && len(input.Pending()) == 0 {
			s.failedStatement = "" // What is typed after the error has been seen is meant to run.
		}
		line, err := s.await(ctx, lines, prompt)
		switch {
		case errors.Is(err, editor.ErrAbandoned):
			statement = nil
			continue
		case errors.Is(err, io.EOF) && len(statement) > 0:
			return unfinished
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(statement) == 0 && strings.HasPrefix(line, "#!"):
			continue // the shebang of a script that was piped or pasted
		case s.failedStatement != "" && belongsTo(s.failedStatement, line):
			continue
		}
		s.failedStatement = ""
		statement = append(statement, line)
		switch err := run(strings.Join(statement, "\n"), first); {
		case err == nil:
			statement = nil
		case errors.Is(err, errLeave):
			return nil
		case errors.Is(err, lua.ErrIncomplete):
			unfinished = err
		default:
			return err
		}
	}
}

// await lets the backend do its background work, and serves requests, until the next line has been read.
func (s *Session) await(ctx context.Context, lines Lines, prompt string) (string, error) {
	if s.console.Input.IsKeyboard() {
		s.console.FreshLine()
	}
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	s.awaiting = true
	defer func() { s.awaiting = false }()
	var line string
	var readErr, backendErr error
	read := false
	go func() {
		text, err := lines.ReadLine(prompt)
		if errors.Is(err, editor.ErrAbandoned) || errors.Is(err, io.EOF) && s.console.Input.IsKeyboard() {
			interrupt()
		}
		s.deliver(func() {
			line = text
			readErr = err
			read = true
		}, interrupt)
	}()
	for !read {
		var request func()
		if backendErr == nil && !s.breakpoints.stopped {
			request, backendErr = s.backend.Idle(ctx, s.requests)
		}
		if request == nil {
			request = <-s.requests
		}
		request()
	}
	return line, cmp.Or(backendErr, readErr)
}

// deliver hands over a line that has been read. While the backend is too busy to take it, Ctrl-C interrupts the backend.
func (s *Session) deliver(request, interrupt func()) {
	var signals <-chan os.Signal
	if s.interactive {
		signals = s.console.Signals
	}
	for {
		select {
		case s.requests <- request:
			return
		case <-signals:
			interrupt()
		}
	}
}

// Complete gives the word that ends the text and what it could become. It is
// for the goroutine that is reading a line.
func (s *Session) Complete(textBeforeCursor string) (prefix string, candidates []string) {
	answered := make(chan struct{})
	s.requests <- func() {
		defer close(answered)
		prefix, candidates = s.backend.Workbench().Complete(textBeforeCursor)
		if prefix == textBeforeCursor {
			candidates = s.withScopeWords(prefix, candidates)
		}
	}
	<-answered
	return prefix, candidates
}

func (s *Session) host() *lua.Host { return s.backend.Workbench().Host() }

var errLeave = errors.New("leave the prompt")

func (s *Session) evaluate(ctx context.Context, text string, line int) error {
	switch word := s.command(text); word {
	case "exit", "quit":
		return errLeave
	case "play", "pause":
		return s.backend.Workbench().Play(word == "play")
	case "continue", "ignore", "locals", "where":
		return s.scopeCommand(word)
	}
	values, err := s.host().EvalAt(ctx, text, line)
	if errors.Is(err, lua.ErrSyntax) {
		s.failedStatement = text
	}
	if err != nil {
		return err
	}
	return s.backend.Workbench().Display(ctx, values)
}

// command is the text as one of the prompt's own words, or "" if it is not one or names a variable.
func (s *Session) command(text string) string {
	word := strings.TrimSuffix(strings.TrimSpace(text), "()")
	words := append(s.scopeWords(), "exit", "quit", "play", "pause")
	if !slices.Contains(words, word) || s.host().Lookup(word) != glua.LNil {
		return ""
	}
	return word
}
