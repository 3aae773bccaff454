package cli

import (
	"io"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/plots"
)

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
