package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/cmd/simsh/internal/kernel"
	"github.com/simsh/simsh/cmd/simsh/internal/limit"
)

// defaultKernelMemory stops a runaway cell before a laptop with 8 GB runs out.
const defaultKernelMemory = limit.Memory(2 << 30)

func (p *program) kernelCommand() *cobra.Command {
	var prefix string
	memory := defaultKernelMemory
	install := &cobra.Command{
		Use:               "install",
		Short:             "Register simsh with Jupyter, for JupyterLab, VS Code and Quarto",
		Args:              cobra.ExactArgs(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return p.installKernel(command, prefix, memory) },
	}
	install.Flags().StringVar(&prefix, "prefix", "", "register it in the Python environment in `DIR`, and not for the user")
	install.Flags().Var(&memory, "max-memory", "stop a cell when its notebook holds more")
	// Some clients add arguments of their own.
	run := &cobra.Command{
		Use:                "run CONNECTION_FILE",
		Short:              "Serve a notebook; Jupyter runs this",
		Hidden:             true,
		Args:               cobra.MinimumNArgs(1),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE:               func(_ *cobra.Command, args []string) error { return p.runKernel(args[0], memory) },
	}
	run.Flags().AddFlag(install.Flags().Lookup("max-memory"))
	group := &cobra.Command{
		Use:   "kernel",
		Short: "Use simsh in Jupyter notebooks",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	group.AddCommand(install, run)
	return group
}

func (p *program) installKernel(command *cobra.Command, prefix string, memory limit.Memory) error {
	p.argumentsParsed = true
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find simsh's own file: %w", err)
	}
	folder, err := kernel.Install([]string{self, "kernel", "run", "--max-memory", memory.String()}, prefix, p.process.Getenv)
	if err != nil {
		return fmt.Errorf("cannot register the kernel: %w", err)
	}
	command.Printf("Registered the kernel simsh in %s\nIt runs %s, so register it again if that moves.\n", folder, self)
	return nil
}

func (p *program) runKernel(connectionFile string, memory limit.Memory) error {
	p.argumentsParsed = true
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	if p.process.OnTerminate != nil {
		p.process.OnTerminate(stop)
	}
	kernel.OnParentExit(p.process.Getenv("JPY_PARENT_PID"), stop)
	return kernel.Run(ctx, kernel.Options{
		ConnectionFile: connectionFile, Version: version(), MaxMemory: memory, Interrupts: p.process.Interrupts, Log: p.console.Err,
	})
}
