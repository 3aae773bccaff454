package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simsh/simsh/bindings"
)

// completeScript offers the examples, and the scripts and folders that those and the commands would hide.
// When neither matches, the shell offers files by itself.
func completeScript(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if !command.HasParent() && len(args) == 0 && typed == "" {
		return nil, cobra.ShellCompDirectiveNoFileComp // leave the commands in view
	}
	matches := startingWith(typed, exampleNames())
	if len(args) > 0 || len(matches)+len(startingWith(typed, commandNames(command))) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	directive := cobra.ShellCompDirectiveNoFileComp
	matches = append(matches, startingWith(typed, scriptsBeside(""))...)
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && strings.HasPrefix(name, typed) {
			matches = append(matches, name+"/")
			directive |= cobra.ShellCompDirectiveNoSpace
		}
	}
	return matches, directive
}

// completeOne offers some names for a command's only argument.
func completeOne(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return startingWith(typed, names()), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFlagValues keeps the shell from offering files where a number or a level belongs.
func completeFlagValues(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		complete := cobra.NoFileCompletions
		switch flag.Name {
		case "out":
			complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		case "log-level":
			complete = cobra.FixedCompletions([]string{"debug", "info", "warn", "error"}, cobra.ShellCompDirectiveNoFileComp)
		}
		_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // fails only for a flag that is missing or has one
	})
	for _, inner := range command.Commands() {
		completeFlagValues(inner)
	}
}

func startingWith(typed string, names []string) (matches []string) {
	for _, name := range names {
		if strings.HasPrefix(name, typed) {
			matches = append(matches, name)
		}
	}
	return matches
}

func commandNames(parent *cobra.Command) (names []string) {
	for _, command := range parent.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return names
}

// helpNames are those that the prompt offers, without the few that a shell would split.
func (p *program) helpNames() []string {
	workbench := bindings.New(p.workbenchOptions(""))
	defer workbench.Host().Close()
	_, names := workbench.Complete(`help("`)
	return slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, " ") })
}
