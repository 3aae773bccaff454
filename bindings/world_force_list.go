package bindings

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// describeForces lists a world's forces by name, with the count of each name that several have.
func describeForces(m *world.World) string {
	const mostListed = 12
	var names []string
	counts := map[string]int{}
	if m.Gravity() != (vec.Vec3{}) {
		names = append(names, "gravity")
	}
	for _, f := range m.Forces() {
		name := f.Name()
		if name != f.Kind() {
			name += " (" + f.Kind() + ")"
		}
		counts[name]++
		if counts[name] == 1 {
			names = append(names, name)
		}
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] = fmt.Sprintf("%s × %d", name, counts[name])
		}
	}
	if len(names) > mostListed {
		names = append(names[:mostListed], fmt.Sprint("and ", len(names)-mostListed, " more"))
	}
	return strings.Join(names, ", ")
}

func declareForceQueries(w *Workbench) {
	type entry = world.BodyForce
	class := declare.NewClass[entry](w.registry, "BodyForce", "One arrow of a free-body diagram.").
		Print(func(e entry) string { return fmt.Sprintf("BodyForce: %s, %v N at %v", e.Name, e.Force, e.Point) })
	declare.Getter(class, "name", declare.String, "A force's name, or `gravity`, `normal` or `friction`. "+
		"The force that holds a fixed body is `support`, and that which moves a driven body is `motion`.", func(e entry) string { return e.Name })
	declare.Getter(class, "force", vecType, "The force on the body.", func(e entry) vec.Vec3 { return e.Force }).Unit("N")
	declare.Getter(class, "point", vecType, "Where it acts, in the world.", func(e entry) vec.Vec3 { return e.Point }).Unit("m")

	bodies := declare.ClassOf[*world.Body](w.registry)
	declare.Computed(bodies, "net_force", vecType, "The sum of all the forces in the present state, with contacts, rods and joints.",
		(*world.Body).NetForce).Unit("N")
	declare.Computed(bodies, "acc", vecType, "The acceleration of its centre in the present state, from `net_force`.", (*world.Body).Acceleration).Unit("m/s²")
	declare.Method0(bodies, "forces", "Its free-body diagram: each force that is not zero. They sum to `net_force`. "+
		"In a pile, a contact's forces are averaged over the last step.",
		func(b *world.Body) (any, error) {
			forces, err := b.Forces()
			return declare.List(forces), err
		}).Returns("BodyForce[]").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		local bob = world:body{ pos = vec(0, -1), vel = vec(2, 0) }
		world:rod{ bob, vec(0, 0), name = "string" }
		for _, entry in ipairs(bob:forces()) do print(entry.name, entry.force) end
		print(bob.acc)`)
	declare.Query0(w.worldClass(), "forces", "The handles of the forces, springs, rods, ropes, joints, tracks and gears, oldest first.",
		func(m *world.World) []any {
			handles := []any{}
			for _, f := range m.Forces() {
				if wrap := w.forceHandles[reflect.TypeOf(f.Def())]; wrap != nil {
					handles = append(handles, wrap(f))
				}
			}
			return handles
		}).Returns("Handle[]")
}
