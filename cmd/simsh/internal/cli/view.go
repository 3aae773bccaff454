package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/repl"
	"github.com/simsh/simsh/cmd/simsh/internal/view"
	"github.com/simsh/simsh/lua"
)

// A runner runs a job in a workbench, and owns its live page. The page can have the job run again, in a new workbench.
type runner struct {
	p         *program
	job       job
	options   bindings.Options
	server    *view.Server
	above     repl.Above
	workbench *bindings.Workbench
	// outcome is that of the latest run of the job.
	outcome error
}

func (p *program) newRunner(j job) *runner {
	s := &runner{p: p, job: j, options: p.workbenchOptions(j.folder)}
	page := view.Options{Announce: s.above.Writer(p.console.Err), Getenv: p.process.Getenv, Rerun: len(j.scripts) > 0}
	if page.Rerun && j.scripts[len(j.scripts)-1].name != "-e" {
		page.Title = strings.ReplaceAll(strings.TrimSuffix(filepath.Base(j.scripts[len(j.scripts)-1].name), ".lua"), "_", " ")
	}
	s.server = view.New(page)
	s.options.Screen = s.above.Writer(p.console.Out)
	s.options.Stdout = io.MultiWriter(s.options.Screen, s.server)
	s.options.Stderr = io.MultiWriter(s.above.Writer(p.console.Err), s.server)
	// A script in a sandbox may not start a server or a browser by itself.
	s.options.ViewAll = p.flags.view
	if p.flags.view || !s.options.Sandbox {
		s.options.Page = s.server
	}
	s.workbench = bindings.New(s.options)
	return s
}

// Workbench implements repl.Stage.
func (s *runner) Workbench() *bindings.Workbench { return s.workbench }

// begin opens the page if the command line asks for it, and runs the job.
func (s *runner) begin(ctx context.Context) error {
	if s.p.flags.view {
		if err := s.server.Open(ctx); err != nil {
			return err
		}
	}
	s.runJob(ctx)
	if s.outcome != nil && !isExit(s.outcome) {
		fmt.Fprintln(s.server, describe(s.outcome))
	}
	return s.outcome
}

// runJob runs the job, and starts afresh whenever the page asks.
func (s *runner) runJob(ctx context.Context) {
	for s.server.UntilRerun(ctx, func(ctx context.Context) { s.outcome = s.job.run(ctx, s.workbench.Host()) }) && ctx.Err() == nil {
		_ = s.workbench.Finish(ctx, true) // Its checks were for a run that is being replaced.
		values := s.server.BeginRerun()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			s.options.Set = append(s.options.Set, bindings.Setting{Name: name, Value: strconv.FormatFloat(values[name], 'g', -1, 64)})
		}
		s.workbench = bindings.New(s.options)
	}
}

// Idle implements repl.Stage.
func (s *runner) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	for request == nil && ctx.Err() == nil {
		if s.server.UntilRerun(ctx, func(ctx context.Context) { request, err = s.workbench.Idle(ctx, requests) }) && request == nil {
			s.runJob(ctx)
			err = s.outcome
		}
		if isExit(err) {
			return request, err
		}
		if err != nil && !errors.Is(err, lua.ErrInterrupted) {
			fmt.Fprintln(s.options.Stderr, describe(err))
		}
		err = nil
	}
	return request, nil
}

// keepPageOpen keeps the page, if there is one, until Ctrl-C. It returns the outcome of the job's latest run.
func (s *runner) keepPageOpen(outcome error) error {
	if !s.server.IsOpen() {
		return outcome
	}
	fmt.Fprintln(s.p.console.Err, "The script has ended. The page stays until Ctrl-C.")
	idle := func(ctx context.Context) error {
		_, err := s.Idle(ctx, nil)
		return err
	}
	if err := s.p.console.Interruptible(s.p.termination.cancelOnSignal(idle)); err != nil {
		return err
	}
	return s.outcome
}

// describe is an error's report, without colour.
func describe(err error) string {
	if scriptError, ok := errors.AsType[*lua.Error](err); ok {
		return strings.TrimRight(scriptError.Report(false), "\n")
	}
	return "simsh: " + err.Error()
}
