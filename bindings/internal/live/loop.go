// Package live shows a running model on a page and carries out the viewer's commands: play, pause, drag, paint and rerun.
// It has no HTTP in it; whatever implements [Page] carries the frames and the commands.
//
// A model moves in one of two ways. During a script's own run, [Loop.Pace] serves the page between frames.
// When no script runs, [Loop.Idle] steps the model itself. Neither changes a result.
package live

import (
	"cmp"
	"context"
	"errors"
	"time"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua"
	"github.com/simsh/simsh/plots/web"
)

// Page is the browser's side of the loop. No method but Open may block.
type Page interface {
	// Open serves the page, if that has not been done, and tells the user where it is.
	Open(context.Context) error
	// IsOpen reports whether Open has succeeded.
	IsOpen() bool
	// WantsFrame reports whether a browser has asked for a frame since the last Show.
	WantsFrame() bool
	Show(*web.Frame)
	// ShowFile adds a picture that was saved, or with no name a PNG that was only shown.
	ShowFile(name string, content []byte)
	Commands() <-chan web.Command
}

// Model is a model of any kind.
type Model interface{ Core() *engine.Model }

// Config is what a Loop needs from the workbench.
type Config struct {
	Host *lua.Host
	// Page may be nil. With FollowAll it shows whichever model runs.
	Page      Page
	FollowAll bool
	// NewRenderer draws a model with the default options.
	NewRenderer func(Model) (*picture.Renderer, error)
	Sliders     func() []web.Slider
	Warn        func(format string, arguments ...any)
}

// Loop holds the model that is on the page or playing behind the prompt. It belongs to the host's goroutine.
type Loop struct {
	Config
	// Latest is the last model made, which is played if none is in view.
	Latest  Model
	Pointer Pointer

	model     Model // nil until one is viewed or played
	renderer  *picture.Renderer
	warned    bool      // that the renderer fails
	playing   bool      // under Idle
	changed   bool      // since the last frame was shown
	nextFrame time.Time // the earliest at which to show another
	pacer
	drag drag
}

const (
	// minFrameInterval is the least time between frames: a screen shows no more.
	minFrameInterval = time.Second / 62
	// pollInterval is how often a playing model moves on, and a waiting page is looked for.
	pollInterval = 4 * time.Millisecond
)

// New returns a loop with no model.
func New(config Config) *Loop {
	return &Loop{Config: config, pacer: pacer{speed: 1}, drag: drag{selected: noBody}}
}

// IsOpen reports whether there is a page, and it is open.
func (l *Loop) IsOpen() bool { return l.Page != nil && l.Page.IsOpen() }

// Playing reports whether Idle advances the model.
func (l *Loop) Playing() bool { return l.playing }

// Shows reports whether a model is the one in view.
func (l *Loop) Shows(m Model) bool { return l.model != nil && l.model.Core() == m.Core() }

// focus puts a model in view. With a nil renderer it keeps the one that it has, or gets the default.
func (l *Loop) focus(m Model, renderer *picture.Renderer) (err error) {
	if renderer == nil {
		if l.Shows(m) {
			return nil
		}
		renderer, err = l.NewRenderer(m)
		if err != nil {
			return err
		}
	}
	if !l.Shows(m) {
		l.playing = false
		l.drag = drag{selected: noBody}
		l.timeScale = 0
	}
	l.model = m
	l.renderer = renderer
	l.warned = false
	l.changed = true
	return nil
}

// View opens the page and shows a model on it. The renderer may be nil.
func (l *Loop) View(m Model, renderer *picture.Renderer) error {
	if err := l.focus(m, renderer); err != nil {
		return err
	}
	if l.Page == nil {
		l.Warn("view() does nothing in a sweep, or in a sandbox without --view")
		return nil
	}
	var err error
	if !l.FollowAll {
		err = l.Page.Open(l.Host.Context())
	}
	l.sendFrame()
	return err
}

// Play has Idle advance a model. Nil stands for the one in view, or else the latest.
func (l *Loop) Play(m Model) error {
	m = cmp.Or(m, l.model, l.Latest)
	if m == nil {
		return errors.New("there is nothing to play; make a model first, such as world = sim.world{}")
	}
	err := l.focus(m, nil)
	l.playing = err == nil
	l.credit = 0
	l.creditedAt = time.Now()
	return err
}

