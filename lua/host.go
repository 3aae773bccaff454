// Package lua runs Lua 5.1 scripts on gopher-lua, with workarounds for that
// library's bugs, errors that name the line and the variable, and commands that can be
// interrupted. A Host belongs to one goroutine at a time.
package lua

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/internal/chunk"
	"github.com/simsh/simsh/lua/internal/library"
	"github.com/simsh/simsh/lua/internal/vm"
)

// Options configure a Host. A nil stream is empty, or discards what it is given.
type Options struct {
	// Stdin is read through a bufio.Reader; pass one to share it with scripts.
	// Unless it is nil, a script's commands inherit it if it is an *os.File, and otherwise the process's own.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// CommandOutput, if not nil, gives a script's commands other streams than these. One that is given files sees
	// the terminal, and can go on writing in the background.
	CommandOutput func() (stdout, stderr io.Writer)
	// Seed acts as a first call of math.randomseed.
	Seed uint64
	// ScriptDir and OutDir are as described at Files. Both default to the current folder.
	ScriptDir, OutDir string
	// KeepLocals lets the top-level locals of a script given to Run live on, for Eval, and gives its errors a Scope.
	KeepLocals bool
	// OnBreakpoint, if not nil, is called at each breakpoint, while Eval sees the scope. Its error is raised there.
	OnBreakpoint func(*Scope) error
	// Sandbox allows no commands and no environment. Scripts read only under ScriptDir and OutDir,
	// and write only under OutDir. Neither folder then has a default.
	Sandbox bool
	// OnInput, if not nil, is told each path at which an input is sought, found or not, unless this run wrote it.
	OnInput func(path string)
	// OnScript, if not nil, is told each path at which a module or another Lua file is sought, found or not.
	OnScript func(path string)
	// OnOutput, if not nil, is told each path that a script is about to open for writing, remove or rename.
	OnOutput func(path string)
	// OnGetenv, if not nil, is told each name that a script looks up in the environment.
	OnGetenv func(name string)
	// OnCommand, if not nil, is told each shell command that a script starts, and whether the script takes its output or status.
	OnCommand func(text string, answerUsed bool)
	// Supervise, if not nil, runs each outermost command. It may narrow the context and change the error.
	Supervise func(ctx context.Context, command func(context.Context) error) error
}

// A Host is one Lua state: its globals, open files and random stream.
type Host struct {
	main       *glua.LState
	stderr     io.Writer
	files      *Files
	system     *library.System
	helpers    chunk.Helpers
	names      map[*glua.LFunction]string // of the standard functions
	locals     map[string]*glua.Upvalue   // the prompt's
	builtins   map[string]glua.LValue     // the globals before the first command
	keepLocals bool
	supervise  func(context.Context, func(context.Context) error) error

	debugger      debugger
	redefinitions redefinitions

	assignedUpvalues map[string]bool // by name, in all the code loaded so far

	interpreter *vm.Interpreter

	command  command
	commands int            // in progress, one inside another
	running  []*glua.LState // the threads that are in a call, outermost first
	idle     []*pcallThread
	threads  int // side threads made
	exit     *Exit

	thrown   *Error // on its way from throw to the panic hook
	caught   *Error // the last that a script caught
	handling *Error // the one that an xpcall handler is running for

	ownStream   rand.PCG
	stream      *rand.PCG
	seed, seeds uint64 // the last seeding, and how many seeds came of it
}

// New makes a Host with the standard library installed.
func New(options Options) *Host {
	options.Stdout, options.Stderr = cmp.Or(options.Stdout, io.Discard), cmp.Or(options.Stderr, io.Discard)
	h := &Host{
		main:   glua.NewState(threadOptions(maxCallDepth)),
		stderr: options.Stderr,
		files:  NewFiles(options),
		names:  map[*glua.LFunction]string{},
		locals: map[string]*glua.Upvalue{},

		assignedUpvalues: map[string]bool{},

		keepLocals: options.KeepLocals,
		supervise:  options.Supervise,
		debugger:   debugger{onBreakpoint: options.OnBreakpoint, inspects: options.KeepLocals},
	}
	h.command.set(context.Background())
	h.interpreter = vm.NewInterpreter(&h.command.done)
	h.stream = &h.ownStream
	h.reseed(options.Seed)
	h.install(options)
	h.main.Panic = h.onError
	return h
}

// Close flushes and closes the files that scripts left open, and reports any failure on Stderr.
func (h *Host) Close() {
	if err := h.system.Close(); err != nil {
		fmt.Fprintln(h.stderr, "simsh:", err)
	}
}

// State is the main thread, for installing globals and making values.
// Code is run through Do, Protect or Call.
func (h *Host) State() *glua.LState { return h.main }

// Interpreter is for the compiler to attach itself to.
func (h *Host) Interpreter() *vm.Interpreter { return h.interpreter }

// Files resolves the paths that scripts give.
func (h *Host) Files() *Files { return h.files }

// Context is the running command's, for Go loops to poll. It is never nil.
func (h *Host) Context() context.Context { return h.command.Context }

// Do runs fn as one command, which ctx can interrupt. The error is an *Error,
// for which errors.Is may find ErrInterrupted, or an *Exit. Commands can nest,
// so that tidying up after an interrupt can have a fresh context.
func (h *Host) Do(ctx context.Context, fn func(L *glua.LState)) error {
	if h.supervise == nil || h.commands > 0 {
		return h.do(ctx, fn)
	}
	return h.supervise(ctx, func(ctx context.Context) error { return h.do(ctx, fn) })
}

func (h *Host) do(ctx context.Context, fn func(L *glua.LState)) error {
	if h.builtins == nil {
		h.noteBuiltins()
	}
	outer := h.command
	h.command.set(ctx)
	h.commands++
	err := h.Protect(fn)
	h.commands--
	h.command = outer
	if h.commands > 0 {
		return err
	}
	if h.exit != nil { // Even if Go code dropped it on the way.
		err = h.exit
		h.exit = nil
	}
	if unwritten := h.system.Flush(); err == nil && unwritten != nil {
		return &Error{Message: unwritten.Error(), cause: unwritten}
	}
	return err
}

// Run runs a script, which finds args in arg and in "...". Errors are as for Do.
func (h *Host) Run(ctx context.Context, name string, source []byte, args []string) error {
	script, err := h.compile(chunk.Decode(name, source), true)
	if err != nil {
		return err
	}
	return h.Do(ctx, func(L *glua.LState) {
		arg := L.NewTable()
		arg.RawSetInt(0, glua.LString(name))
		L.G.Global.RawSetString("arg", arg)
		L.Push(script)
		for _, text := range args {
			arg.Append(glua.LString(text))
			L.Push(glua.LString(text))
		}
		L.Call(len(args), 0)
	})
}
