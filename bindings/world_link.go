package bindings

import (
	"errors"
	"slices"

	"github.com/simsh/simsh/bindings/internal/xslices"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareLinks(w *Workbench) {
	springs := defineLaw(w, "Spring", "A spring, with a damper beside it.", world.Spring{})
	property(springs.definition, "k", declare.NonNegative, "Its stiffness.", func(s *world.Spring) *float64 { return &s.K }).Unit("N/m").Required()
	defaulted(springs.definition, "damping", declare.NonNegative, "The damper's force per unit of the speed of stretching.",
		func(s *world.Spring) *float64 { return &s.Damping }).Unit("kg/s")
	defaulted(springs.definition, "slack", declare.Boolean, "Makes it an elastic cord, such as a bungee, which pulls but never pushes.",
		func(s *world.Spring) *bool { return &s.Slack })
	declareLink(w, springs, "spring", "Joins a body by a spring to another, or to a fixed point.",
		func(s *world.Spring) (*world.Ends, *float64) { return &s.Ends, &s.Length }).Example(`
		local world = sim.world{}
		local bob = world:body{ pos = vec(1.2, 0) }
		local spring = world:spring{ bob, vec(0, 0), k = 10, length = 1 }
		print(spring.force)`)

	rods := defineLaw(w, "Rod", "A massless rod, free to swivel at both ends.", world.Rod{})
	declareLink(w, rods, "rod", "Holds a body at an exact distance from another, or from a fixed point. "+
		"If `length` is not their distance, the next frame first moves them to it.",
		func(r *world.Rod) (*world.Ends, *float64) { return &r.Ends, &r.Length }).Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local bob = world:body{ pos = vec(1, 0) }
		local rod = world:rod{ bob, vec(0, 0) }
		world:when(function() return bob.x end, function() print("tension at the bottom", rod.force) end)
		world:run(1)`)

	ropes := defineLaw(w, "Rope", "A massless rope that does not stretch.", world.Rope{Restitution: 1})
	defaulted(ropes.definition, "restitution", declare.Fraction,
		"Going taut is an impact, with the lower of this and its bodies' restitution. A real rope is near 0.",
		func(r *world.Rope) *float64 { return &r.Restitution })
	declarePulleys(ropes)
	declareLink(w, ropes, "rope",
		"Keeps a body within a distance of another, or of a fixed point. A cord that stretches is a `spring` with `slack = true`.",
		func(r *world.Rope) (*world.Ends, *float64) { return &r.Ends, &r.Length }).Example(`
		local world = sim.world{ dims = 2, gravity = vec(0, -9.8) }
		local heavy, light = world:body{ pos = vec(-0.2, -2), mass = 3 }, world:body{ pos = vec(0.2, -2), mass = 2 }
		local rope = world:rope{ heavy, light, over = { world:body{ radius = 0.2, fixed = true } } }
		print(light.acc, rope.force)`)
}

var endType = declare.OneOf(declare.Loose(bodyType), declare.Loose(vecType)).Described("a body or a fixed point")

func declarePulleys(ropes lawDefinition[world.Rope]) {
	pulley := declare.Map(endType, func(given any) (p world.Pulley, _ error) {
		p.Body, _ = given.(*world.Body)
		p.Point, _ = given.(vec.Vec3)
		return p, nil
	})
	pulleys := declare.ListOf(pulley).Described("a list of bodies and fixed points").Back(func(over []world.Pulley) any {
		return xslices.Map(over, func(p world.Pulley) any { return endB(world.Ends{B: p.Body, Point: p.Point}) })
	})
	over := declare.Getter(ropes.class, "over", pulleys, "Frictionless pulleys, in order from `a` to `b`: fixed points, or bodies, which may move. "+
		"In a flat world the rope wraps a body's `radius`, on the side away from its neighbours.",
		func(f force[world.Rope]) []world.Pulley { return ropes.get(f).Over }).Unit("m").DefaultText("none")
	include(ropes.definition, over, func(r *world.Rope, over []world.Pulley) { r.Over = over })
}

// connectLink sets a link's ends, and returns their present distance, over any pulleys.
func connectLink(m *world.World, law any, ends *world.Ends, a, b any) (length float64, err error) {
	rope, _ := law.(*world.Rope)
	if rope == nil || len(rope.Over) == 0 {
		if err := attachEnds(ends, a, b); err != nil {
			return 0, err
		}
		return ends.FitLength()
	}
	start, startsAtPoint := a.(vec.Vec3)
	if end, endsAtPoint := b.(vec.Vec3); startsAtPoint && endsAtPoint {
		rope.Start = start
		*ends = world.Ends{Point: end}
		return rope.Thread(m)
	}
	if startsAtPoint { // attachEnds will swap the ends, so that the body comes first.
		rope.Over = slices.Clone(rope.Over)
		slices.Reverse(rope.Over)
	}
	if err := attachEnds(ends, a, b); err != nil {
		return 0, err
	}
	return rope.Thread(m)
}

// declareLink declares the ends, length and tension that springs, rods and ropes share, and the method that adds one.
func declareLink[L world.ForceDef](w *Workbench, d lawDefinition[L], method, doc string,
	shared func(*L) (*world.Ends, *float64),
) *declare.Func {
	endA := func(f force[L]) any {
		if rope, isRope := f.Def().(world.Rope); isRope && rope.A == nil {
			return rope.Start
		}
		ends, _ := shared(new(d.get(f)))
		return ends.A
	}
	endsOf := func(f force[L]) world.Ends {
		ends, _ := shared(new(d.get(f)))
		return *ends
	}
	setEnds := func(f force[L], a, b any) error {
		law := d.get(f)
		ends, _ := shared(&law)
		if _, err := connectLink(f.World(), &law, ends, a, b); err != nil {
			return err
		}
		return d.set(f, law)
	}
	a := declare.Field(d.class, "a", endType, "One end.",
		endA,
		func(f force[L], a any) error { return setEnds(f, a, endB(endsOf(f))) }).Unit("m").Positional().Required()
	b := declare.Field(d.class, "b", endType, "The other end.",
		func(f force[L]) any { return endB(endsOf(f)) },
		func(f force[L], b any) error { return setEnds(f, endA(f), b) }).Unit("m").Positional().Required()
	for i, name := range []string{"at_a", "at_b"} {
		property(d.definition, name, vecType, "Where it is attached to that body, in the body's own coordinates.", func(law *L) *vec.Vec3 {
			ends, _ := shared(law)
			return [...]*vec.Vec3{&ends.AtA, &ends.AtB}[i]
		}).Unit("m").DefaultText("the centre")
	}
	length := property(d.definition, "length", declare.NonNegative, "Its length; for a spring, the length at rest.",
		func(law *L) *float64 { _, length := shared(law); return length }).Unit("m").DefaultText("the present distance, over any pulleys")
	declare.Computed(d.class, "force", declare.Number, "Its tension in the present state; negative if it pushes, and 0 once it is removed.",
		force[L].Tension).Unit("N").EvenRemoved()

	return declare.Method1(w.worldClass(), method, doc, d.options(a, b).Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) {
			law := d.read(given)
			ends, span := shared(&law)
			distance, err := connectLink(m, &law, ends, a.Of(given), b.Of(given))
			if err != nil {
				return nil, err
			}
			*span = givenOr(length, given, distance)
			return d.add(m, given, law)
		}).Returns(d.name)
}

// attachEnds sets the ends to two bodies, or to a body and a point in either order.
func attachEnds(ends *world.Ends, a, b any) error {
	if _, point := a.(vec.Vec3); point {
		a, b = b, a
		ends.AtA, ends.AtB = ends.AtB, ends.AtA
	}
	ends.A, _ = a.(*world.Body)
	ends.B, _ = b.(*world.Body)
	ends.Point, _ = b.(vec.Vec3)
	if ends.A == nil {
		return errors.New("one end must be a body, but both are points; give the body itself, not its pos")
	}
	return nil
}

func endB(ends world.Ends) any {
	if ends.B != nil {
		return ends.B
	}
	return ends.Point
}
