package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/cmd/simsh/internal/repl"
	"github.com/simsh/simsh/cmd/simsh/internal/view"
	"github.com/simsh/simsh/cmd/simsh/internal/watch"
	"github.com/simsh/simsh/lua"
)

// A runner runs a job, and owns its live page. The page can have the job run again.
type runner struct {
	*page.Runner
	p      *program
	job    job
	server *view.Server
	above  repl.Above
	prompts
	// sources are the job's Lua files. What is loaded at the prompt is not among them, since a rerun would forget it.
	sources      watch.Files
	running      bool
	hasRun       bool
	stopWatching context.CancelFunc
}

func (p *program) newRunner(j job) *runner {
	r := &runner{p: p, job: j, stopWatching: func() {}}
	state := page.New(j.title(), len(j.scripts) > 0)
	r.server = view.New(state, view.Options{Share: string(p.flags.share), Announce: r.above.Writer(p.console.Err), Getenv: p.process.Getenv})
	options := p.workbenchOptions(j.folder)
	options.Screen = r.above.Writer(p.console.Out)
	options.Stdout = io.MultiWriter(options.Screen, r.server)
	options.Stderr = io.MultiWriter(r.above.Writer(p.console.Err), r.server)
	// A script in a sandbox may not start a server or a browser by itself.
	options.ViewAll = p.flags.view
	if p.flags.view || !options.Sandbox {
		options.Page = r.server
	}
	if p.flags.view {
		r.watchSources(&options.Options)
	}
	r.session = repl.New(r, p.console)
	if p.hasTerminal() {
		options.OnBreakpoint = r.breakpoint
	}
	r.Runner = page.NewRunner(state, options, r.runJob)
	return r
}

func (r *runner) watchSources(options *lua.Options) {
	options.OnOutput = r.sources.Ignore
	options.OnScript = func(path string) {
		if r.running {
			r.sources.Add(path)
		}
	}
	if r.job.isFile() {
		r.sources.Add(r.job.main().name)
	}
	var ctx context.Context
	ctx, r.stopWatching = context.WithCancel(context.Background())
	go r.sources.Watch(ctx, r.server.Rerun)
}

func (r *runner) close() {
	r.stopWatching()
	r.server.Close()
	if r.editor != nil {
		_ = r.editor.Close() // It fails only if the terminal has gone.
	}
}

// begin opens the page if the command line asks for it, and runs the job.
func (r *runner) begin(ctx context.Context) error {
	if r.p.flags.view {
		if err := r.server.Open(ctx); err != nil {
			return err
		}
	}
	return r.Run(ctx)
}

// runJob runs the job, and after the first time reads its script again.
func (r *runner) runJob(ctx context.Context, workbench *bindings.Workbench) error {
	r.running = true
	defer func() { r.running = false }()
	if r.hasRun {
		r.sources.Clear()
	}
	if r.hasRun && r.job.isFile() {
		r.sources.Add(r.job.main().name)
		if err := r.job.main().reread(); err != nil {
			return err
		}
	}
	r.hasRun = true
	return r.job.run(ctx, workbench.Host())
}

// Idle implements repl.Backend.
func (r *runner) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	return r.Runner.Idle(ctx, requests, func(err error) { fmt.Fprintln(r.above.Writer(r.p.console.Err), page.Report(err)) })
}

// keepPageOpen keeps the page, if there is one, until Ctrl-C. It returns the outcome of the job's latest run.
func (r *runner) keepPageOpen(outcome error) error {
	if !r.server.IsOpen() {
		return outcome
	}
	fmt.Fprintln(r.p.console.Err, "The script has ended. The page stays until Ctrl-C.")
	idle := func(ctx context.Context) error {
		_, err := r.Idle(ctx, nil)
		return err
	}
	if err := r.p.console.Interruptible(r.p.termination.cancelOnSignal(idle)); err != nil {
		return err
	}
	return r.Outcome()
}
