package bindings

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

// Audience is the live page. No method but Open may block.
type Audience interface {
	// Open serves the page, if that has not been done, and tells the user where it is.
	Open(context.Context) error
	// IsOpen reports whether Open has succeeded.
	IsOpen() bool
	// Wants reports whether a page has asked for a frame since the last Show.
	Wants() bool
	Show(*web.Frame)
	// ShowFile adds a picture that was saved, or with no name a PNG that was only shown.
	ShowFile(name string, content []byte)
	Commands() <-chan web.Command
}

// live is the model that is on the page or playing behind the prompt, and what the viewer is doing to it.
type live struct {
	w        *Workbench
	subject  *subject // nil until a model is viewed or played
	latest   model    // the last to be made
	playing  bool     // behind the prompt
	changed  bool     // since the last frame was shown
	showFrom time.Time
	pacing
	hand    hand
	pointer pointer
}

const (
	// shortestShowing is the least time between frames: a screen shows no more.
	shortestShowing = time.Second / 62
	// heartbeat is how often a model that is playing moves on, and a waiting page is looked for.
	heartbeat = 4 * time.Millisecond
)

func declareView(w *Workbench, drawOptions []declare.Entry) {
	w.live = &live{w: w, pacing: pacing{speed: 1}, hand: hand{selected: -1}}
	class := declare.ClassOf[model](w.registry)
	declare.Method1(class, "view", "Shows the model on a live page in the browser, and paces its runs from now on. "+
		"The options are those of `draw`. A script that has opened the page waits at its end for Ctrl-C.",
		declare.Options(drawOptions...).Arg("options"),
		func(m model, given *declare.Given) (any, error) { return nil, w.live.view(m, given) })
	declare.Method0(class, "play", "Runs the model behind the prompt, or on the live page once the script has ended. "+
		"At the prompt, `play` alone does it for the model in view.",
		func(m model) (any, error) { return nil, w.live.play(m) })
	declare.Action0(class, "pause", "Ends `play`. At the prompt, `pause` alone does too, as does Ctrl-C.", func(m model) {
		w.live.playing = w.live.playing && !w.live.shows(m)
	})
	declarePointer(w)
}

func (l *live) isOpen() bool { return l.w.options.Audience != nil && l.w.options.Audience.IsOpen() }

func (l *live) shows(m model) bool { return l.subject != nil && l.subject.m.Core() == m.Core() }

// commands never delivers if there is no page.
func (l *live) commands() <-chan web.Command {
	if l.w.options.Audience == nil {
		return nil
	}
	return l.w.options.Audience.Commands()
}

// focus makes a model the subject. With no options, one that is already keeps those that it has.
func (l *live) focus(m model, given *declare.Given) error {
	if l.shows(m) && given == nil {
		return nil
	}
	renderer, err := newRenderer(l.w, m, given)
	if err != nil {
		return err
	}
	if !l.shows(m) {
		l.playing, l.hand, l.tempo = false, hand{selected: -1}, 0
	}
	l.subject, l.changed = &subject{m: m, renderer: renderer}, true
	return nil
}

func (l *live) view(m model, given *declare.Given) error {
	if err := l.focus(m, given); err != nil {
		return err
	}
	if l.w.options.Audience == nil {
		l.w.warn("view() does nothing in a sweep, or in a sandbox without --view")
		return nil
	}
	var err error
	if !l.w.options.ViewAll {
		err = l.w.options.Audience.Open(l.w.host.Context())
	}
	l.show()
	return err
}

func (l *live) play(m model) error {
	err := l.focus(m, nil)
	l.playing, l.credit, l.earned = err == nil, 0, time.Now()
	return err
}

// Play starts or pauses the model in view, or else the last one made.
func (w *Workbench) Play(on bool) error {
	switch l := w.live; {
	case !on:
		l.playing = false
		return nil
	case l.subject != nil:
		return l.play(l.subject.m)
	case l.latest != nil:
		return l.play(l.latest)
	}
	return errors.New("there is nothing to play; make a model first, such as world = sim.world{}")
}

// Idle plays the model and serves the page until a request comes, which it returns. An error, or the end of ctx, pauses the model.
func (w *Workbench) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	l := w.live
	l.changed, l.pacing = true, pacing{speed: l.speed, tempo: l.tempo, credit: l.credit, earned: l.earned}
	if w.options.ViewAll && l.subject == nil && l.latest != nil {
		err = l.focus(l.latest, nil)
	}
	var beats <-chan time.Time
	if l.isOpen() || l.playing {
		ticker := time.NewTicker(heartbeat)
		defer ticker.Stop()
		beats = ticker.C
	}
	// Each turn begins with the model, so that a stream of requests cannot starve it.
	for err == nil && request == nil {
		if l.earn(l.playing); l.playing && l.credit >= 0 || l.due() {
			if err = l.do(ctx, l.playOn); err != nil {
				break
			}
		}
		select {
		case <-ctx.Done():
			l.playing = false
			return nil, nil
		case request = <-requests:
		case command := <-l.commands():
			err = l.do(ctx, func() error { return l.obey(command) })
		case <-beats:
		}
	}
	l.playing = l.playing && err == nil
	return request, err
}

