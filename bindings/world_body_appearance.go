package bindings

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// declareAppearance declares what a body has for pictures and narration alone.
func declareAppearance(w *Workbench, d *bodyDefinition) {
	trail := declare.OneOf(positiveOrInf, trueAs(math.Inf(1))).Described("true, false or a number of seconds").Back(func(seconds float64) any {
		if seconds == 0 || math.IsInf(seconds, 1) {
			return seconds != 0
		}
		return seconds
	})
	defaulted(d, "trail", trail, "Pictures show its path: all of it, or the last so many seconds.", func(t *world.Traits) *float64 { return &t.Trail }).
		Unit("s")

	type deform = world.Deform
	deforms := &definition[deform, deform]{
		class: declare.NewClass[deform](w.registry, "Deform", "How a body dents. The motion is not affected."),
		base:  world.DefaultDeform(), get: func(d deform) deform { return d },
		set: func(deform, deform) error {
			return fmt.Errorf("deform is set as a whole, as in ball.deform = { softness = 0.1 }")
		},
	}
	defaulted(deforms, "softness", declare.NonNegative, "The share of its size lost for each m/s of impact.",
		func(d *deform) *float64 { return &d.Softness }).Unit("s/m")
	defaulted(deforms, "min", declare.Fraction, "The least share of its size that it keeps.", func(d *deform) *float64 { return &d.Least })
	defaulted(deforms, "recovery", declare.Fraction, "The share of the dent that is recovered in each `interval`.",
		func(d *deform) *float64 { return &d.Recovery })
	defaulted(deforms, "interval", declare.Positive, "The interval for `recovery`.", func(d *deform) *float64 { return &d.Interval }).Unit("s")
	deformType := declare.OneOf(
		trueAs(deforms.base),
		declare.Map(deforms.options(), func(given *declare.Given) (deform, error) { return deforms.read(given), nil }),
		declare.TypeOf(deforms.class),
	).Described("true, false or a table such as { softness = 0.1 }").Back(func(d deform) any {
		if d == (deform{}) || d == deforms.base {
			return d == deforms.base
		}
		return d
	})
	defaulted(d, "deform", deformType, "It looks squashed after an impact, and recovers: see `Deform`.",
		func(t *world.Traits) *deform { return &t.Deform })
	declare.Getter(d.class, "scale", vecType, "The factor on its size along each axis, which is below 1 while it is dented.",
		(*world.Body).Scale)
}
