package compatibility

import (
	"fmt"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simsh/simsh/cmd/simsh/internal/cli"
	"github.com/simsh/simsh/scripts"
)

func listCommands(*testing.T) []string {
	root := cli.Commands()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	lines := listCommand(root)
	for _, example := range scripts.Examples() {
		lines = append(lines, "simsh examples: has "+example.Name)
	}
	return lines
}

func listCommand(command *cobra.Command) []string {
	if command.Hidden {
		return nil
	}
	path := command.CommandPath()
	lines := []string{path + ": command"}
	for _, alias := range command.Aliases {
		lines = append(lines, path+": is also "+alias)
	}
	command.Flags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s: %s, default %q", path, f.Name, f.Value.Type(), f.DefValue))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s --%s: is also -%s", path, f.Name, f.Shorthand))
		}
	})
	for _, inner := range command.Commands() {
		lines = append(lines, listCommand(inner)...)
	}
	return lines
}
