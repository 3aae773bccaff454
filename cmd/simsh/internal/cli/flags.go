package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua/declare"
)

// runFlags are the flags of every command that runs Lua.
type runFlags struct {
	snippets    []string
	settings    settings
	seed        seed
	out         string
	interactive bool
	view        bool
	share       shareAddress
	logLevel    logLevel
	speed       speedFlags
	limits      limitFlags
}

func (f *runFlags) declare(command *cobra.Command) {
	f.seed = 1
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&f.snippets, "eval", "e", nil, "run the Lua `CODE`, before any FILE")
	flags.BoolVarP(&f.interactive, "interactive", "i", false, "give a prompt afterwards")
	flags.BoolVar(&f.view, "view", false, "watch the runs on a live page in the browser, and run again when the script is saved")
	flags.Var(&f.share, "share", "as --view, and let guests watch and steer; their link is not encrypted")
	flags.Var(&f.settings, "set", "give a value to one of the script's sim.param or sim.control; may be repeated")
	flags.Var(&f.seed, "seed", "seed the random numbers")
	flags.StringVar(&f.out, "out", "", "put output files in `DIR`, made if missing")
	flags.Var(&f.logLevel, "log-level", "show logs from this level up: debug, info, warn or error")
	f.speed.declare(command, "use at most `N` threads (default all cores); the results are the same")
	f.limits.declare(command)
}

// speedFlags change how long a run takes, and never its results.
type speedFlags struct {
	threads   threads
	noCompile bool
}

func (f *speedFlags) declare(command *cobra.Command, threadsUsage string) {
	command.Flags().Var(&f.threads, "threads", threadsUsage)
	command.Flags().BoolVar(&f.noCompile, "no-compile", false, "interpret every Lua rule, which is slower; the results are the same")
}

// threads is 0 unless it is given.
type threads int

func (*threads) Type() string     { return "N" }
func (t *threads) String() string { return strconv.Itoa(int(*t)) }

func (t *threads) Set(text string) error {
	value, err := strconv.Atoi(text)
	if err != nil || value < 1 || value > engine.MostThreads {
		return fmt.Errorf("the number of threads is a whole number from 1 to %d", engine.MostThreads)
	}
	*t = threads(value)
	return nil
}

type shareAddress string

func (*shareAddress) Type() string     { return "ADDRESS:PORT" }
func (a *shareAddress) String() string { return string(*a) }

// Set wants the address spelt out, since without one Go would listen on all of them.
func (a *shareAddress) Set(text string) error {
	host, port, err := net.SplitHostPort(text)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || host == "" {
		return errors.New("give this machine's address on the network and a port, as in 192.168.1.20:8000; 0.0.0.0:8000 is every network that it is on")
	}
	*a = shareAddress(text)
	return nil
}

type settings []bindings.Setting

func (*settings) Type() string   { return "NAME=VALUE" }
func (*settings) String() string { return "" }

func (s *settings) Set(text string) error {
	name, value, found := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if !found || name == "" {
		return errors.New("write NAME=VALUE with no spaces, as in --set dt=0.01")
	}
	*s = append(*s, bindings.Setting{Name: name, Value: value})
	return nil
}

type seed uint64

func (*seed) Type() string     { return "N" }
func (s *seed) String() string { return strconv.FormatUint(uint64(*s), 10) }

// Set reads decimal only, so that a zero-padded 010 is ten.
func (s *seed) Set(text string) error {
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return errors.New("a seed is a whole number from 0 to 2^64 - 1")
	}
	*s = seed(value)
	return nil
}

type logLevel struct{ level slog.Level }

func (*logLevel) Type() string     { return "LEVEL" }
func (l *logLevel) String() string { return strings.ToLower(l.level.String()) }

func (l *logLevel) Set(text string) error {
	if l.level.UnmarshalText([]byte(text)) != nil {
		return errors.New("the levels are debug, info, warn and error")
	}
	return nil
}

// explainFlagError adds a suggestion, or a pointer to the help, to an error in a flag.
func explainFlagError(command *cobra.Command, err error) error {
	var unknown interface {
		GetSpecifiedName() string
		GetSpecifiedShortnames() string // all of "seed" in -seed
	}
	if strings.HasPrefix(err.Error(), "unknown") && errors.As(err, &unknown) {
		var names []string
		for _, word := range strings.Fields(command.Flags().FlagUsages()) {
			if name, isFlag := strings.CutPrefix(word, "--"); isFlag {
				names = append(names, name)
			}
		}
		if name, found := declare.Nearest(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), names); found {
			return fmt.Errorf("%w; did you mean --%s?", err, name)
		}
		if command.Flags().Lookup("eval") != nil {
			err = fmt.Errorf("%w (to pass it to the script, put -- before it)", err)
		}
	}
	return fmt.Errorf("%w\nSee \"%s --help\".", err, command.CommandPath())
}
