package bindings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/bindings/internal/live"
	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots/web"
)

const (
	// maxViewed is how many models a notebook keeps in view, and how many of their replays one cell shows.
	maxViewed = 8
	// playSeconds is how long the replay of play lasts.
	playSeconds = 10
)

// viewer is where view, play and pause act: the live page, or a notebook's replays.
type viewer interface {
	View(live.Model, *picture.Renderer) error
	Play(live.Model) error
	Pause(live.Model)
}

func (w *Workbench) viewer() viewer {
	if w.options.Notebook != nil {
		return &w.replays
	}
	return w.live
}

// replays stands in for the live page in a notebook. A cell ends with a replay of each model in view that it has run.
type replays struct {
	w      *Workbench
	viewed []*viewed
	begun  int // the number of replays in this cell
}

type viewed struct {
	model       live.Model
	renderer    *picture.Renderer
	needsReplay bool          // this cell has called view, and no replay has begun since
	playing     bool          // this cell has called play
	clip        *picture.Clip // or nil
	// time and resets are the model's at the end of its last run.
	time   float64
	resets int
}

func (v *viewed) noteTime() {
	v.time = v.model.Core().Time()
	v.resets = v.model.Core().Resets()
}

// jumped reports whether a reset, a restore or a study has moved the model since noteTime.
func (v *viewed) jumped() bool {
	return v.time != v.model.Core().Time() || v.resets != v.model.Core().Resets()
}

func (r *replays) find(m live.Model) *viewed {
	return xslices.Find(r.viewed, func(v *viewed) bool { return v.model.Core() == m.Core() })
}

// View keeps a model's options if renderer is nil. New ones begin a new replay.
func (r *replays) View(m live.Model, renderer *picture.Renderer) (err error) {
	v := r.find(m)
	if v != nil && renderer == nil {
		v.needsReplay = true
		return nil
	}
	if renderer == nil {
		renderer, err = newRenderer(r.w, m, nil)
		if err != nil {
			return err
		}
	}
	if v == nil && len(r.viewed) == maxViewed {
		v = r.viewed[0]
	}
	if v != nil {
		err = r.show(v)
		r.remove(v)
	}
	r.viewed = append(r.viewed, &viewed{model: m, renderer: renderer, needsReplay: true})
	return err
}

func (r *replays) remove(v *viewed) {
	r.viewed = slices.DeleteFunc(slices.Clone(r.viewed), func(other *viewed) bool { return other == v })
}

// Play has the model run when the cell ends. Nil stands for the last one viewed, or else the last one made.
func (r *replays) Play(m live.Model) error {
	if m == nil && len(r.viewed) > 0 {
		m = r.viewed[len(r.viewed)-1].model
	}
	m = cmp.Or(m, r.w.live.Latest)
	if m == nil {
		return live.ErrNothingToPlay
	}
	if err := r.View(m, nil); err != nil {
		return err
	}
	r.find(m).playing = true
	return nil
}

// Pause takes a model out of view. Nil stands for all.
func (r *replays) Pause(m live.Model) {
	for _, v := range r.viewed {
		if m != nil && v.model.Core() != m.Core() {
			continue
		}
		r.remove(v)
		if err := r.show(v); err != nil {
			r.w.warn("there is no replay: %v", err)
		}
	}
}

// follow has a run of a model add to its replay, if the model is in view.
func (r *replays) follow(m live.Model, duration, speed float64, pace *engine.Pace) error {
	v := r.find(m)
	if v == nil || m.Core().Running() { // The run itself refuses to start inside another.
		return nil
	}
	if v.clip != nil && v.jumped() {
		if err := r.show(v); err != nil {
			return err
		}
	}
	if v.clip == nil && !r.begin(v, duration, speed) {
		return nil
	}
	pace.AfterFrame = func() error { return r.sample(v) }
	return r.sample(v)
}

// endRun notes where a run has left a model, which after an error may be within a frame.
func (r *replays) endRun(m live.Model) {
	if v := r.find(m); v != nil {
		v.noteTime()
	}
}

// begin reports whether the cell has room for another replay.
func (r *replays) begin(v *viewed, duration, speed float64) bool {
	v.needsReplay = false
	if r.begun == maxViewed {
		r.w.warnOnce(fmt.Sprintf("a cell shows no more than %d replays of view; put the other runs in another cell", maxViewed))
		return false
	}
	r.begun++
	timeScale := cmp.Or(speed, live.TimeScale(v.model.Core(), duration))
	if !math.IsInf(duration, 0) {
		timeScale = max(timeScale, duration/(picture.MaxClipSeconds-1))
	}
	v.clip = picture.NewFittedClip(v.renderer, timeScale)
	v.noteTime()
	return true
}

func (r *replays) sample(v *viewed) error {
	if v.clip == nil { // A callback has called pause or view.
		return nil
	}
	err := v.clip.Sample()
	if err != nil {
		v.clip = nil
	}
	return err
}

// play runs the models on which the cell has called play.
func (r *replays) play() error {
	for _, v := range r.viewed {
		if !v.playing {
			continue
		}
		core := v.model.Core()
		frames := max(1, int(math.Round(playSeconds*live.TimeScale(core, math.Inf(1))/core.DT())))
		err := advance(r.w, v.model, float64(frames)*core.DT(), 0, func(ctx context.Context, pace engine.Pace) error {
			return core.StepPaced(ctx, frames, pace)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// endCell shows the cell's replays. A model that it has viewed and not run gets one of a single picture.
func (r *replays) endCell() (err error) {
	for _, v := range r.viewed {
		if v.needsReplay && v.clip == nil {
			r.begin(v, 0, 0)
		}
		v.needsReplay = false
		v.playing = false
		err = cmp.Or(err, r.show(v))
	}
	r.begun = 0
	return err
}

func (r *replays) show(v *viewed) error {
	clip := v.clip
	if clip == nil {
		return nil
	}
	v.clip = nil
	return r.w.showClip(clip, !v.jumped())
}

// alsoInNotebook has an animation of any format show a replay of the same run.
func alsoInNotebook(write animationWriter, m model, given *declare.Given) animationWriter {
	return func(w *Workbench, to destination, a *picture.Animation) (int, error) {
		renderer, err := newAnimationRenderer(w, m, given)
		if err != nil {
			return 0, err
		}
		clip := picture.NewClip(renderer, a.Plan)
		a.OnSample = clip.Sample
		count, err := write(w, to, a)
		if err != nil {
			return 0, err
		}
		return count, w.showClip(clip, true)
	}
}

// showClip puts a replay in the notebook. If the model is still at its end, a picture of that goes with it, for where scripts do not run.
func (w *Workbench) showClip(clip *picture.Clip, atEnd bool) error {
	var shown Output
	if atEnd {
		last, err := clip.End()
		if err == nil {
			err = w.showInline(last, func(still Output) { shown = still })
		}
		if err != nil {
			return err
		}
	}
	page, err := clip.Page()
	switch {
	case errors.Is(err, picture.ErrClipTooLarge):
		w.warn(`%v; write one with animate("name.html", …), and open that file`, err)
	case err != nil:
		return err
	default:
		shown.HTML = web.InlineReplay(page)
	}
	if clip.Thinning > 1 && err == nil {
		w.log.Info(fmt.Sprintf("to stay under %d MB, the notebook's replay has one picture in %d; a file from animate has them all",
			picture.MaxClipBytes>>20, clip.Thinning))
	}
	shown.Text = "Replay"
	w.options.Notebook(shown)
	return nil
}
