package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/cmd/simsh/internal/limit"
	"github.com/simsh/simsh/cmd/simsh/internal/mark"
	"github.com/simsh/simsh/cmd/simsh/internal/sweep"
)

func (p *program) markCommand() *cobra.Command {
	class := &mark.Class{Progress: p.console.Progress}
	limits := limitFlags{Limits: limit.Limits{Time: limit.Time(30 * time.Second), Memory: 1 << 30}, sandbox: true}
	command := &cobra.Command{
		Use:   "mark CHECK.lua FOLDER... --solution FOLDER --out DIR",
		Short: "Mark a class's homework, and write feedback for each student",
		Long: "Run a check on the answer in each FOLDER, and write DIR/marks.csv and a page of feedback for each student.\n" +
			"The solution runs first, and must pass: its run decides which checks count. The limits apply to each answer.",
		Example: "  simsh mark check.lua handed-in/* --solution solution --out marked --set c=0.4",
		RunE: func(command *cobra.Command, args []string) error {
			if err := p.planMarking(class, limits, command, args); err != nil {
				return err
			}
			p.argumentsParsed = true
			return p.untilSignalled(func(ctx context.Context) error { return class.Mark(ctx, p.console.Out) })
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&class.Solution, "solution", "", "the `FOLDER` of your own answer")
	flags.StringVar(&class.Out, "out", "", "put the marks and the feedback in `DIR`, made if missing")
	flags.Var(&p.flags.settings, "set", "give a value to one of the check's sim.param; may be repeated")
	flags.Var(&p.flags.seed, "seed", "seed the random numbers, alike for every answer")
	flags.IntVar(&class.Jobs, "jobs", 0, "mark `N` answers at once (default all cores)")
	limits.declare(command)
	return command
}

func (p *program) planMarking(class *mark.Class, limits limitFlags, command *cobra.Command, args []string) error {
	switch {
	case len(args) < 2:
		return errors.New("mark needs a check and the students' folders, as in: simsh mark check.lua handed-in/* --solution solution --out marked")
	case class.Solution == "":
		return errors.New("mark needs a right answer, to learn which checks count; add --solution FOLDER")
	case class.Out == "":
		return errors.New("mark needs a folder for the marks; add --out DIR")
	case class.Jobs < 1 && command.Flags().Changed("jobs"):
		return fmt.Errorf("--jobs must be 1 or more, not %d", class.Jobs)
	case !limits.sandbox:
		return errors.New("mark always uses the sandbox, without which an answer could read the solution")
	}
	check, err := findScript(args[0], nil)
	if err != nil {
		return err
	}
	if check.folder == "" {
		return fmt.Errorf("there is no file %q; the check comes first, and then the students' folders", args[0])
	}
	for _, folder := range args[1:] {
		// The shells of Windows leave handed-in/* to the program.
		matches, _ := filepath.Glob(folder)
		if _, err := os.Lstat(folder); err == nil || len(matches) == 0 {
			matches = []string{folder}
		}
		class.Folders = append(class.Folders, matches...)
	}
	class.Setup = sweep.Setup{
		Script: filepath.Base(check.name), Source: check.source, Folder: check.folder, Limits: limits.Limits, Sandbox: true, Threads: 1,
	}
	class.Case = sweep.Case{Settings: p.flags.settings, Seed: uint64(p.flags.seed)}
	class.Jobs = cmp.Or(class.Jobs, runtime.GOMAXPROCS(0))
	return nil
}
