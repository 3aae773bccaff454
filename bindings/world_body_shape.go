package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// capsule is the shape of that name, or the zero value for a body that is none.
type capsule struct{ radius, length float64 }

func declareCapsule(w *Workbench, d *bodyDefinition) {
	class := declare.NewClass[capsule](w.registry, "Capsule", "A cylinder along its body's own y axis, with round ends.").
		ReadOnly("give the body a whole new capsule").
		Print(func(c capsule) string { return fmt.Sprintf("Capsule: radius %g, length %g", c.radius, c.length) })
	radius := declare.Getter(class, "radius", declare.Positive, "Its radius.", func(c capsule) float64 { return c.radius }).Unit("m").
		Required()
	length := declare.Getter(class, "length", declare.Positive, "The length of the straight part.",
		func(c capsule) float64 { return c.length }).Unit("m").Required()
	shape := declare.OneOf(declare.TypeOf(class), declare.Map(declare.Options(radius, length), func(given *declare.Given) (capsule, error) {
		return capsule{radius.Of(given), length.Of(given)}, nil
	})).Described("a table such as { radius = 0.1, length = 1 }")

	option := declare.Field(d.class, "capsule", unlessZero(shape), "Makes it a capsule: see `Capsule`.",
		func(b *world.Body) capsule {
			if t := b.Traits(); t.Length > 0 {
				return capsule{t.Radius, t.Length}
			}
			return capsule{}
		},
		func(b *world.Body, c capsule) error {
			traits := b.Traits()
			traits.Radius, traits.Length = c.radius, c.length
			return b.SetTraits(traits)
		})
	include(d, option, func(t *world.Traits, c capsule) { t.Radius, t.Length = c.radius, c.length })
}
