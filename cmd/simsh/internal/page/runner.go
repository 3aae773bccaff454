package page

import (
	"context"
	"errors"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/lua"
)

// A Script runs the current text of a script in a workbench.
type Script func(context.Context, *bindings.Workbench) error

// A Runner runs a script in a workbench, and again in a new one whenever the page asks. It belongs to one goroutine.
type Runner struct {
	state     *State
	options   bindings.Options
	script    Script
	workbench *bindings.Workbench
	outcome   error
}

// NewRunner makes the first workbench, and runs nothing.
func NewRunner(state *State, options bindings.Options, script Script) *Runner {
	return &Runner{state: state, options: options, script: script, workbench: bindings.New(options)}
}

// Workbench is the present one.
func (r *Runner) Workbench() *bindings.Workbench { return r.workbench }

// Outcome is that of the latest run of the script.
func (r *Runner) Outcome() error { return r.outcome }

// Run runs the script, and starts afresh whenever that is asked for. A failure is shown on the page.
func (r *Runner) Run(ctx context.Context) error {
	r.state.SetRunning(true)
	run := func(ctx context.Context) { r.outcome = r.script(ctx, r.workbench) }
	for r.state.UntilRerun(ctx, run) && ctx.Err() == nil {
		_ = r.workbench.Finish(ctx, true) // Its checks were for a run that is being replaced.
		r.options.Moved = r.state.BeginRerun()
		r.workbench = bindings.New(r.options)
	}
	if IsFailure(r.outcome) {
		r.state.Fail(r.outcome)
	}
	r.state.SetRunning(false)
	return r.outcome
}

// Idle plays the models, serves the page and reruns the script, until ctx ends or a request comes, which it returns.
// Each failure is shown on the page, and given to report. The only error is a *lua.Exit.
func (r *Runner) Idle(ctx context.Context, requests <-chan func(), report func(error)) (request func(), err error) {
	for request == nil && ctx.Err() == nil {
		rerun := r.state.UntilRerun(ctx, func(ctx context.Context) { request, err = r.workbench.Idle(ctx, requests) })
		if rerun && request == nil {
			err = r.Run(ctx)
		} else if IsFailure(err) {
			r.state.Fail(err)
		}
		if isExit(err) {
			return request, err
		}
		if IsFailure(err) {
			report(err)
		}
		err = nil
	}
	return request, nil
}

func isExit(err error) bool {
	_, exits := errors.AsType[*lua.Exit](err)
	return exits
}

// IsFailure reports whether err is an error other than an interrupt or os.exit.
func IsFailure(err error) bool {
	return err != nil && !isExit(err) && !errors.Is(err, lua.ErrInterrupted)
}
