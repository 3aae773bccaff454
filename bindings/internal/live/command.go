package live

import (
	"context"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/plots/web"
)

// commands is nil, and so blocks for ever, if there is no page.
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

// executeWaiting carries out the commands that have come. A script's function that runs a model may take some of them first.
func (l *Loop) executeWaiting() error {
	for range len(l.commands()) {
		select {
		case command := <-l.commands():
			if err := l.execute(command); err != nil {
				return err
			}
		default:
		}
	}
	return nil
}

func (l *Loop) execute(command web.Command) error {
	switch command.Verb {
	case web.Point, web.Leave:
		l.Input.Pointer.move(command)
		l.changed = l.changed || l.Input.Pointer.reads.Pointer // A function that draws may follow it.
		return nil
	case web.Keys:
		return l.holdKeys(command.Keys)
	}
	l.changed = true
	switch command.Verb {
	case web.Speed:
		l.speed = command.Value
		l.interactive = true
		for _, v := range l.views {
			v.credit = 0
		}
	case web.Skip:
		l.skipping = l.scripted()
		l.paused = false
	case web.Set:
		l.interactive = true
		l.Script.SetControl(command.Name, command.Value)
	case web.Press:
		l.interactive = true
		return l.handleInput(func() error { return l.Script.Press(command.Name) })
	case web.Play, web.Pause, web.Step, web.Reset:
		if l.scripted() {
			l.controlScriptedRun(command.Verb)
			return nil
		}
		return l.controlPlay(command.Verb)
	default:
		return l.executeOnModel(command)
	}
	return nil
}

func (l *Loop) executeOnModel(command web.Command) error {
	v := xslices.Find(l.views, func(v *view) bool { return v.id == command.Model })
	switch {
	case v == nil:
	case command.Verb == web.Show || command.Verb == web.Hide:
		return l.choose(v, command.Verb == web.Show)
	case !v.shown:
	case command.Verb == web.Detail && command.At == command.To:
		v.renderer.ShowDetail(nil)
	case command.Verb == web.Detail:
		at, to := command.At, command.To
		v.renderer.ShowDetail(&[4]float64{min(at[0], to[0]), min(at[1], to[1]), max(at[0], to[0]), max(at[1], to[1])})
	case command.Verb == web.Click:
		return l.click(v, command)
	default:
		l.gesture(v, command)
	}
	return nil
}

func (l *Loop) holdKeys(keys web.KeySet) error {
	l.changed = true
	for _, name := range l.Input.Keys.hold(keys, l.moving()).Names() {
		l.interactive = true
		if err := l.notify(l.shown(), KeyEvent, name); err != nil {
			return err
		}
	}
	return nil
}

// controlScriptedRun ignores Reset, since a model cannot be reset in the middle of a script's run.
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

func (l *Loop) controlPlay(verb web.Verb) (err error) {
	l.touched = true
	for _, v := range l.shown() {
		switch verb {
		case web.Step:
			v.playing = false
			err = l.step(v)
		case web.Reset:
			err = v.model.Core().Reset(l.Host.Context())
		default:
			l.setPlaying(verb == web.Play, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func vecOf(v [3]float64) vec.Vec3 { return vec.XYZ(v[0], v[1], v[2]) }
