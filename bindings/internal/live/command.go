package live

import (
	"context"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/plots/web"
)

// Pointer is the mouse or a finger on the page. It changes only between frames.
type Pointer struct {
	Pos          vec.Vec3
	Down, Active bool
	read         bool // by the script
}

// ReadPointer gives the pointer to a script. Such a script is interactive, so its runs are not fast-forwarded.
func (l *Loop) ReadPointer() *Pointer {
	l.interactive = true
	l.Pointer.read = true
	return &l.Pointer
}

// commands never delivers if there is no page.
func (l *Loop) commands() <-chan web.Command {
	if l.Page == nil {
		return nil
	}
	return l.Page.Commands()
}

// Execute carries out a command of the page while no script runs.
func (l *Loop) Execute(ctx context.Context, command web.Command) error {
	return l.inHost(ctx, func() error { return l.execute(command) })
}

func (l *Loop) execute(command web.Command) error {
	verb := command.Verb
	if verb == web.Point || verb == web.Leave {
		l.Pointer.Active = verb == web.Point
		l.Pointer.Down = command.Down
		if verb == web.Point {
			l.Pointer.Pos = vecOf(command.At)
		}
		return nil
	}
	l.changed = true
	switch {
	case verb == web.Speed:
		l.speed = command.Value
		l.interactive = true
		l.credit = 0
	case verb == web.Skip:
		l.skipping = l.scripted()
		l.paused = false
	case l.model == nil:
	case verb != web.Play && verb != web.Pause && verb != web.Step && verb != web.Reset:
		l.gesture(command)
	case l.scripted():
		l.controlScriptedRun(verb)
	default:
		return l.controlPlay(verb)
	}
	return nil
}

// controlScriptedRun ignores Reset, since only the script can go back on its own run.
func (l *Loop) controlScriptedRun(verb web.Verb) {
	switch verb {
	case web.Play:
		l.paused = false
	case web.Pause, web.Step:
		l.paused = true
		l.skipping = false
		l.stepping = l.stepping || verb == web.Step
	}
}

func (l *Loop) controlPlay(verb web.Verb) error {
	switch verb {
	case web.Step:
		l.playing = false
		return l.step()
	case web.Reset:
		return l.model.Core().Reset(l.Host.Context())
	}
	l.playing = verb == web.Play
	l.credit = 0
	return nil
}

func vecOf(v [3]float64) vec.Vec3 { return vec.XYZ(v[0], v[1], v[2]) }
