package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/scripts"
)

func examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "examples [NAME]",
		Short:             "List the examples, or print the source of one",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeOne(exampleNames),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				listExamples(command.OutOrStdout(), scripts.Examples())
				return nil
			}
			example, found := scripts.Find(strings.TrimSuffix(args[0], ".lua"))
			if !found {
				return notFound("example", args[0], exampleNames())
			}
			command.Print(example.Source)
			return nil
		},
	}
}

func listExamples(out io.Writer, examples []scripts.Example) {
	width := 0
	for _, example := range examples {
		width = max(width, len(example.Name))
	}
	for i, example := range examples {
		if i == 0 || example.Topic != examples[i-1].Topic {
			fmt.Fprintln(out, example.Topic)
		}
		fmt.Fprintf(out, "  %-*s  %s\n", width, example.Name, example.Summary)
	}
	fmt.Fprintln(out, "\n"+`Run one with "simsh run NAME", and read it with "simsh examples NAME".`)
}

func exampleNames() []string {
	var names []string
	for _, example := range scripts.Examples() {
		names = append(names, example.Name)
	}
	return names
}
