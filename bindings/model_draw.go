package bindings

import (
	"context"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/bindings/internal/picture"
	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// pictureKinds says how each kind of model is drawn.
var pictureKinds = []pictureKind{worldPictures, equationPictures, cellPictures, pdePictures}

// pictureKind is made by picturesOf.
type pictureKind struct {
	options     []pictureSetting
	draws       func(model) bool
	newRenderer func(model, picture.Options, *declare.Given) (*picture.Renderer, error)
}

// picturesOf joins the models of type T to draw, animate and view. Its options are refused for kinds that do not list them.
func picturesOf[T model](create func(T, picture.Options, *declare.Given) (*picture.Renderer, error), own ...pictureSetting) pictureKind {
	return pictureKind{
		options: own,
		draws:   func(m model) bool { _, ok := m.(T); return ok },
		newRenderer: func(m model, options picture.Options, given *declare.Given) (*picture.Renderer, error) {
			return create(m.(T), options, given)
		},
	}
}

// pictureSetting is a pictureOption of any type.
type pictureSetting interface {
	In(*declare.Given) bool
	entry() (name string, entry declare.Entry)
}

// pictureOption is an option of draw and animate that only some kinds of model take. Its name must be unlike any other's.
type pictureOption[V any] struct {
	*declare.Setting[V]
	name string
}

func newPictureOption[V any](name string, t declare.Type[V], doc string) pictureOption[V] {
	return pictureOption[V]{declare.Option(name, t, doc), name}
}

func (o pictureOption[V]) entry() (string, declare.Entry) { return o.name, o.Setting }

var drawClock = declare.Option("clock",
	declare.OneOf(declare.Loose(declare.Boolean), declare.Loose(declare.Callback("fun(t: number): string"))).
		Described("true, false or a function of the time that returns text"),
	"Shows the time under the title. A function of the time gives the text to show.").DefaultText("true")

func declarePictures(w *Workbench) {
	entries := []declare.Entry{drawClock}
	for _, kind := range pictureKinds {
		for _, option := range kind.options {
			if _, entry := option.entry(); !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
	}
	entries = append(entries, declare.ClassOf[*plots.Figure](w.registry))
	declare.Method1(w.modelClass(), "draw", "A figure of the present state. Drawing never changes a run.",
		declare.Options(entries...).Arg("options"),
		func(m model, given *declare.Given) (any, error) { return w.drawModel(m, given) },
	).Returns("Figure").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{ restitution = 0.8 }
		world:body{ pos = vec(0, 2), vel = vec(1, 0), radius = 0.1, trail = true }
		world:run(3)
		world:draw{ title = "A bouncing ball" }:save("ball.png")`)
	declareAnimate(w, entries)
	declareView(w, entries)
}

func (w *Workbench) drawModel(m model, given *declare.Given) (*plots.Figure, error) {
	renderer, err := newRenderer(w, m, given)
	if err != nil {
		return nil, err
	}
	return renderer.Figure()
}

// newRenderer reads the options of draw, animate or view, which may be nil.
func newRenderer(w *Workbench, m model, given *declare.Given) (*picture.Renderer, error) {
	own := slices.IndexFunc(pictureKinds, func(kind pictureKind) bool { return kind.draws(m) })
	if own < 0 {
		return nil, declare.Errorf("this kind of model has no picture")
	}
	for _, kind := range pictureKinds {
		for _, option := range kind.options {
			name, _ := option.entry()
			if option.In(given) && animateFigure.In(given) {
				return nil, declare.Errorf("the option %q is for a picture of the model, and figure replaces that; leave it out", name)
			}
			if option.In(given) && !slices.Contains(pictureKinds[own].options, option) {
				return nil, declare.Errorf("the option %q is for another kind of model; leave it out", name)
			}
		}
	}
	options := picture.Options{Style: func(f *plots.Figure) error { return given.Apply(f) }, Hooks: drawHooks{w, m}}
	if fn, ok := drawClock.Of(given).(*glua.LFunction); ok {
		options.Clock = func(t float64) (string, error) {
			return callInModel(w, m, textType, "the clock's result", fn, glua.LNumber(t))
		}
	} else if drawClock.Of(given) == false {
		options.Clock = func(float64) (string, error) { return "", nil }
	}
	return pictureKinds[own].newRenderer(m, options, given)
}

// ShowLatest shows a figure of the last model that was made, if there is one.
func (w *Workbench) ShowLatest(ctx context.Context) error {
	if w.live.Latest == nil {
		return nil
	}
	return w.doInHost(ctx, func() error {
		figure, err := w.drawModel(w.live.Latest, nil)
		if err != nil {
			return err
		}
		return w.showFigure(figure)
	})
}
