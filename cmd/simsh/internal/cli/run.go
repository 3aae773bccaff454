package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/plots"
)

// A job is what one command line asks to have run.
type job struct {
	scripts []script
	args    []string
	folder  string
}

// main is the last script, of a job that has any.
func (j job) main() *script { return &j.scripts[len(j.scripts)-1] }

// isFile reports whether that is a file, and not a snippet or an example.
func (j job) isFile() bool { return j.folder != "" }

// run is every command that runs Lua: snippets, then a script, then the prompt.
func (p *program) run(command *cobra.Command, args []string) error {
	job, err := p.plan(command, args)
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

func (p *program) plan(command *cobra.Command, args []string) (job, error) {
	planned := job{args: args}
	for _, snippet := range p.flags.snippets {
		planned.scripts = append(planned.scripts, script{name: "-e", source: []byte(snippet)})
	}
	onlyArguments := len(p.flags.snippets) > 0 && command.ArgsLenAtDash() == 0
	if len(args) == 0 || onlyArguments {
		return planned, nil
	}
	file, err := findScript(args[0], commandNames(command))
	return job{scripts: append(planned.scripts, file), args: args[1:], folder: file.folder}, err
}

func (j job) run(ctx context.Context, host *lua.Host) error {
	if len(j.scripts) == 0 {
		host.Files().ProtectScript(os.Stdin.Name()) // as in "simsh < model.lua"
	} else if j.isFile() {
		host.Files().ProtectScript(j.main().name)
	}
	for _, script := range j.scripts {
		if err := host.Run(ctx, script.name, script.source, j.args); err != nil {
			return err
		}
	}
	return nil
}

// commandOutput gives a script's commands the real streams, unless their output is wanted on the live page.
func (p *program) commandOutput() func() (stdout, stderr io.Writer) {
	if p.flags.view {
		return nil
	}
	return p.console.HandOver
}

func (p *program) workbenchOptions(scriptFolder string) bindings.Options {
	return bindings.Options{
		Options: lua.Options{
			Stdin:      p.console.Input,
			Stdout:     p.console.Out,
			Stderr:     p.console.Err,
			Seed:       uint64(p.flags.seed),
			ScriptDir:  scriptFolder,
			OutDir:     p.flags.out,
			KeepLocals: p.flags.interactive,
			Sandbox:    p.flags.limits.sandbox,
			Supervise:  p.supervise,

			CommandOutput: p.commandOutput(),
		},
		Set:       p.flags.settings,
		LogLevel:  p.flags.logLevel.level,
		Threads:   int(p.flags.speed.threads),
		NoCompile: p.flags.speed.noCompile,
		Terminal:  p.plotTerminal,
		Progress:  p.console.Progress,
	}
}

// plotTerminal describes standard output as it is now; a window can be resized.
func (p *program) plotTerminal() plots.Terminal {
	out := p.console.Out
	described := plots.Terminal{Protocol: plots.Braille, Color: out.Color(), CellAspect: out.CellAspect()}
	described.Columns, described.Rows = out.Size()
	if out.Escapes() {
		described.Protocol = plots.DetectProtocol(p.process.Getenv)
	}
	return described
}
