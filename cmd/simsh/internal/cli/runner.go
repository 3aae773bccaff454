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
	r := &runner{p: p, job: j, options: p.workbenchOptions(j.folder)}
	page := view.Options{Announce: r.above.Writer(p.console.Err), Getenv: p.process.Getenv, Rerun: len(j.scripts) > 0}
	if page.Rerun && j.scripts[len(j.scripts)-1].name != "-e" {
		page.Title = strings.ReplaceAll(strings.TrimSuffix(filepath.Base(j.scripts[len(j.scripts)-1].name), ".lua"), "_", " ")
	}
	r.server = view.New(page)
	r.options.Screen = r.above.Writer(p.console.Out)
	r.options.Stdout = io.MultiWriter(r.options.Screen, r.server)
	r.options.Stderr = io.MultiWriter(r.above.Writer(p.console.Err), r.server)
	// A script in a sandbox may not start a server or a browser by itself.
	r.options.ViewAll = p.flags.view
	if p.flags.view || !r.options.Sandbox {
		r.options.Page = r.server
	}
	r.workbench = bindings.New(r.options)
	return r
}

// Workbench implements repl.Backend.
func (r *runner) Workbench() *bindings.Workbench { return r.workbench }

// begin opens the page if the command line asks for it, and runs the job.
func (r *runner) begin(ctx context.Context) error {
	if r.p.flags.view {
		if err := r.server.Open(ctx); err != nil {
			return err
		}
	}
	r.runJob(ctx)
	if r.outcome != nil && !isExit(r.outcome) {
		fmt.Fprintln(r.server, describe(r.outcome))
	}
	return r.outcome
}

// runJob runs the job, and starts afresh whenever the page asks.
func (r *runner) runJob(ctx context.Context) {
	for r.server.UntilRerun(ctx, func(ctx context.Context) { r.outcome = r.job.run(ctx, r.workbench.Host()) }) && ctx.Err() == nil {
		_ = r.workbench.Finish(ctx, true) // Its checks were for a run that is being replaced.
		values := r.server.BeginRerun()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			r.options.Set = append(r.options.Set, bindings.Setting{Name: name, Value: strconv.FormatFloat(values[name], 'g', -1, 64)})
		}
		r.workbench = bindings.New(r.options)
	}
}

// Idle implements repl.Backend.
func (r *runner) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	for request == nil && ctx.Err() == nil {
		if r.server.UntilRerun(ctx, func(ctx context.Context) { request, err = r.workbench.Idle(ctx, requests) }) && request == nil {
			r.runJob(ctx)
			err = r.outcome
		}
		if isExit(err) {
			return request, err
		}
		if err != nil && !errors.Is(err, lua.ErrInterrupted) {
			fmt.Fprintln(r.options.Stderr, describe(err))
		}
		err = nil
	}
	return request, nil
}

// keepPageOpen keeps the page, if there is one, until Ctrl-C. It returns the outcome of the job's latest run.
func (r *runner) keepPageOpen(outcome error) error {
	if !r.server.IsOpen() {
		return outcome
	}
	fmt.Fprintln(r.p.console.Err, "The script has ended. The page stays until Ctrl-C.")
	idle := func(ctx context.Context) error {
		_, err := r.Idle(ctx, nil)
		return err
	}
	if err := r.p.console.Interruptible(r.p.termination.cancelOnSignal(idle)); err != nil {
		return err
	}
	return r.outcome
}

// describe is an error's report, without colour.
func describe(err error) string {
	if scriptError, ok := errors.AsType[*lua.Error](err); ok {
		return strings.TrimRight(scriptError.Report(false), "\n")
	}
	return "simsh: " + err.Error()
}
