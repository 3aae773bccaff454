package bindings

import (
	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// force is a *world.Force whose law is an L, so that each law has a class of its own.
type force[L world.ForceDef] struct{ *world.Force }

// defineLaw begins the class of a law. base holds its defaults.
func defineLaw[L world.ForceDef](w *Workbench, name, doc string, base L) *definition[force[L], L] {
	return defineHandle(w, name, doc, base,
		func(f force[L]) L { return f.Def().(L) },
		func(f force[L], law L) error { return f.SetDef(law) })
}

func addForce[L world.ForceDef](m *world.World, law L) (force[L], error) {
	added, err := m.AddForce(law)
	return force[L]{added}, err
}

// actsOn declares a law's `on`.
func actsOn[L world.ForceDef](w *Workbench, d *definition[force[L], L], place func(*L) *world.Selection) {
	property(d, "on", w.selection(), "The bodies that it acts on.", place).DefaultText("all")
}

// actsBetween declares the `on` of a law of pairs.
func actsBetween[L world.ForceDef](w *Workbench, d *definition[force[L], L], place func(*L) *world.Selection) {
	members := declare.Map(w.selection(), func(s world.Selection) (world.Selection, error) {
		if bodies, _ := s.Bodies(); len(bodies) == 1 {
			w.warnAt(w.host.State(), "this force acts only between the bodies in `on`, so with %v alone it does nothing; "+
				"list both, and give fixed = true to one that must not move", bodies[0])
		}
		return s, nil
	}).Back(selectionValue)
	property(d, "on", members, "The bodies that it acts between.", place).DefaultText("all")
}
