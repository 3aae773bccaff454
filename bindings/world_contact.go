package bindings

import (
	"fmt"

	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

func declareContacts(w *Workbench, bodies *declare.Class[*world.Body]) {
	type contact = world.Contact
	class := declare.NewClass[contact](w.registry, "Contact", "A point at which a body rests on something.").
		Print(func(c contact) string { return fmt.Sprintf("Contact: at %v, with force %v", c.Point, c.Force) })
	declare.Getter(class, "other", bodyType, "The other body; nil at a plane or a bound.", func(c contact) *world.Body { return c.Other })
	declare.Getter(class, "surface", unlessZero(declare.String), "The name of that plane or bound.",
		func(c contact) string { return c.Surface })
	declare.Getter(class, "point", vecType, "Where they touch.", func(c contact) vec.Vec3 { return c.Point }).Unit("m")
	declare.Getter(class, "normal", vecType, "The unit vector into the body.", func(c contact) vec.Vec3 { return c.Normal })
	declare.Getter(class, "force", vecType, "The force on the body there, with friction.", func(c contact) vec.Vec3 { return c.Force }).
		Unit("N")
	declare.Method0(bodies, "contacts", "The points at which it rests on something, or something on it, as of the last step, or before a run of the first. "+
		"A flat face has several; physics determines only their total force and torque, not how they share it.",
		func(b *world.Body) (any, error) {
			contacts, err := b.Contacts()
			return declare.List(contacts), err
		}).Returns("Contact[]").Example(`
		local world = sim.world{ gravity = vec(0, -9.8) }
		world:plane{}
		local ball = world:body{ pos = vec(0, 0.5), radius = 0.5, mass = 2 }
		world:step()
		print(ball:contacts()[1].force)`)
}
