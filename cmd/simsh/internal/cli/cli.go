// Package cli is the command line: its commands, flags and exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/simsh/simsh/cmd/simsh/internal/limit"
	"github.com/simsh/simsh/cmd/simsh/internal/repl"
	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/charset"
)

const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
	statusTerminated  = 143
)

// Process is what the operating system gives the program.
type Process struct {
	Args           []string // without the program's name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Interrupts     chan os.Signal // may be nil
	// OnTerminate, if not nil, has the first SIGTERM call handle instead of ending the process.
	OnTerminate func(handle func())
	// Exit is called only to abandon a script that Ctrl-C cannot stop.
	Exit func(status int)
}

type program struct {
	process Process
	console *terminal.Console
	flags   runFlags
	// An error before this is set is a usage error.
	argumentsParsed bool
	termination     *termination // nil unless the command runs Lua

	supervise func(context.Context, func(context.Context) error) error // nil without limits
	watch     *limit.Watch                                             // over the command in progress, or nil
	exceeded  error                                                    // the limit that stopped the script
}

func newProgram(process Process) *program {
	stdin := process.Stdin
	if !terminal.IsTerminal(stdin) { // A terminal must stay a file, so that the prompt can tell it is one.
		stdin = charset.NewReader(stdin)
	}
	return &program{process: process, console: &terminal.Console{
		Screen:  terminal.NewScreen(process.Stdout, process.Stderr, process.Getenv),
		Input:   terminal.NewInput(stdin),
		Signals: process.Interrupts,
		Quit:    func() { process.Exit(statusInterrupted) },
	}}
}

// Main carries out the command line and returns the exit status.
func Main(process Process) (status int) {
	p := newProgram(process)
	defer func() {
		if fault := recover(); fault != nil {
			repl.Report(p.console.Screen, fmt.Errorf("internal error, which is simsh's fault and not yours: %v", fault))
			status = statusFailed
		}
	}()

	root := p.rootCommand()
	root.SetArgs(append([]string{}, process.Args...)) // given nil, cobra reads os.Args
	root.SetOut(p.console.Out)
	root.SetErr(p.console.Err)
	err := root.Execute()
	if lost := p.console.Out.Failure(); err == nil && lost != nil {
		err = fmt.Errorf("output was lost: %w", lost)
		p.argumentsParsed = true
	}
	p.report(err)
	p.console.FreshLine()
	return p.status(err)
}

// report shows err, or each of the errors joined in it.
func (p *program) report(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			p.report(each)
		}
	} else if err != nil && !isExit(err) {
		repl.Report(p.console.Screen, err)
	}
}

func isExit(err error) bool {
	_, exits := errors.AsType[*lua.Exit](err)
	return exits
}

func (p *program) status(err error) int {
	var exit *lua.Exit
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.Code
	case errors.Is(err, lua.ErrInterrupted):
		return statusInterrupted
	case !p.argumentsParsed:
		return statusUsage
	}
	return statusFailed
}
