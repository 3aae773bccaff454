package cli

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/cmd/simsh/internal/limit"
	"github.com/simsh/simsh/lua"
)

// limitFlags are --timeout, --max-memory and --sandbox.
type limitFlags struct {
	limit.Limits
	sandbox bool
}

func (f *limitFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(&f.Time, "timeout", "end a script that runs for longer, such as 10s or 5m")
	flags.Var(&f.Memory, "max-memory", "end a script that holds more, such as 500MB or 2GB")
	flags.BoolVar(&f.sandbox, "sandbox", f.sandbox, "allow no commands or environment; read only beside the script, write only under --out")
}

// A limitEnforcer applies --timeout and --max-memory to a workbench.
type limitEnforcer struct {
	program *program
	// whole covers a run from start to end. It is nil at a person's prompt or page, where the limits apply to each entry separately.
	whole      *limit.Watch
	reportOnce sync.Once
}

// enforceLimits is called before the workbench is made. The function that it returns ends
// the enforcement, and turns the outcome into an error if the run exceeded a limit.
func (p *program) enforceLimits(prompts bool) (release func(outcome error) error) {
	if p.flags.limits.Limits == (limit.Limits{}) {
		return func(outcome error) error { return outcome }
	}
	e := &limitEnforcer{program: p}
	if p.flags.view || prompts && p.console.Input.IsKeyboard() {
		p.supervise = e.superviseEntry
		return func(outcome error) error { return outcome }
	}
	e.whole = p.flags.limits.Watch(e.abandon)
	p.watch = e.whole
	p.supervise = e.superviseRun
	return func(outcome error) error {
		e.whole.Stop()
		if reason := e.whole.Exceeded(); reason != nil {
			return e.end(reason)
		}
		return outcome
	}
}

func (e *limitEnforcer) superviseEntry(ctx context.Context, command func(context.Context) error) error {
	watch := e.program.flags.limits.Watch(e.abandon)
	e.program.watch = watch
	err := watch.Run(ctx, command)
	e.program.watch = nil
	watch.Stop()
	if reason := watch.Exceeded(); reason != nil && errors.Is(err, lua.ErrInterrupted) {
		return withLocation(reason, err)
	}
	return err
}

func (e *limitEnforcer) superviseRun(ctx context.Context, command func(context.Context) error) error {
	if e.program.exceeded != nil { // This is a closing phase, which may use the rest of the grace period.
		return command(ctx)
	}
	err := e.whole.Run(ctx, command)
	reason := e.whole.Exceeded()
	if reason == nil {
		return err
	}
	e.program.exceeded = withLocation(reason, err)
	return e.end(e.program.exceeded)
}

// end reports the limit, once, and gives an error that stops piped input too.
func (e *limitEnforcer) end(reason error) error {
	e.reportOnce.Do(func() { e.program.report(reason) })
	return &lua.Exit{Code: statusFailed}
}

// abandon exits the process, for a script that ignores cancellation.
func (e *limitEnforcer) abandon(reason error) {
	const reportTimeout = 200 * time.Millisecond // Writing the report blocks for ever on a pipe that nobody reads.
	exit := func() { e.program.process.Exit(statusFailed) }
	defer time.AfterFunc(reportTimeout, exit).Stop()
	_ = e.end(reason)
	exit()
}

// withLocation adds to the reason the line at which the script was stopped.
func withLocation(reason, stopped error) error {
	if at, ok := errors.AsType[*lua.Error](stopped); ok && at.File != "" {
		return fmt.Errorf("%w; stopped at %s:%d", reason, at.File, at.Line)
	}
	return reason
}
