package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/sweep"
	"github.com/simsh/simsh/cmd/simsh/internal/terminal"
	"github.com/simsh/simsh/lua"
)

// workerCommands are how a sweep, or marking, calls simsh.
func (p *program) workerCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use: sweep.CaseCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return sweep.ServeCase(p.process.Stdin, p.process.Stdout, func() { p.process.Exit(statusInterrupted) }, p.runCase)
		},
	}, {
		Use: sweep.ShardCommand + " DIR RUN SHARD JOBS", Hidden: true, Args: cobra.ExactArgs(4),
		RunE: func(_ *cobra.Command, args []string) error {
			shard, badShard := strconv.Atoi(args[2])
			jobs, badJobs := strconv.Atoi(args[3])
			if badShard != nil || badJobs != nil {
				return errors.New(`this command is for "simsh sweep --slurm" to call`)
			}
			p.argumentsParsed = true
			return p.untilSignalled(func(ctx context.Context) error { return sweep.RunShard(ctx, args[0], args[1], shard, jobs) })
		},
	}}
}

// runCase ignores Ctrl-C, which the parent sweep handles.
func (p *program) runCase(request sweep.Request, stdout io.Writer, onCheck func(bindings.Check)) (outcome sweep.Outcome) {
	p.console.Screen = terminal.NewScreen(stdout, p.process.Stderr, p.process.Getenv)
	p.console.Input = terminal.NewInput(strings.NewReader(""))
	p.flags = runFlags{
		settings: request.Case.Settings, seed: seed(request.Case.Seed), out: request.Out,
		logLevel: logLevel{request.LogLevel}, limits: limitFlags{request.Limits, request.Sandbox},
		speed: speedFlags{threads(request.Threads), request.NoCompile},
	}
	release := p.enforceLimits(false)
	options := p.workbenchOptions(request.Folder)
	options.Stdin = nil         // The process's own is the pipe from the sweep, on which a command would wait for ever.
	options.CommandOutput = nil // Its standard output carries the outcome.
	if request.Marking != nil {
		return p.markCase(request, options, onCheck, release)
	}
	options.InSweep = true
	options.OnInput = outcome.NoteInput
	options.OnGetenv = outcome.NoteVariable
	options.OnCommand = outcome.NoteCommand
	workbench := bindings.New(options)
	if request.Folder != "" {
		workbench.Host().Files().ProtectScript(request.Script)
	}

	err := workbench.Host().Run(context.Background(), request.Script, request.Source, request.Args)
	if p.status(err) == 0 {
		err = nil
	}
	p.report(err)
	closing := workbench.Finish(context.Background(), err != nil)
	p.report(closing)
	err = release(err)
	if p.exceeded != nil {
		err = p.exceeded
	} else if exit, ok := errors.AsType[*lua.Exit](err); ok {
		err = fmt.Errorf("the script ended with status %d", exit.Code)
	}

	// A result that disagrees with theory is still a result, and may be the one that was sought.
	if err == nil && (closing == nil || workbench.OnlyChecksFailed(closing)) {
		outcome.Results = workbench.Results()
	}
	if err == nil {
		err = closing
	}
	if err != nil {
		outcome.Failure = fmt.Sprintf("%.2000s", err)
	}
	for _, setting := range request.Case.Settings {
		if _, isText := workbench.Param(setting.Name).(string); isText {
			outcome.Texts = append(outcome.Texts, setting.Name)
		}
	}
	return outcome
}
