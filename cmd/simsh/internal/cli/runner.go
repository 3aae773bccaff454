package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/simsh/simsh/bindings"
	"github.com/simsh/simsh/cmd/simsh/internal/page"
	"github.com/simsh/simsh/cmd/simsh/internal/repl"
	"github.com/simsh/simsh/cmd/simsh/internal/view"
	"github.com/simsh/simsh/cmd/simsh/internal/watch"
	"github.com/simsh/simsh/lua"
)

// A runner runs a job in a workbench, and owns its live page. The page can have the job run again, in a new workbench.
type runner struct {
	p         *program
	job       job
	options   bindings.Options
	server    *view.Server
	above     repl.Above
	workbench *bindings.Workbench
	// sources are the job's Lua files. What is loaded at the prompt is not among them, since a rerun would forget it.
	sources      watch.Files
	running      bool
	stopWatching context.CancelFunc
	// outcome is that of the latest run of the job.
	outcome error
}

func (p *program) newRunner(j job) *runner {
	r := &runner{p: p, job: j, options: p.workbenchOptions(j.folder), stopWatching: func() {}}
	r.server = view.New(page.New(j.title(), len(j.scripts) > 0),
		view.Options{Share: string(p.flags.share), Announce: r.above.Writer(p.console.Err), Getenv: p.process.Getenv})
	r.options.Screen = r.above.Writer(p.console.Out)
	r.options.Stdout = io.MultiWriter(r.options.Screen, r.server)
	r.options.Stderr = io.MultiWriter(r.above.Writer(p.console.Err), r.server)
	// A script in a sandbox may not start a server or a browser by itself.
	r.options.ViewAll = p.flags.view
	if p.flags.view || !r.options.Sandbox {
		r.options.Page = r.server
	}
	if p.flags.view {
		r.watchSources()
	}
	r.workbench = bindings.New(r.options)
	return r
}

func (j job) title() string {
	if len(j.scripts) == 0 || j.main().name == "-e" {
		return ""
	}
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Base(j.main().name), ".lua"), "_", " ")
}

func (r *runner) watchSources() {
	r.options.OnOutput = r.sources.Ignore
	r.options.OnScript = func(path string) {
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
}

// Workbench implements repl.Backend.
func (r *runner) Workbench() *bindings.Workbench { return r.workbench }

// begin opens the page if the command line asks for it, and runs the job.
func (r *runner) begin(ctx context.Context) error {
	if r.p.flags.view {
		if err := r.server.Open(ctx); err != nil {
			return err
		}
	}
	r.runJob(ctx)
	r.showOnPage(r.outcome)
	return r.outcome
}

// runJob runs the job, and starts afresh whenever that is asked for, with the script as it now is.
func (r *runner) runJob(ctx context.Context) {
	r.running = true
	r.server.SetRunning(true)
	var unreadable error
	run := func(ctx context.Context) {
		r.outcome = unreadable
		if unreadable == nil {
			r.outcome = r.job.run(ctx, r.workbench.Host())
		}
	}
	for r.server.UntilRerun(ctx, run) && ctx.Err() == nil {
		_ = r.workbench.Finish(ctx, true) // Its checks were for a run that is being replaced.
		r.options.Moved = r.server.BeginRerun()
		r.workbench = bindings.New(r.options)
		r.sources.Clear()
		if r.job.isFile() {
			r.sources.Add(r.job.main().name)
			unreadable = r.job.main().reread()
		}
	}
	r.running = false
	r.server.SetRunning(false)
}

// showOnPage reports whether err was a failure, which an interrupt and os.exit are not.
func (r *runner) showOnPage(err error) (failed bool) {
	failed = err != nil && !isExit(err) && !errors.Is(err, lua.ErrInterrupted)
	if failed {
		r.server.Fail(err)
	}
	return failed
}

// Idle implements repl.Backend.
func (r *runner) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	for request == nil && ctx.Err() == nil {
		if r.server.UntilRerun(ctx, func(ctx context.Context) { request, err = r.workbench.Idle(ctx, requests) }) && request == nil {
			r.runJob(ctx)
			err = r.outcome
		}
		if isExit(err) {
			return request, err
		}
		if r.showOnPage(err) {
			fmt.Fprintln(r.above.Writer(r.p.console.Err), page.Report(err))
		}
		err = nil
	}
	return request, nil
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
	return r.outcome
}
