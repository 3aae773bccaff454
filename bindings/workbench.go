// Package bindings declares the Lua interface of the engine and the plots.
//
// A file's prefix is its subject: world_, grid_, ode_ and pde_ are the kinds of model, model_ is what they share, data_ and plot_
// are the namespaces of those names, and script_ is what belongs to a script as a whole. api.go lists all the declarations.
package bindings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/live"
	"github.com/simsh/simsh/bindings/internal/natives"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/lua/lower"
	"github.com/simsh/simsh/plots"
)

// Options configure a Workbench. The zero value prints nothing.
type Options struct {
	lua.Options
	Set []Setting
	// Moved has the values chosen on the page in earlier runs, by name. Each is used only if it still applies.
	Moved    map[string]MovedInput
	LogLevel slog.Level
	// Threads is the number of threads that each model may use, or 0 for all cores.
	Threads int
	// NoCompile has all Lua interpreted.
	NoCompile bool
	// eager and portable are those of lower.Options, for tests.
	eager, portable bool
	// Terminal, if not nil, describes where fig:show() draws.
	Terminal func() plots.Terminal
	// Screen, if not nil, takes those drawings in place of Stdout, which may be copied to a page that cannot show them.
	Screen io.Writer
	// Progress, if not nil, is called often during a long run or study, and with 1 at its end.
	Progress func(fraction float64)
	// InSweep says that the results become a row of a table, beside the settings and the seed.
	InSweep bool
	// Page, if not nil, is the live page that m:view() opens. With ViewAll it follows whichever model runs.
	Page    Page
	ViewAll bool
	// Notebook, if not nil, takes the figures that are shown. It also takes replays, in place of the live page.
	Notebook func(Output)
}

// Setting gives a script's sim.param a value, as --set does.
type Setting struct{ Name, Value string }

// MovedInput is a parameter's default and the value chosen for it, both as --set takes them.
type MovedInput struct{ Default, Value string }

// Workbench is a Lua host with the whole interface installed. It belongs to one goroutine.
type Workbench struct {
	options  Options
	host     *lua.Host
	registry *declare.Registry
	compiler *natives.Compiler
	log      *slog.Logger
	modelLog *slog.Logger // adds the script's line, which the engine does not know
	warned   map[string]bool
	stdout   *tee
	params   []*param
	buttons  []*button
	results  []Result
	checks   checkResults
	groups   groups
	models   engine.Scope
	mistakes beginnerWarnings
	live     *live.Loop
	replays  replays
	drawing  map[*engine.Model]bool // the models whose draw functions are running
	closers  []func() error
	finished bool
	failed   bool // the script ended with an error

	integrators   []*integrate.Method                     // the script's own
	stepFunctions map[*integrate.Method]**glua.LFunction  // of those that have one, for sim.replace
	forceHandles  map[reflect.Type]func(*world.Force) any // by the type of the law
}

// New makes a workbench, which [Workbench.Finish] releases.
func New(options Options) *Workbench {
	if options.Stdout == nil {
		options.Stdout = io.Discard
	}
	if options.Stderr == nil {
		options.Stderr = io.Discard
	}
	options.Screen = cmp.Or(options.Screen, options.Stdout)
	stdout := &tee{Writer: options.Stdout}
	options.Stdout = stdout
	host := lua.New(options.Options)
	w := &Workbench{
		options:       options,
		host:          host,
		stdout:        stdout,
		registry:      declare.New(host),
		log:           slog.New(plainHandler{out: options.Stderr, least: options.LogLevel}),
		warned:        map[string]bool{},
		stepFunctions: map[*integrate.Method]**glua.LFunction{},
		forceHandles:  map[reflect.Type]func(*world.Force) any{},
		drawing:       map[*engine.Model]bool{},
		groups:        groups{assigned: map[string]bool{}, referenced: map[string]string{}},
	}
	w.modelLog = slog.New(plainHandler{out: options.Stderr, least: options.LogLevel, where: w.where})
	w.live = newLiveLoop(w)
	w.replays.w = w
	w.namespace("sim").Doc("Models, and a script's parameters, checks and log.")
	w.namespace("data").Doc("Arrays and tables of numbers.")
	for _, declareSubject := range declarations {
		declareSubject(w)
	}
	w.registry.Install()
	w.compiler = natives.NewCompiler(host, w.registry, lower.Options{
		Off: options.NoCompile, Eager: options.eager, Portable: options.portable, MayWarn: w.isFirstLargeAngle,
	})
	w.compiler.KnowsGroup = w.groups.knows
	w.compiler.HasAssignedGroup = func(name string) bool { return w.groups.assigned[name] }
	return w
}

