package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/cmd/simsh/internal/sweep"
)

func (p *program) sweepCommand() *cobra.Command {
	s := &sweep.Sweep{Log: p.console.Err, Progress: p.console.Progress}
	command := &cobra.Command{
		Use:   "sweep FILE --set NAME=VALUES... --out DIR [-- ARG...]",
		Short: "Run a script for every combination of its parameters",
		Long: "Run a script for every combination of its parameters, and gather what it gives to sim.result in DIR/results.csv.\n" +
			"VALUES is a list, such as 1,2,5, or a range first:last:step. The same command again does only what is missing.\n" +
			"--timeout and --max-memory apply to each case.",
		Example: `  simsh sweep spring.lua --set k=1,2,3 --set dt=0.1:0.5:0.1 --out results
  simsh sweep walk.lua --repeats 1000 --slurm --sbatch=--time=30 --out results`,
		ValidArgsFunction: completeScript,
		RunE: func(command *cobra.Command, args []string) error {
			if err := p.planSweep(s, command, args); err != nil {
				return err
			}
			p.argumentsParsed = true
			return p.untilSignalled(func(ctx context.Context) error {
				results, err := s.Run(ctx)
				if results != nil {
					fmt.Fprintln(p.console.Out, results)
				}
				return err
			})
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(&p.flags.settings, "set", "give one of the script's sim.param a list or a range of values; may be repeated")
	flags.StringVar(&s.Out, "out", "", "keep the sweep in `DIR`, made if missing")
	flags.IntVar(&s.Repeats, "repeats", 1, "run each combination `N` times, with different seeds")
	flags.Var(&p.flags.seed, "seed", "the seed from which each case's is made")
	flags.IntVar(&s.Jobs, "jobs", 0, fmt.Sprintf("run `N` cases at once (default all cores, or %d tasks on Slurm)", sweep.DefaultTasks))
	flags.BoolVar(&s.Slurm, "slurm", false, "submit the cases as a Slurm job array, and wait")
	flags.StringArrayVar(&s.Sbatch, "sbatch", nil, "pass an `OPTION` to sbatch, as in --sbatch=--partition=short; may be repeated")
	flags.Var(&p.flags.logLevel, "log-level", "keep logs from this level up: debug, info, warn or error")
	p.flags.speed.declare(command, "let each case use `N` threads (default 1)")
	p.flags.limits.declare(command)
	return command
}

// ownOptions would keep sbatch from submitting the sweep's array, or from returning.
var ownOptions = regexp.MustCompile(`^(-a|-W|--(array|wrap|wait|test-only)(=|$))`)

func (p *program) planSweep(s *sweep.Sweep, command *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New(`sweep needs a script, or one of the names that "simsh examples" lists`)
	case len(args) > 1 && command.ArgsLenAtDash() != 1:
		return fmt.Errorf("what is %q? Write a list with no spaces, as in --set k=1,2,3, and put -- before arguments for the script", args[1])
	case s.Out == "":
		return errors.New("sweep needs a folder for its results; add --out DIR")
	case s.Jobs < 1 && command.Flags().Changed("jobs"):
		return fmt.Errorf("--jobs must be 1 or more, not %d", s.Jobs)
	case len(s.Sbatch) > 0 && !s.Slurm:
		return errors.New("--sbatch has no effect without --slurm")
	}
	for _, option := range s.Sbatch {
		if ownOptions.MatchString(option) {
			return fmt.Errorf("--sbatch cannot pass %s: simsh makes the array and waits for it, and --jobs sets its size", option)
		}
	}
	file, err := findScript(args[0], nil)
	if err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	s.Seed = uint64(p.flags.seed)
	s.Setup = sweep.Setup{
		Version: version(), Script: file.name, Source: file.source, Folder: file.folder, Args: args[1:], WorkDir: here,
		Limits: p.flags.limits.Limits, Sandbox: p.flags.limits.sandbox, LogLevel: p.flags.logLevel.level,
		Threads: cmp.Or(int(p.flags.speed.threads), 1), NoCompile: p.flags.speed.noCompile, // the cases keep the cores busy
	}
	for _, setting := range p.flags.settings {
		axis, err := sweep.ParseAxis(setting.Name, setting.Value)
		if err != nil {
			return err
		}
		s.Axes = append(s.Axes, axis)
	}
	if s.Slurm {
		if _, err := exec.LookPath("sbatch"); err != nil {
			return errors.New("--slurm needs sbatch, which is not on the PATH; run this on a cluster's login node, or leave out --slurm")
		}
		s.Jobs = cmp.Or(s.Jobs, sweep.DefaultTasks)
	}
	s.Jobs = cmp.Or(s.Jobs, runtime.GOMAXPROCS(0))
	return s.Check()
}
