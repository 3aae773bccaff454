package bindings

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// declareLook declares what a body has for pictures and narration alone.
func declareLook(w *Workbench, d *definition[*world.Body, world.Traits]) {
	trail := declare.OneOf(declare.AnyNumber.Where("a positive number", func(x float64) bool { return x > 0 }), declare.Map(declare.Boolean, func(on bool) (float64, error) {
		return map[bool]float64{true: math.Inf(1)}[on], nil
	})).Described("true, false or a number of seconds").Back(func(seconds float64) any {
		if seconds == 0 || math.IsInf(seconds, 1) {
			return seconds != 0
		}
		return seconds
	})
	defaulted(d, "trail", trail, "Pictures show its path: all of it, or so many seconds.", func(t *world.Traits) *float64 { return &t.Trail })

	type deform = world.Deform
	dents := &definition[deform, deform]{
		class: declare.NewClass[deform](w.registry, "Deform", "How a body dents. The motion is not affected."),
		base:  world.DefaultDeform(), get: func(d deform) deform { return d },
		set: func(deform, deform) error {
			return fmt.Errorf("deform is set as a whole, as in ball.deform = { softness = 0.1 }")
		},
	}
	defaulted(dents, "softness", declare.NonNegative, "The share of its size lost for each m/s of impact.", func(d *deform) *float64 { return &d.Softness }).Unit("s/m")
	defaulted(dents, "min", declare.Fraction, "The least share of its size that it keeps.", func(d *deform) *float64 { return &d.Least })
	defaulted(dents, "recovery", declare.Fraction, "The share of the dent that goes in each interval.", func(d *deform) *float64 { return &d.Recovery })
	defaulted(dents, "interval", declare.Positive, "That interval.", func(d *deform) *float64 { return &d.Interval }).Unit("s")
	deformType := declare.OneOf(
		declare.Map(declare.Boolean, func(on bool) (deform, error) { return map[bool]deform{true: dents.base}[on], nil }),
		declare.Map(dents.options(), func(given *declare.Given) (deform, error) { return dents.read(given), nil }),
		declare.TypeOf(dents.class),
	).Described("true, false or a table such as { softness = 0.1 }").Back(func(d deform) any {
		if d == (deform{}) || d == dents.base {
			return d == dents.base
		}
		return d
	})
	defaulted(d, "deform", deformType, "It looks squashed after an impact, and recovers: see `Deform`.", func(t *world.Traits) *deform { return &t.Deform })
	declare.Getter(d.class, "scale", vecType, "The factor on its size along each axis, which is below 1 while it is dented.", (*world.Body).Scale)
}

func declareNarration(w *Workbench) {
	type narration = world.Narration
	d := &definition[*world.Narrator, narration]{
		class: inheritHandle(w, declare.NewClass[*world.Narrator](w.registry, "Narrator", "Prints impacts in words.")),
		base:  narration{Hard: world.DefaultHardSpeed}, get: (*world.Narrator).Narration,
		set: func(n *world.Narrator, def narration) error { n.SetNarration(def); return nil },
	}
	part(d, "on", w.selection(), "The bodies to tell of.", func(n *narration) *world.Selection { return &n.On }).DefaultText("all")
	defaulted(d, "hard", declare.NonNegative, "The closing speed above which an impact is hard.", func(n *narration) *float64 { return &n.Hard }).Unit("m/s")
	declare.Method1(declare.ClassOf[*world.World](w.registry), "narrate", "Prints each impact in words.", d.options().Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			return m.Narrate(d.read(given), func(sentence string) error {
				_, err := fmt.Fprintln(w.options.Stdout, sentence)
				return err
			}), nil
		}).Returns("Narrator").Example(`
		local world = sim.world{ bounds = { min = vec(0, 0), max = vec(4, 3) } }
		world:body{ name = "the ball", pos = vec(1, 1), vel = vec(2, 1), radius = 0.2, deform = true }
		world:narrate()
		world:run(3)`)
}
