package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/simsh/simsh/cmd/simsh/internal/editor"
	"github.com/simsh/simsh/cmd/simsh/internal/repl"
	"github.com/simsh/simsh/lua"
)

const greeting = `simsh, a simulation workbench. Tab completes, help() explains, Ctrl-D leaves.
Try  plot.curve(math.sin, 0, 10)  or  help(sim.world)
`

// prompts is what a runner's ordinary prompt shares with those of its breakpoints.
type prompts struct {
	session *repl.Session
	lines   repl.Lines     // nil until a line is first wanted
	editor  *editor.Editor // what lines reads from; nil on a terminal that cannot move its cursor
	// skipExplained says that the user has been told why a playing model passes its breakpoints.
	skipExplained bool
}

// hasTerminal reports whether a person is there to answer a prompt.
func (p *program) hasTerminal() bool {
	return p.console.Input.IsKeyboard() && p.console.Visible() != nil
}

// prompt runs the prompt after the job. If the job failed, the prompt has the locals of the function that failed.
func (r *runner) prompt(outcome error) error {
	host := r.Workbench().Host()
	if failure, ok := errors.AsType[*lua.Error](outcome); ok && failure.Scope != nil && failure.Scope.AddsTo(host) {
		host.Enter(failure.Scope)
	}
	if !r.p.hasTerminal() {
		return r.session.Batch()
	}
	if len(r.job.scripts) == 0 {
		fmt.Fprint(r.p.console.Visible(), greeting)
	}
	if err := r.openLines(); err != nil {
		return err
	}
	return r.session.Interact(r.lines)
}

func (r *runner) breakpoint(scope *lua.Scope) error {
	if r.session.Awaiting() {
		if !r.skipExplained {
			fmt.Fprintf(r.above.Writer(r.p.console.Err), "%s:%d: a breakpoint does not stop what plays behind the prompt; "+
				"to stop there, type pause, and then run or step the model\n", scope.File, scope.Line)
		}
		r.skipExplained = true
		return nil
	}
	if err := r.openLines(); err != nil {
		return err
	}
	return r.session.Breakpoint(scope, untimedLines{r.lines, r.p})
}

func (r *runner) openLines() (err error) {
	if r.lines != nil {
		return nil
	}
	p, screen := r.p, r.p.console.Visible()
	if !screen.Escapes() {
		r.lines = terminableLines{repl.PlainLines(p.console.Input, screen.Direct()), p.termination}
		return nil
	}
	r.editor, err = editor.New(editor.Options{
		Keyboard:    p.process.Stdin.(*os.File),
		Input:       p.console.Input,
		Output:      screen,
		HistoryPath: editor.HistoryPath(p.process.Getenv),
		Complete:    r.session.Complete,
	})
	if err == nil {
		r.lines = r.above.Lines(terminableLines{r.editor, p.termination})
	}
	return err
}

// untimedLines stop the clock of --timeout while a line is awaited.
type untimedLines struct {
	repl.Lines
	p *program
}

func (l untimedLines) ReadLine(prompt string) (string, error) {
	if watch := l.p.watch; watch != nil {
		watch.Pause()
		defer watch.Resume()
	}
	return l.Lines.ReadLine(prompt)
}
