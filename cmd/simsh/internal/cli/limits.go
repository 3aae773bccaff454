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
	flags.BoolVar(&f.sandbox, "sandbox", false, "allow no commands or environment; read only beside the script, write only under --out")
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
	w := &limitEnforcer{program: p}
	if p.flags.view || prompts && p.console.Input.IsKeyboard() {
		p.supervise = w.superviseEntry
		return func(outcome error) error { return outcome }
	}
	w.whole = p.flags.limits.Watch(w.abandon)
	p.supervise = w.superviseRun
	return func(outcome error) error {
		w.whole.Stop()
		if reason := w.whole.Exceeded(); reason != nil {
			return w.end(reason)
		}
		return outcome
	}
}

func (w *limitEnforcer) superviseEntry(ctx context.Context, command func(context.Context) error) error {
	watch := w.program.flags.limits.Watch(w.abandon)
	err := watch.Run(ctx, command)
	watch.Stop()
	if reason := watch.Exceeded(); reason != nil && errors.Is(err, lua.ErrInterrupted) {
		return withLocation(reason, err)
	}
	return err
}

func (w *limitEnforcer) superviseRun(ctx context.Context, command func(context.Context) error) error {
	if w.program.exceeded != nil { // This is a closing phase, which may use the rest of the grace period.
		return command(ctx)
	}
	err := w.whole.Run(ctx, command)
	reason := w.whole.Exceeded()
	if reason == nil {
		return err
	}
	w.program.exceeded = withLocation(reason, err)
	return w.end(w.program.exceeded)
}

// end reports the limit, once, and gives an error that stops piped input too.
func (w *limitEnforcer) end(reason error) error {
	w.reportOnce.Do(func() { w.program.report(reason) })
	return &lua.Exit{Code: statusFailed}
}

// abandon exits the process, for a script that ignores cancellation.
func (w *limitEnforcer) abandon(reason error) {
	const reportTimeout = 200 * time.Millisecond // Writing the report blocks for ever on a pipe that nobody reads.
	exit := func() { w.program.process.Exit(statusFailed) }
	defer time.AfterFunc(reportTimeout, exit).Stop()
	_ = w.end(reason)
	exit()
}

// withLocation adds to the reason the line at which the script was stopped.
func withLocation(reason, stopped error) error {
	if at, ok := errors.AsType[*lua.Error](stopped); ok && at.File != "" {
		return fmt.Errorf("%w; stopped at %s:%d", reason, at.File, at.Line)
	}
	return reason
}
