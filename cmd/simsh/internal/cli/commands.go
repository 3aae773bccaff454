package cli

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/bindings"
)

// Commands is the tree of commands and flags, to be read and not run.
func Commands() *cobra.Command {
	return newProgram(Process{Getenv: func(string) string { return "" }}).rootCommand()
}

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "simsh [FILE [ARG...]]",
		Short: "A simulation workbench: write a scenario in Lua, run it, plot it",
		Long: "simsh is a simulation workbench: write a scenario in Lua, run it, plot it.\n" +
			"With no FILE it gives a prompt, or evaluates piped input.",
		Example: `  simsh run euler_vs_analytic
  simsh orbit.lua --set dt=0.001 --out results
  simsh -e 'print(vec(3, 4):len())'`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: completeScript,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		RunE:              p.run,
	}
	run := &cobra.Command{
		Use:   "run FILE [ARG...]",
		Short: "Run a script, or an example by its name",
		Long: "Run a script, or an example by its name.\n" +
			"Flags may follow FILE; everything after -- goes to the script.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 && len(p.flags.snippets) == 0 {
				return errors.New(`run needs a script, or one of the names that "simsh examples" lists`)
			}
			return nil
		},
		ValidArgsFunction: completeScript,
		RunE:              p.run,
	}
	p.flags.declare(root)
	p.flags.declare(run)
	root.SetVersionTemplate("simsh {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	root.SetHelpCommand(p.helpCommand(root))
	root.AddCommand(p.workerCommands()...)
	root.AddCommand(run, p.sweepCommand(), p.siteCommand(), p.markCommand(), p.kernelCommand(), examplesCommand(), p.docCommand(), &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              cobra.ExactArgs(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(command *cobra.Command, _ []string) { command.Println("simsh", version()) },
	})
	completeFlagValues(root)
	return root
}

// helpCommand also answers "simsh help sim.world", for which cobra's own would show the list of commands.
func (p *program) helpCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:               "help [COMMAND | NAME]",
		Short:             "Explain a command, or a function or type as doc does",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOne(func() []string { return append(commandNames(root), p.helpNames()...) }),
		RunE: func(command *cobra.Command, args []string) error {
			if topic, rest, err := root.Find(args); err == nil && len(rest) == 0 {
				topic.InitDefaultHelpFlag()
				return topic.Help()
			}
			return p.docCommand().RunE(command, args)
		},
	}
}

func (p *program) docCommand() *cobra.Command {
	var stubs bool
	doc := &cobra.Command{
		Use:               "doc [NAME]",
		Short:             "Explain a function or type, or list them all",
		Example:           "  simsh doc sim.world\n  simsh doc --stubs > simsh.d.lua",
		ValidArgsFunction: completeOne(p.helpNames),
		Args:              cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if stubs && len(args) > 0 {
				return errors.New("--stubs prints every definition, so it takes no NAME")
			}
			workbench := bindings.New(p.workbenchOptions(""))
			defer workbench.Host().Close()
			if stubs {
				command.Print(workbench.Stubs())
				return nil
			}
			text, err := workbench.Help(strings.Join(args, ""))
			if err != nil {
				return err
			}
			command.Println(strings.TrimRight(text, "\n"))
			return nil
		},
	}
	doc.Flags().BoolVar(&stubs, "stubs", false, "print definitions for lua-language-server")
	return doc
}

func version() string {
	release := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		release = build.Main.Version
	}
	return fmt.Sprintf("%s (%s %s/%s)", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
