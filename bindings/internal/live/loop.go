// Package live shows running models on a page and carries out the viewer's commands: play, pause, drag, paint and keys.
// It has no HTTP in it; whatever implements [Page] carries the frames and the commands.
//
// A model moves in one of two ways. During a script's own run, [Loop.Pace] serves the page between frames.
// When no script runs, [Loop.Idle] steps the model itself. Neither changes a result.
package live

import (
	"context"
	"errors"
	"slices"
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
	// WantsFrames reports whether a browser has asked for frames since the last Show.
	WantsFrames() bool
	// Show replaces the frames, of which there is one for each model shown, and the controls.
	Show([]*web.Frame, web.Controls)
	// ShowInputs is for a script that has shown no frames yet, and may never get that far.
	ShowInputs([]web.Input)
	// ShowFile adds a picture that was saved, or with no name a PNG that was only shown.
	ShowFile(name string, content []byte)
	Commands() <-chan web.Command
	// Guests lists those who are present, in the order of joining. Their keys include any that were tapped since the last call.
	Guests() []web.Guest
}

// Model is a model of any kind.
type Model interface{ Core() *engine.Model }

// Script is what a Loop needs from the workbench.
type Script interface {
	// NewRenderer draws a model with the default options.
	NewRenderer(Model) (*picture.Renderer, error)
	// KindOf names a model's class.
	KindOf(Model) string
	// Describe fills in the script's inputs, buttons and checks.
	Describe(*web.Controls)
	// SetControl and Press do nothing for a name or a value that the script does not have.
	SetControl(name string, value float64)
	Press(button string) error
	Warn(format string, arguments ...any)
}

// Config configures a Loop.
type Config struct {
	Host   *lua.Host
	Scope  *engine.Scope
	Script Script
	// Page may be nil. With FollowAll it shows whichever model runs.
	Page      Page
	FollowAll bool
}

// Loop holds the models that are on the page or playing behind the prompt. It belongs to the host's goroutine.
type Loop struct {
	Config
	// Latest is the last model made, which is played if none is in view.
	Latest Model
	// Input is the viewer's own.
	Input *Input

	views      []*view // in the order of their IDs
	viewsMade  int
	selected   selection
	guests     []*Guest
	guestReads web.Reads
	touched    bool      // see web.Controls
	changed    bool      // since the last frames were shown
	nextFrames time.Time // the earliest at which to show more
	pacer
}

const (
	// minFrameInterval is the least time between frames: a screen shows no more.
	minFrameInterval = time.Second / 62
	// pollInterval is how often a playing model moves on, and a waiting page is looked for.
	pollInterval = 4 * time.Millisecond
)

// New returns a loop with no model.
func New(config Config) *Loop {
	return &Loop{Config: config, Input: newInput(new(web.Reads)), pacer: pacer{speed: 1}}
}

// IsOpen reports whether there is a page, and it is open.
func (l *Loop) IsOpen() bool { return l.Page != nil && l.Page.IsOpen() }

// Playing reports whether Idle advances any model.
func (l *Loop) Playing() bool {
	return slices.ContainsFunc(l.views, func(v *view) bool { return v.playing })
}

// View opens the page and shows a model on it, beside any others that the same script or entry has asked for. The renderer may be nil.
func (l *Loop) View(m Model, renderer *picture.Renderer) error {
	v := l.viewOf(m)
	if err := l.focus(v, renderer); err != nil {
		return err
	}
	v.pinned = true
	if l.Page == nil {
		l.Script.Warn("view() does nothing in a sweep, or in a sandbox without --view")
		return nil
	}
	var err error
	if !l.FollowAll {
		err = l.Page.Open(l.Host.Context())
	}
	l.sendFrames()
	return err
}

// ErrNothingToPlay is the error of Play when there is no model.
var ErrNothingToPlay = errors.New("there is nothing to play; make a model first, such as world = sim.world{}")

// Play has Idle advance a model. Nil stands for those in view, or else the latest.
func (l *Loop) Play(m Model) error {
	if m == nil && l.shown() != nil {
		l.setPlaying(true, l.shown()...)
		return nil
	}
	if m == nil {
		m = l.Latest
	}
	if m == nil {
		return ErrNothingToPlay
	}
	v := l.viewOf(m)
	err := l.focus(v, nil)
	l.setPlaying(err == nil, v)
	return err
}

// Pause ends Play. Nil stands for every model.
func (l *Loop) Pause(m Model) {
	for _, v := range l.views {
		v.playing = v.playing && m != nil && v.model.Core() != m.Core()
	}
}

func (l *Loop) setPlaying(on bool, views ...*view) {
	l.addCredit()
	for _, v := range views {
		v.playing = on
		v.credit = 0
	}
}

// Idle plays the models and serves the page until a request comes, which it returns. An error, or the end of ctx, pauses them.
func (l *Loop) Idle(ctx context.Context, requests <-chan func()) (request func(), err error) {
	l.changed = true
	l.endScriptedRuns()
	for _, v := range l.views {
		v.pinned = false
	}
	if l.FollowAll && l.shown() == nil && l.Latest != nil {
		err = l.focus(l.viewOf(l.Latest), nil)
	}
	var polls <-chan time.Time
	if l.IsOpen() || l.Playing() {
		ticker := time.NewTicker(pollInterval)
		defer ticker.Stop()
		polls = ticker.C
	}
	// Each turn begins with the models, so that a stream of requests cannot starve them.
	for err == nil && request == nil {
		l.addCredit()
		l.readGuests()
		if l.mostBehind() != nil || l.framesDue() || l.guestEventsDue() {
			err = l.inHost(ctx, l.catchUp)
			if err != nil {
				break
			}
		}
		select {
		case <-ctx.Done():
			l.Pause(nil)
			return nil, nil
		case request = <-requests:
		case command := <-l.commands():
			err = l.Execute(ctx, command)
		case <-polls:
		}
	}
	if err != nil {
		l.Pause(nil)
	}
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

// mostBehind is the playing model whose next frame is the longest overdue, or nil if none is due.
func (l *Loop) mostBehind() (found *view) {
	for _, v := range l.views {
		if v.playing && v.credit >= 0 && (found == nil || v.credit > found.credit) {
			found = v
		}
	}
	return found
}

// catchUp takes the frames that are due, but leaves time for the prompt if the models cannot keep up.
func (l *Loop) catchUp() error {
	if err := l.notifyGuestListeners(); err != nil {
		return err
	}
	for began := time.Now(); l.mostBehind() != nil && time.Since(began) < minFrameInterval; {
		if err := l.step(l.mostBehind()); err != nil {
			return err
		}
	}
	l.sendFrames()
	return nil
}

func (l *Loop) step(v *view) error {
	core := v.model.Core()
	before := core.Time()
	err := core.Step(l.Host.Context(), 1)
	v.playing = v.playing && !core.Stopped()
	l.afterFrame(v, max(core.Time()-before, 0))
	return err
}

// afterFrame follows each frame of a model, which advanced it by an interval.
func (l *Loop) afterFrame(v *view, interval float64) {
	v.credit -= interval / (l.rate(v) * l.fastForward())
	v.drag.pull(l.rate(v))
	l.forgetTaps()
	l.changed = true
}

// scripted reports whether a model is inside a run that a script has called for.
func (l *Loop) scripted() bool {
	return slices.ContainsFunc(l.views, func(v *view) bool { return v.shown && v.model.Core().Running() })
}

func (l *Loop) moving() bool {
	if l.scripted() {
		return !l.paused
	}
	return l.Playing()
}
