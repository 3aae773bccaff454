// Package picture draws models and the results of studies: as figures, as animations, and as frames for the web page.
//
// Each kind of model has an adapter and a constructor, such as [NewWorld] or [NewGrid]. The rest is shared.
package picture

import (
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/plots"
	"github.com/simsh/simsh/plots/scene"
	"github.com/simsh/simsh/plots/web"
)

// adapter is the part of drawing that depends on the kind of model. No method may change the model.
type adapter interface {
	// snapshot copies the present state into a value that encoding/gob can store. An animation takes all its snapshots
	// before it draws the first, so this is the place to gather what the figures share, such as their limits.
	snapshot() (any, error)
	// figure draws a result of snapshot.
	figure(snapshot any) (*plots.Figure, error)
	// frame is the present state for the web page.
	frame(mode frameMode) (web.Frame, error)
	// restart forgets the limits gathered so far.
	restart()
}

// detailer is an adapter whose frames may only sample its cells.
type detailer interface {
	// showDetail has frames hold more of the cells in a box of the least x and y and the greatest, or with nil no more.
	showDetail(box *[4]float64)
}

type frameMode int

const (
	liveFrame frameMode = iota
	firstReplayFrame
	// laterReplayFrame leaves out what the page can work out from the frames before.
	laterReplayFrame
)

// Hooks calls the functions that a script has added to a model's pictures.
type Hooks interface {
	// Draws reports whether Draw would call anything.
	Draws() bool
	Draw(*scene.Canvas) error
	// EachChart makes each figure that stands beside the scene, and passes it to use.
	EachChart(use func(*plots.Figure) error) error
}

// Options are those that every kind of model takes.
type Options struct {
	// Style applies the script's options, such as a title, to a figure.
	Style func(*plots.Figure) error
	// Clock, if not nil, replaces the usual text for the time.
	Clock func(t float64) (string, error)
	// Hooks, if not nil, are the script's own additions to the picture.
	Hooks Hooks
}

// styledFigure is an empty figure with the script's options laid over some defaults.
func (o Options) styledFigure(defaults plots.Options) (*plots.Figure, error) {
	f := plots.New(defaults)
	return f, o.Style(f)
}

// Renderer draws one model, for one call of draw, animate or view.
type Renderer struct {
	model   *engine.Model
	adapter adapter
	options Options
	title   string
	seconds bool // the model's time is in seconds
	// scriptFigure, if not nil, makes the figure that an animation shows in place of the model.
	scriptFigure func() (*plots.Figure, error)
	// resets and frames are the model's counts at the last live frame.
	resets, frames int
}

// Title is the one that the script gave, as plain text.
func (r *Renderer) Title() string { return plots.PlainLabel(r.title) }

// ShowDetail has live frames hold more of the cells in a box of the least x and y and the greatest, or with nil no more.
func (r *Renderer) ShowDetail(box *[4]float64) {
	if a, samples := r.adapter.(detailer); samples {
		a.showDetail(box)
	}
}

// capture is a snapshot with the text of its clock. In an animation it has the charts too, or else only the script's figure.
type capture struct {
	State  any
	Clock  string
	Images []chartImage
}

// Figure draws the present state.
func (r *Renderer) Figure() (*plots.Figure, error) {
	now, err := r.capture(0)
	if err != nil {
		return nil, err
	}
	return r.draw(now)
}

// Frame is the present state for the live page, with a clock that resolves a tick. It is not nil, even with an error.
func (r *Renderer) Frame(tick float64) (*web.Frame, error) {
	// A model that has gone back no longer needs room for a body that flew away, or a value that blew up.
	if r.model.Resets() != r.resets || r.model.Frames() < r.frames {
		r.adapter.restart()
	}
	r.resets, r.frames = r.model.Resets(), r.model.Frames()
	frame, err := r.frame(tick, liveFrame)
	for _, s := range r.series() {
		frame.Charts = append(frame.Charts, r.chart(s))
	}
	return frame, err
}

func (r *Renderer) capture(tick float64) (now capture, err error) {
	err = r.model.WithoutSideEffects(func() (err error) {
		now.State, err = r.adapter.snapshot()
		if err == nil {
			now.Clock, err = r.clock(tick)
		}
		return err
	})
	return now, err
}

func (r *Renderer) draw(now capture) (*plots.Figure, error) {
	f, err := r.adapter.figure(now.State)
	if err != nil {
		return nil, err
	}
	return f, r.style(f, now.Clock)
}

// style gives a figure the script's options, and the clock.
func (r *Renderer) style(f *plots.Figure, clock string) error {
	if err := r.options.Style(f); err != nil {
		return err
	}
	if f.Subtitle != "" && clock != "" {
		f.Subtitle += "  ·  "
	}
	f.Subtitle += clock
	return nil
}

func (r *Renderer) frame(tick float64, mode frameMode) (*web.Frame, error) {
	var frame web.Frame
	err := r.model.WithoutSideEffects(func() (err error) {
		if r.scriptFigure == nil {
			frame, err = r.adapter.frame(mode)
		}
		if err == nil {
			frame.Clock, err = r.clock(tick)
		}
		if err == nil {
			frame.Images, err = r.pageImages()
		}
		return err
	})
	frame.Time = r.model.Time()
	frame.Title = r.Title()
	frame.Clock = plots.PlainLabel(frame.Clock)
	return &frame, err
}
