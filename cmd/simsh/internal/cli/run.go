package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/lua"
)

// run is every command that runs Lua: snippets, then a script, then the prompt.
func (p *program) run(command *cobra.Command, args []string) error {
	job, err := p.planJob(command, args)
	if err != nil {
		return err
	}
	p.argumentsParsed = true
	p.flags.view = p.flags.view || p.flags.share != ""
	if p.flags.out != "" {
		if err := os.MkdirAll(p.flags.out, 0o777); err != nil {
			return fmt.Errorf("cannot make the --out folder: %w", err)
		}
	}
	p.termination = p.catchTermination()
	release := p.enforceLimits(p.flags.interactive || len(job.scripts) == 0)
	runner := p.newRunner(job)
	defer runner.close()

	// Each error is shown as it happens, and the last one decides the status.
	var outcome error
	note := func(err error) {
		p.report(err)
		if err != nil {
			outcome = err
		}
	}
	note(p.console.Interruptible(p.termination.cancelOnSignal(runner.begin)))
	// A person may want to look at an interrupted run; a pipe does not.
	ended := isExit(outcome) || p.termination.received.Load() || errors.Is(outcome, lua.ErrInterrupted) && !p.console.Input.IsKeyboard()
	if (p.flags.interactive || len(job.scripts) == 0) && !ended {
		note(runner.prompt(outcome))
		if p.termination.received.Load() {
			outcome = lua.ErrInterrupted
		}
	} else if !isExit(outcome) && !errors.Is(outcome, lua.ErrInterrupted) {
		outcome = runner.keepPageOpen(outcome)
	}

	failed := p.status(outcome) != 0
	closing := p.console.Interruptible(func(ctx context.Context) error { return runner.Workbench().Finish(ctx, failed) })
	p.report(closing)
	if !failed {
		outcome = closing
	}
	outcome = release(outcome)
	if outcome == nil {
		return nil
	}
	if errors.Is(outcome, lua.ErrInterrupted) && p.termination.received.Load() {
		return &lua.Exit{Code: statusTerminated}
	}
	return &lua.Exit{Code: p.status(outcome)}
}
