package bindings

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/lua/declare"
	"github.com/simsh/simsh/plots"
)

// pictureKinds says how each kind of model is drawn.
var pictureKinds = []pictureKind{worldPictures, equationPictures, cellPictures}

// artist draws one model for one call of draw or animate. All the snapshots are taken before the first figure is
// asked for, so snapshot can gather what every figure must share, such as limits that hold the whole motion.
type artist[S any] struct {
	// snapshot copies the present state, and changes nothing in the model. An animation keeps it in a file, by encoding/gob.
	snapshot func() (S, error)
	// figure draws a snapshot. The clock and the script's figure options are added to it afterwards.
	figure func(S) (*plots.Figure, error)
	// seconds says that the model's time is in seconds.
	seconds bool
}

// pictureKind is made by picturesOf.
type pictureKind struct {
	options []pictureSetting
	draws   func(model) bool
	open    func(w *Workbench, m model, given *declare.Given) (studio, error)
}

// picturesOf joins the models of type T to draw and animate. Its options are refused for other kinds that do not list them.
func picturesOf[T model, S any](hire func(w *Workbench, m T, given *declare.Given) (artist[S], error), options ...pictureSetting) pictureKind {
	return pictureKind{
		options: options,
		draws:   func(m model) bool { _, ok := m.(T); return ok },
		open: func(w *Workbench, m model, given *declare.Given) (studio, error) {
			a, err := hire(w, m.(T), given)
			return &sitting[S]{artist: a, w: w, m: m, given: given}, err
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

var drawClock = declare.Option("clock", declare.OneOf(declare.Loose(declare.Boolean), declare.Loose(declare.Callback("fun(t: number): string"))).
	Described("true, false or a function of the time that returns text"), "Shows the time under the title. A function words it.").DefaultText("true")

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
	declare.Method1(declare.ClassOf[model](w.registry), "draw", "A figure of the present state. Drawing never changes a run.",
		declare.Options(entries...).Arg("options"),
		func(m model, given *declare.Given) (any, error) {
			s, err := w.openStudio(m, given)
			if err != nil {
				return nil, err
			}
			return s.still()
		}).Returns("Figure").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{ restitution = 0.8 }
		world:body{ pos = vec(0, 2), vel = vec(1, 0), radius = 0.1, trail = true }
		world:run(3)
		world:draw{ title = "A bouncing ball" }:save("ball.png")`)
	declareAnimate(w, entries)
	declareLedgerPlot(w)
	declareEquationTrail[odeModel](w)
	declareEquationTrail[mapModel](w)
}

// studio is a sitting of any type.
type studio interface {
	still() (*plots.Figure, error)
	film(script screenplay, show func(f *plots.Figure, count int) error) error
}

func (w *Workbench) openStudio(m model, given *declare.Given) (studio, error) {
	own := slices.IndexFunc(pictureKinds, func(kind pictureKind) bool { return kind.draws(m) })
	if own < 0 {
		return nil, declare.Errorf("this kind of model has no picture")
	}
	for _, kind := range pictureKinds {
		for _, option := range kind.options {
			if name, _ := option.entry(); option.In(given) && !slices.Contains(pictureKinds[own].options, option) {
				return nil, declare.Errorf("the option %q is for another kind of model; leave it out", name)
			}
		}
	}
	if _, err := newFigure(given); err != nil {
		return nil, err
	}
	return pictureKinds[own].open(w, m, given)
}

// sitting is an artist at work on a model.
type sitting[S any] struct {
	artist[S]
	w     *Workbench
	m     model
	given *declare.Given
}

// moment is a snapshot with what the clock read.
type moment[S any] struct {
	State S
	Clock string
}

// capture takes a moment, on a clock that can tell apart times a tick apart.
func (s *sitting[S]) capture(tick float64) (now moment[S], err error) {
	core := s.m.Core()
	err = core.WithoutSideEffects(func() (err error) {
		if now.State, err = s.snapshot(); err != nil {
			return err
		}
		switch clock := drawClock.Of(s.given); {
		case clock == false:
		case clock != true && clock != nil:
			now.Clock, err = callWithin(s.w, s.m, textType, "the clock's result", clock.(*glua.LFunction), glua.LNumber(core.Time()))
		case core.Integrator() == nil:
			now.Clock = fmt.Sprintf("frame %d", core.Frames())
		default:
			now.Clock = clockText(core.Time(), tick, s.seconds)
		}
		return err
	})
	return now, err
}

func (s *sitting[S]) develop(now moment[S]) (*plots.Figure, error) {
	f, err := s.figure(now.State)
	if err != nil {
		return nil, err
	}
	if err := s.given.Apply(f); err != nil {
		return nil, err
	}
	if f.Subtitle != "" && now.Clock != "" {
		f.Subtitle += "  ·  "
	}
	f.Subtitle += now.Clock
	return f, nil
}

func (s *sitting[S]) still() (*plots.Figure, error) {
	now, err := s.capture(0)
	if err != nil {
		return nil, err
	}
	return s.develop(now)
}

// clockText gives the time to the decimal place of a tick, so that a running clock keeps its width; with no tick, to six digits.
func clockText(t, tick float64, seconds bool) string {
	unit := struct {
		name string
		size float64
	}{"", 1}
	if seconds {
		// Hours and days would be a guess, since a script may count in days or years itself.
		scale := 100 * tick
		if tick == 0 {
			scale = t
		}
		unit.name = " s"
		for _, name := range []string{" ms", " µs", " ns", " ps", " fs"} {
			if scale > 0 && scale < 0.1*unit.size {
				unit.name, unit.size = name, unit.size/1000
			}
		}
	}
	t, tick = t/unit.size, tick/unit.size
	text := strconv.FormatFloat(t, 'g', 6, 64)
	if places := math.Ceil(-math.Log10(tick) - 1e-9); math.Abs(places) < 5 {
		if shifted := tick * math.Pow(10, places); shifted < 3 && math.Abs(shifted-math.Round(shifted)) > 1e-6 {
			places++
		}
		text = strconv.FormatFloat(t, 'f', int(max(places, 0)), 64)
	} else if tick != 0 {
		text = strconv.FormatFloat(t, 'e', 3, 64)
	}
	return "t = " + strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(text) + unit.name
}
