package bindings

import (
	"cmp"
	"fmt"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

const restitutionDoc = "The share of the closing speed that a bounce gives back. A contact uses the lower of its two surfaces' values."

// frictionProperties declares a surface's coefficients, each of which is nil until it is set.
func frictionProperties[T, D any](d *definition[T, D], place func(*D) *float64, grip func(*D) *world.Grip) {
	property(d, "friction", nilAs(declare.NonNegative, world.Unset),
		"Coulomb's coefficient of sliding friction. A contact uses the lower of the values that its surfaces set.", place).
		DefaultText("the other surface's, or 0")
	coefficient := declare.Map(declare.OrNil(declare.NonNegative), func(value *float64) (world.Coefficient, error) {
		return world.Coefficient{Value: *cmp.Or(value, new(0.0)), IsSet: value != nil}, nil
	}).Back(func(c world.Coefficient) any {
		if !c.IsSet {
			return nil
		}
		return c.Value
	})
	property(d, "static_friction", coefficient, "The coefficient of static friction. If `friction` is not set, it is used for sliding too.",
		func(def *D) *world.Coefficient { return &grip(def).StaticFriction }).DefaultText("its `friction`")
	property(d, "rolling_resistance", coefficient, "With friction, a torque of this × the normal force × the radius resists rolling. "+
		"A contact uses the lower of the values that its surfaces set.",
		func(def *D) *world.Coefficient { return &grip(def).RollingResistance }).DefaultText("the other surface's, or 0")
	defaulted(d, "surface_velocity", vecType, "Makes it a conveyor: friction acts as if its surface moved at this velocity, given in the world's axes.",
		func(def *D) *vec.Vec3 { return &grip(def).SurfaceVelocity }).Unit("m/s")
}

// declareSurface declares what planes and walls share.
func declareSurface[T any](d *definition[T, world.PlaneDef], defaultName string) {
	type def = world.PlaneDef
	defaulted(d, "restitution", declare.Fraction, restitutionDoc, func(p *def) *float64 { return &p.Restitution })
	frictionProperties(d, func(p *def) *float64 { return &p.Friction }, func(p *def) *world.Grip { return &p.Grip })
	property(d, "name", unlessZero(declare.String), "What `hit.surface` calls it.", func(p *def) *string { return &p.Name }).DefaultText(defaultName)
}

// boundsRef is a world's bounds as a script sees them. Changing one of its fields changes the world.
type boundsRef struct {
	world *world.World
	def   world.Bounds // the value being assigned, while world is nil
}

func declareBounds(w *Workbench, worlds *declare.Class[*world.World]) {
	d := &definition[boundsRef, world.Bounds]{
		class: declare.NewClass[boundsRef](w.registry, "Bounds",
			"The box that holds a world's bodies. An axis whose `min` equals its `max` is unbounded."),
		base: world.Bounds{Restitution: 1, Friction: world.Unset},
		get:  func(b boundsRef) world.Bounds { return b.world.Bounds() },
		set:  func(b boundsRef, bounds world.Bounds) error { return b.world.SetBounds(bounds) },
	}
	d.class.Print(func(b boundsRef) string { return fmt.Sprintf("Bounds: from %v to %v", d.get(b).Min, d.get(b).Max) })
	property(d, "min", vecType, "The lowest corner.", func(b *world.Bounds) *vec.Vec3 { return &b.Min }).Unit("m").Required()
	property(d, "max", vecType, "The highest corner.", func(b *world.Bounds) *vec.Vec3 { return &b.Max }).Unit("m").Required()
	defaulted(d, "mode", declare.Enum[world.Mode]("bounce", "wrap", "clamp"),
		"`wrap` brings a body back in at the far side; `clamp` stops its motion into a wall, with no event.",
		func(b *world.Bounds) *world.Mode { return &b.Mode })
	defaulted(d, "restitution", declare.Fraction, restitutionDoc, func(b *world.Bounds) *float64 { return &b.Restitution })
	frictionProperties(d, func(b *world.Bounds) *float64 { return &b.Friction }, func(b *world.Bounds) *world.Grip { return &b.Grip })

	boundsType := declare.OneOf(
		declare.Map(d.options(), func(given *declare.Given) (boundsRef, error) { return boundsRef{def: d.read(given)}, nil }),
		declare.Map(declare.TypeOf(d.class), func(b boundsRef) (boundsRef, error) { return boundsRef{def: d.get(b)}, nil }),
	).Described("a table such as { min = vec(0, 0), max = vec(10, 10) }")
	declare.Field(worlds, "bounds", declare.OrNil(boundsType), "A box that holds the bodies: see `Bounds`.",
		func(m *world.World) *boundsRef {
			if bounds := m.Bounds(); bounds.Min == bounds.Max {
				return nil
			}
			return &boundsRef{world: m}
		},
		func(m *world.World, bounds *boundsRef) error {
			if bounds == nil {
				bounds = &boundsRef{}
			}
			return m.SetBounds(bounds.def)
		}).DefaultText("none")
}

func declarePlane(w *Workbench) {
	d := defineHandle(w, "Plane", "An endless flat surface.", world.DefaultPlane(), (*world.Plane).Def, (*world.Plane).SetDef)
	d.class.Print(func(p *world.Plane) string {
		return fmt.Sprintf("Plane: %v, through %v, facing %v", p, p.Def().Point, p.Def().Normal)
	})
	defaulted(d, "point", vecType, "Any point on it.", func(p *world.PlaneDef) *vec.Vec3 { return &p.Point }).Unit("m")
	defaulted(d, "normal", directionType, "Points to the side on which the bodies stay.",
		func(p *world.PlaneDef) *vec.Vec3 { return &p.Normal })
	declareSurface(d, "`floor` if it faces up, else `plane`")
	addedBy(w, d, "plane", "Adds a plane: by default the floor y = 0.", (*world.World).AddPlane).Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{ normal = vec(0, 1):rotate(math.rad(-30)), name = "slope" }
		local puck = world:body{}
		world:run(1)
		print(puck.speed)`)
}