// do runs work that may call the script's functions.
func (l *live) do(ctx context.Context, work func() error) error {
	return l.w.host.Do(ctx, func(L *glua.LState) {
		if err := l.w.host.WithInterruptGrace(func(context.Context) error { return work() }); err != nil {
			l.w.host.Raise(L, err)
		}
	})
}

// playOn takes the frames that are owed, but leaves time for the prompt if the model cannot keep up.
func (l *live) playOn() error {
	for began := time.Now(); l.playing && l.credit >= 0 && time.Since(began) < shortestShowing; {
		if err := l.step(); err != nil {
			return err
		}
	}
	l.show()
	return nil
}

func (l *live) step() error {
	core := l.subject.m.Core()
	before := core.Time()
	err := core.Step(l.w.host.Context(), 1)
	l.playing = l.playing && !core.Stopped()
	l.spend(max(core.Time()-before, 0))
	return err
}

func (l *live) obey(command web.Command) error {
	scripted := l.scripted()
	l.changed = l.changed || command.Verb != web.Point && command.Verb != web.Leave
	switch verb := command.Verb; {
	case verb == web.Speed:
		l.speed, l.attended, l.credit = command.Value, true, 0
	case verb == web.Skip:
		l.skipping, l.held = scripted, false
	case verb == web.Point || verb == web.Leave:
		l.pointer.follow(command)
	case l.subject == nil:
	case (verb == web.Play || verb == web.Pause) && scripted:
		l.held = verb == web.Pause
		l.skipping = l.skipping && !l.held
	case verb == web.Play || verb == web.Pause:
		l.playing, l.credit = verb == web.Play, 0
	case verb == web.Step && scripted:
		l.held, l.stepping, l.skipping = true, true, false
	case verb == web.Step:
		l.playing = false
		return l.step()
	case verb == web.Reset && scripted: // Only the script can go back on its own run.
	case verb == web.Reset:
		return l.subject.m.Core().Reset(l.w.host.Context())
	default:
		l.handle(command)
	}
	return nil
}

// scripted reports whether the subject is inside a run that a script has called for.
func (l *live) scripted() bool { return l.subject != nil && l.subject.m.Core().Running() }

func (l *live) moving() bool { return l.scripted() && !l.held || !l.scripted() && l.playing }

func (l *live) due() bool {
	return l.changed && l.isOpen() && l.w.options.Audience.Wants() && time.Now().After(l.showFrom)
}

// show sends the page a frame if it is waiting for one. A picture that fails must not end a run, so it only warns.
func (l *live) show() {
	if !l.due() {
		return
	}
	began, frame := time.Now(), &web.Frame{}
	if l.subject != nil {
		const readable = 30 // changes of the clock's last digit in a second
		tick := l.rate() / readable
		if !l.moving() {
			tick = min(tick, l.subject.m.Core().DT())
		}
		var err error
		if frame, err = l.subject.renderer.Frame(tick); err != nil && l.w.host.Context().Err() == nil && !l.subject.failed {
			l.subject.failed = true
			l.w.warn("the page cannot show the model: %v", err)
		}
	}
	frame.Controls = &web.Controls{
		Playing: l.moving(), Scripted: l.scripted(), Speed: l.speed, Hurried: l.hurry() > 1,
		Pointed: l.pointer.followed, Sliders: l.w.sliders(), Selected: l.inspection(),
	}
	l.w.options.Audience.Show(frame)
	// However large the picture, the model keeps at least half of the time.
	l.changed, l.showFrom = false, began.Add(max(shortestShowing, 2*time.Since(began)))
}

func (w *Workbench) sliders() (sliders []web.Slider) {
	for _, p := range w.params {
		if value, isNumber := p.value.(float64); isNumber && p.least < p.most {
			sliders = append(sliders, web.Slider{Name: p.name, Doc: p.doc, Min: p.least, Max: p.most, Default: p.fallback.(float64), Value: value})
		}
	}
	return sliders
}

// writePicture writes an output file, and shows it on the page if there is one.
func (w *Workbench) writePicture(to destination, write func(io.Writer) error) error {
	w.slips.figureOutput = true
	var content bytes.Buffer
	_, err := w.save(to, func(file io.Writer) error {
		if w.live.isOpen() {
			file = io.MultiWriter(file, &content)
		}
		return write(file)
	})
	if err == nil && w.live.isOpen() {
		w.options.Audience.ShowFile(to.name, content.Bytes())
	}
	return err
}

type subject struct {
	m        model
	renderer *picture.Renderer
	failed   bool
}
