package live

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/bindings/internal/xslices"
)

const (
	// maxShown models stand side by side, and the viewer can choose among the last maxListed.
	maxShown  = 4
	maxListed = 8
)

// view is a model that has been viewed, played or followed.
type view struct {
	id       int
	model    Model
	renderer *picture.Renderer // nil until it is first shown
	warned   bool              // the renderer has failed, and that has been reported

	shown bool
	// pinned keeps it in view when another model comes, until the end of the script or the entry.
	pinned bool
	// dismissed says that the viewer has hidden it, so its runs do not bring it back.
	dismissed bool

	playing   bool    // under Idle
	timeScale float64 // the model's time for each second, or 0 for the default
	// credit is the seconds of the wall clock for which the model may go on. It grows with time, and each frame uses some.
	credit float64
	// lastRun is the number of its latest run among those of all models, and resetsThen is its count of resets then.
	lastRun, resetsThen int
	drag                drag
}

// viewOf finds a model's view, or adds one that is not yet shown.
func (l *Loop) viewOf(m Model) *view {
	if v := xslices.Find(l.views, func(v *view) bool { return v.model.Core() == m.Core() }); v != nil {
		return v
	}
	if len(l.views) == maxListed {
		oldest := slices.IndexFunc(l.views, func(v *view) bool { return !v.shown })
		l.views = slices.Delete(l.views, oldest, oldest+1)
	}
	l.viewsMade++
	v := &view{id: l.viewsMade, model: m}
	l.views = append(l.views, v)
	return v
}

// shown lists the views that are on the page, or is nil.
func (l *Loop) shown() (views []*view) {
	for _, v := range l.views {
		if v.shown && !v.dismissed {
			views = append(views, v)
		}
	}
	return views
}

// focus shows a view in place of those that are not pinned. With a nil renderer it keeps the one that it has, or gets the default.
func (l *Loop) focus(v *view, renderer *picture.Renderer) error {
	wasShown := v.shown
	if err := l.show(v, renderer); err != nil || wasShown {
		return err
	}
	for _, other := range l.views {
		if other != v && !other.pinned {
			other.hide()
		}
	}
	v.dismissed = false
	return nil
}

// show adds a view to those on the page, and hides the oldest if there is no room.
func (l *Loop) show(v *view, renderer *picture.Renderer) (err error) {
	if renderer == nil && v.renderer == nil {
		renderer, err = l.Script.NewRenderer(v.model)
		if err != nil {
			return err
		}
	}
	if renderer != nil {
		v.renderer = renderer
		v.warned = false
	}
	shown := slices.DeleteFunc(slices.Clone(l.views), func(other *view) bool { return !other.shown })
	if !v.shown && len(shown) == maxShown {
		shown[0].hide()
	}
	v.shown = true
	l.changed = true
	return nil
}

func (v *view) hide() {
	v.shown = false
	v.playing = false
	v.drag = drag{}
}

// choose shows or hides a model at the viewer's request. The only one shown cannot be hidden.
func (l *Loop) choose(v *view, shown bool) error {
	switch {
	case shown:
		v.dismissed = false
		v.pinned = true
		v.playing = l.Playing()
		return l.show(v, nil)
	case len(l.shown()) < 2:
	case l.scripted(): // Its run must still be paced.
		v.dismissed = true
	default:
		v.hide()
	}
	return nil
}

func (l *Loop) nameOf(v *view) string {
	name := fmt.Sprint(l.Script.KindOf(v.model), " ", v.id)
	if method := v.model.Core().Integrator(); method != nil {
		name += ", " + method.Name
	}
	if v.renderer == nil {
		return name
	}
	return cmp.Or(v.renderer.Title(), name)
}