// Pause ends Play.
func (l *Loop) Pause() { l.playing = false }

// Idle plays the model and serves the page until a request comes, which it returns. An error, or the end of ctx, pauses the model.
func (l *Loop) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	l.changed = true
	l.pacer = pacer{speed: l.speed, timeScale: l.timeScale, credit: l.credit, creditedAt: l.creditedAt}
	if l.FollowAll && l.model == nil && l.Latest != nil {
		err = l.focus(l.Latest, nil)
	}
	var polls <-chan time.Time
	if l.IsOpen() || l.playing {
		ticker := time.NewTicker(pollInterval)
		defer ticker.Stop()
		polls = ticker.C
	}
	// Each turn begins with the model, so that a stream of requests cannot starve it.
	for err == nil && request == nil {
		l.addCredit(l.playing)
		if l.playing && l.credit >= 0 || l.frameDue() {
			err = l.inHost(ctx, l.catchUp)
			if err != nil {
				break
			}
		}
		select {
		case <-ctx.Done():
			l.playing = false
			return nil, nil
		case request = <-requests:
		case command := <-l.commands():
			err = l.Execute(ctx, command)
		case <-polls:
		}
	}
	l.playing = l.playing && err == nil
	return request, err
}

// inHost runs work that may call the script's functions.
func (l *Loop) inHost(ctx context.Context, work func() error) error {
	return l.Host.Do(ctx, func(L *glua.LState) {
		if err := l.Host.WithInterruptGrace(func(context.Context) error { return work() }); err != nil {
			l.Host.Raise(L, err)
		}
	})
}

// catchUp takes the frames that are due, but leaves time for the prompt if the model cannot keep up.
func (l *Loop) catchUp() error {
	for began := time.Now(); l.playing && l.credit >= 0 && time.Since(began) < minFrameInterval; {
		if err := l.step(); err != nil {
			return err
		}
	}
	l.sendFrame()
	return nil
}

func (l *Loop) step() error {
	core := l.model.Core()
	before := core.Time()
	err := core.Step(l.Host.Context(), 1)
	l.playing = l.playing && !core.Stopped()
	l.afterFrame(max(core.Time()-before, 0))
	return err
}

// afterFrame follows each frame of the model, which advanced it by an interval.
func (l *Loop) afterFrame(interval float64) {
	l.credit -= interval / (l.rate() * l.fastForward())
	l.changed = true
	l.drag.pull(l.rate())
}

// scripted reports whether the model is inside a run that a script has called for.
func (l *Loop) scripted() bool { return l.model != nil && l.model.Core().Running() }

func (l *Loop) moving() bool {
	if l.scripted() {
		return !l.paused
	}
	return l.playing
}

func (l *Loop) frameDue() bool {
	return l.changed && l.IsOpen() && l.Page.WantsFrame() && time.Now().After(l.nextFrame)
}

// sendFrame gives the page a frame if it is waiting for one.
func (l *Loop) sendFrame() {
	if !l.frameDue() {
		return
	}
	began := time.Now()
	frame := l.render()
	frame.Controls = &web.Controls{
		Playing: l.moving(), Scripted: l.scripted(), Speed: l.speed, FastForward: l.fastForward() > 1,
		FollowsPointer: l.Pointer.read, Sliders: l.Sliders(), Selected: describeBody(l.body(l.drag.selected)),
	}
	l.Page.Show(frame)
	l.changed = false
	// However large the picture, the model keeps at least half of the time.
	l.nextFrame = began.Add(max(minFrameInterval, 2*time.Since(began)))
}

// render only warns of a picture that fails, since that must not end a run.
func (l *Loop) render() *web.Frame {
	if l.model == nil {
		return &web.Frame{}
	}
	const readable = 30 // changes of the clock's last digit in a second
	tick := l.rate() / readable
	if !l.moving() {
		tick = min(tick, l.model.Core().DT())
	}
	frame, err := l.renderer.Frame(tick)
	if err != nil && l.Host.Context().Err() == nil && !l.warned {
		l.warned = true
		l.Warn("the page cannot show the model: %v", err)
	}
	return frame
}