// Host runs scripts.
func (w *Workbench) Host() *lua.Host { return w.host }

func (w *Workbench) namespace(path string) *declare.Namespace { return w.registry.Namespace(path) }
func (w *Workbench) modelClass() *declare.Class[model]        { return declare.ClassOf[model](w.registry) }

func (w *Workbench) worldClass() *declare.Class[*world.World] {
	return declare.ClassOf[*world.World](w.registry)
}

// doInHost runs work as a command of the host, so that it may call the script's functions.
func (w *Workbench) doInHost(ctx context.Context, work func() error) error {
	return w.host.Do(ctx, func(L *glua.LState) {
		if err := work(); err != nil {
			w.host.Raise(L, err)
		}
	})
}

// atFinish has Finish call closer, inside a command of the host, after those registered before it.
func (w *Workbench) atFinish(closer func() error) { w.closers = append(w.closers, closer) }

// Finish ends a script or a session at the prompt. It runs the closing phases of the models, reports failed checks
// and, unless the script failed, any setting that it never declared, and closes the host. A second call does nothing.
func (w *Workbench) Finish(ctx context.Context, failed bool) error {
	if w.finished {
		return nil
	}
	w.finished = true
	defer w.host.Close()
	problems := []error{w.EndScript(ctx, failed)}
	for _, line := range w.compiler.Report() {
		w.log.Debug(line)
	}
	if !failed {
		problems = append(problems, w.unusedSettings())
	}
	return errors.Join(append(problems, w.checks.err())...)
}

// EndScript runs the closing phases and gives the closing warnings. Called before Finish, for a page that has no later end,
// it leaves open the models that are playing or have yet to run.
func (w *Workbench) EndScript(ctx context.Context, failed bool) error {
	w.failed = failed
	var problems []error
	for i := 0; i < len(w.closers); i++ { // a closing phase may make another model
		problems = append(problems, w.doInHost(ctx, w.closers[i]))
	}
	if !failed {
		w.warnOfEmptyGroups()
		w.warnOfShortRuns()
		w.warnOfUnusedFigures()
	}
	return errors.Join(problems...)
}

// Display prints the values of an entry at the prompt.
func (w *Workbench) Display(ctx context.Context, values []glua.LValue) error {
	return w.present(ctx, values, func(text string) { fmt.Fprintln(w.options.Stdout, text) }, w.registry.Displayer)
}

// present shows each value that has a displayer by that, and those between them as one text.
func (w *Workbench) present(ctx context.Context, values []glua.LValue, showText func(string), displayer func(glua.LValue) func() error) error {
	return w.host.Do(ctx, func(L *glua.LState) {
		w.warnOfShortRuns()
		var texts []string
		flush := func() {
			if line := strings.Join(texts, "\t"); strings.Contains(line, "\n") {
				showText(strings.Join(texts, "\n"))
			} else if len(texts) > 0 {
				showText(line)
			}
			texts = nil
		}
		for _, value := range values {
			show := displayer(value)
			if show == nil {
				texts = append(texts, w.registry.Format(L, value))
				continue
			}
			flush()
			if err := show(); err != nil {
				w.host.Raise(L, err)
			}
		}
		flush()
	})
}
