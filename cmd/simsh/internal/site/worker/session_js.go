package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/lua"
)

// A session runs one script, as often as it is asked to, and the entries at its prompt.
// Nothing is preempted here, so its fields need no lock.
type session struct {
	state    *page.State
	runner   *page.Runner
	input    *input
	requests chan func()
	ctx      context.Context
	cancel   context.CancelFunc

	onStart   []func()
	busy      bool // with the script or an entry
	stoppedAt place
}

type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func newSession() *session {
	s := &session{state: page.New("", true), requests: make(chan func())}
	s.input = &input{lines: make(chan string), command: func() context.Context { return s.runner.Workbench().Host().Context() }}
	s.runner = page.NewRunner(s.state, bindings.Options{
		Options: lua.Options{Stdin: s.input, Stdout: s.state, Stderr: s.state, Seed: 1, KeepLocals: true, Supervise: limitMemory},
		Screen:  io.Discard,
		Page:    page.Local{State: s.state},
		ViewAll: true,
	}, s.runScript)
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

func placeOf(err error) place {
	if at, ok := errors.AsType[*lua.Error](err); ok {
		return place{at.File, at.Line}
	}
	return place{}
}

func (s *session) loop() {
	for {
		request, _ := s.runner.Idle(s.ctx, s.requests, func(error) {}) // The page has shown any failure, and os.exit ends only the script.
		if s.ctx.Err() != nil {
			s.ctx, s.cancel = context.WithCancel(context.Background())
		}
		if request != nil {
			request()
		}
	}
}

// whenIdle has the loop call work.
func (s *session) whenIdle(work func(context.Context)) {
	go func() { s.requests <- func() { work(s.ctx) } }()
}

// run ends whatever is running, and starts the script in a new workbench.
func (s *session) run(started func()) {
	s.onStart = append(s.onStart, started)
	s.state.Rerun()
}

// stop interrupts whatever is running, and pauses the models.
func (s *session) stop(stopped func(place)) {
	s.stoppedAt = place{}
	s.cancel()
	s.whenIdle(func(context.Context) { stopped(s.stoppedAt) })
}

func (s *session) runScript(ctx context.Context, workbench *bindings.Workbench) error {
	for _, started := range s.onStart {
		started()
	}
	s.onStart = nil
	script := host.Call("beginRun").String()
	s.busy = true
	defer func() { s.busy = false }()
	source, err := os.ReadFile(script)
	if err != nil {
		return err
	}
	luaHost := workbench.Host()
	refuseCommands(luaHost.State())
	luaHost.Files().ProtectScript(script)
	err = luaHost.Run(ctx, script, source, nil)
	if errors.Is(err, lua.ErrInterrupted) {
		s.noteStop(err)
		return err
	}
	closing := workbench.EndScript(ctx, page.IsFailure(err))
	if failure, ok := errors.AsType[*lua.Error](err); ok && failure.Scope != nil && failure.Scope.AddsTo(luaHost) {
		luaHost.Enter(failure.Scope)
	}
	if page.IsFailure(err) {
		return err
	}
	return closing
}

func refuseCommands(L *glua.LState) {
	for library, name := range map[string]string{"os": "execute", "io": "popen"} {
		L.SetField(L.GetGlobal(library), name, L.NewFunction(func(L *glua.LState) int {
			L.RaiseError("%s.%s cannot be used in a browser, which has no commands; run the script with the simsh program", library, name)
			return 0
		}))
	}
}

func (s *session) noteStop(err error) {
	s.stoppedAt = placeOf(err)
	if strings.HasSuffix(s.stoppedAt.File, ".lua") {
		fmt.Fprintf(s.state, "stopped at %s:%d\n", s.stoppedAt.File, s.stoppedAt.Line)
	} else {
		fmt.Fprintln(s.state, "stopped")
	}
}

// entryResult is what became of an entry at the prompt.
type entryResult string

const (
	done       entryResult = "done"
	incomplete entryResult = "incomplete"
	refused    entryResult = "busy"
)

// enter gives a line to a script that is reading one, or else evaluates it.
func (s *session) enter(text string, finished func(entryResult)) {
	switch {
	case s.input.offer(text):
		fmt.Fprintln(s.state, text)
		finished(done)
	case s.busy:
		finished(refused)
	case errors.Is(declarations().Host().CheckSyntax(text), lua.ErrIncomplete):
		finished(incomplete)
	default:
		finished(done)
		s.whenIdle(func(ctx context.Context) {
			s.state.UntilRerun(ctx, func(ctx context.Context) { s.evaluate(ctx, text) })
		})
	}
}

func (s *session) evaluate(ctx context.Context, text string) {
	s.busy = true
	defer func() { s.busy = false }()
	fmt.Fprintln(s.state, "> "+strings.ReplaceAll(text, "\n", "\n> "))
	workbench := s.runner.Workbench()
	values, err := workbench.Host().Eval(ctx, text)
	if err == nil {
		err = workbench.Display(ctx, values)
	}
	if errors.Is(err, lua.ErrInterrupted) {
		s.noteStop(err)
	} else if page.IsFailure(err) {
		fmt.Fprintln(s.state, page.Report(err))
	}
}
