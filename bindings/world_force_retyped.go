package bindings

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/simsh/simsh/engine/world"
	"github.com/simsh/simsh/lua"
)

// scriptForce is a force, a torque or a pair force of the script's own. Forces add up, which surprises a user who types one again
// to correct it, so its methods look out for that.
type scriptForce struct {
	*Workbench
	world *world.World
	fn    *glua.LFunction
	force *world.Force // nil until it has been added
	// newestAtFailure is the world's newest force when this one first failed, or nil.
	newestAtFailure *world.Force
}

// added must be called once the force is in its world. install rebuilds the force's law after f.fn has changed.
func (f *scriptForce) added(force *world.Force, on world.Selection, install func() error) {
	f.force = force
	role := "a " + strings.ReplaceAll(force.Kind(), "_", " ")
	held := heldFunction{fn: &f.fn, role: role, purpose: f.purposeOf(role+force.Name(), on), install: install}
	f.warnIfRetyped(held)
	f.hold(f.world, force, held)
}

// warnIfRetyped warns if an earlier entry added a force much like this one. It is for anonymous functions:
// warnOfRedefinitions covers those that have a name.
func (f *scriptForce) warnIfRetyped(added heldFunction) {
	list, _ := f.world.Core().Functions.([]heldFunction)
	for _, held := range list {
		if held.entry == f.host.Entries() {
			return
		}
		isRenamed := *held.fn != f.fn && lua.NameOf(f.fn) != ""
		if held.purpose == added.purpose && held.part.Alive() && !isRenamed && lua.UseSameNames(*held.fn, f.fn) {
			f.warn("the world has %s like this already, and the two add up; %s", held.role, f.howToRemove(held.part.(*world.Force)))
			return
		}
	}
}

// howToRemove is the end of a message, with the code to type.
func (f *scriptForce) howToRemove(force *world.Force) string {
	name := "world"
	for _, m := range f.modelsInVariables() {
		if m.Value == f.world {
			name = m.Name
		}
	}
	return fmt.Sprintf("to drop the earlier one, type %s:forces()[%d]:remove()", name, slices.Index(f.world.Forces(), force)+1)
}

// explain adds advice to the error if the force has failed before, and another of its kind has been added since.
func (f *scriptForce) explain(err error) error {
	if err == nil {
		return nil
	}
	failure := scriptError(err)
	if failure == nil || f.force == nil || !f.force.Alive() {
		return err
	}
	forces := f.world.Forces()
	newest := forces[len(forces)-1]
	switch {
	case f.newestAtFailure == nil:
		f.newestAtFailure = newest
	case newest != f.newestAtFailure && f.newestAtFailure.Alive() && newest.Kind() == f.force.Kind():
		failure.Append("\nthis is the force that failed before, and a new one does not replace it; " + f.howToRemove(f.force))
	}
	return err
}
