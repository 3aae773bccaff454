package bindings

import (
	"reflect"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua/declare"
)

// force is a *world.Force whose law is an L, so that each law has a class of its own.
type force[L world.ForceDef] struct{ *world.Force }

// lawDefinition is that of a force's class. The force's name is no part of its law.
type lawDefinition[L world.ForceDef] struct {
	*definition[force[L], L]
	givenName *declare.Setting[string]
}

// defineLaw begins the class of a law. base holds its defaults.
func defineLaw[L world.ForceDef](w *Workbench, name, doc string, base L) lawDefinition[L] {
	d := defineHandle(w, name, doc, base,
		func(f force[L]) L { return f.Def().(L) },
		func(f force[L], law L) error { return f.SetDef(law) })
	d.class.Print(func(f force[L]) string { return name + ": " + f.Name() })
	givenName := declare.Field(d.class, "name", declare.String, "What diagrams and the ledger call it.", force[L].Name, force[L].SetName).
		DefaultText("its kind").EvenRemoved()
	d.entries = append(d.entries, givenName)
	w.forceHandles[reflect.TypeFor[L]()] = func(f *world.Force) any { return force[L]{f} }
	return lawDefinition[L]{d, givenName}
}

// add makes a law act, under the name among the given options.
func (d lawDefinition[L]) add(m *world.World, given *declare.Given, law L) (force[L], error) {
	added, err := m.AddNamedForce(d.givenName.Of(given), law)
	return force[L]{added}, err
}

// addedBy declares the world's method that takes the law's properties as options.
func (d lawDefinition[L]) addedBy(w *Workbench, method, doc string) *declare.Func {
	return declare.Method1(w.worldClass(), method, doc, d.options().Arg("options"),
		func(m *world.World, given *declare.Given) (any, error) { return d.add(m, given, d.read(given)) }).Returns(d.name)
}

// actsOn declares a law's `on`.
func actsOn[L world.ForceDef](w *Workbench, d lawDefinition[L], place func(*L) *world.Selection) {
	property(d.definition, "on", w.selection(), "The bodies that it acts on.", place).DefaultText("all")
}

// actsBetween declares the `on` of a law of pairs.
func actsBetween[L world.ForceDef](w *Workbench, d lawDefinition[L], place func(*L) *world.Selection) {
	members := declare.Map(w.selection(), func(s world.Selection) (world.Selection, error) {
		if bodies, _ := s.Bodies(); len(bodies) == 1 {
			w.warnAt(w.host.State(), "this force acts only between the bodies in `on`, so with %v alone it does nothing; "+
				"list both, and give fixed = true to one that must not move", bodies[0])
		}
		return s, nil
	}).Back(selectionValue)
	property(d.definition, "on", members, "The bodies that it acts between.", place).DefaultText("all")
}
