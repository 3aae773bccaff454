package world

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
)

// forceFormat is how checkpoints hold one type of ForceDef.
type forceFormat struct {
	blank ForceDef
	// exchange returns the definition after exchanging its settings. It keeps its functions.
	exchange func(a *Archive, r *checkpoint.Record, def ForceDef) ForceDef
}

// These are filled in by registerForce when the program starts.
var (
	forceFormats = map[string]forceFormat{}
	forceNames   = map[reflect.Type]string{}
)

// registerForce lets checkpoints hold a type of force under a name, which must never change.
func registerForce[T ForceDef](name string, exchange func(a *Archive, r *checkpoint.Record, def *T)) {
	var blank T
	forceNames[reflect.TypeOf(blank)] = name
	forceFormats[name] = forceFormat{blank, func(a *Archive, r *checkpoint.Record, def ForceDef) ForceDef {
		settings := def.(T)
		exchange(a, r, &settings)
		return settings
	}}
}

// forceName is "" for a type that is not registered.
func forceName(def ForceDef) string { return forceNames[reflect.TypeOf(def)] }

// closure tells function values apart, which Go's == cannot.
func closure[F any](function F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&function)) }

func sameFunction[F any](a, b F) bool { return closure(a) == closure(b) }

func functionsOf(def ForceDef) (functions [2]unsafe.Pointer) {
	switch law := def.(type) {
	case Custom:
		return [...]unsafe.Pointer{closure(law.Force), closure(law.Potential)}
	case PairForce:
		return [...]unsafe.Pointer{closure(law.Force), closure(law.Potential)}
	case Thrust:
		functions[0] = closure(law.Toward.Moving)
	}
	return functions
}

func (a *Archive) exchangeForces(r *checkpoint.Record) (records []*checkpoint.Record) {
	w := a.world
	a.forces.Items, records = engine.ExchangeRoster(w.model, r, "forces", "", &w.forces, func() *Force { return &Force{world: w} })
	for i, f := range a.forces.Items {
		engine.ExchangeSetting(w.model, r, &f.forceSetting, func(setting **forceSetting) {
			var def ForceDef
			var name string
			if *setting != nil {
				def, name = (*setting).def, (*setting).givenName
			}
			records[i].Text("name", &name)
			if !r.Restoring() {
				r.Fail(f.checkStorable())
			}
			*setting = newForceSetting(name, a.exchangeDef(records[i], def))
			if f.forceSetting == nil {
				f.forceSetting = *setting
			}
		})
		r.Later(f.rewind)
	}
	return records
}

func (f *Force) checkStorable() error {
	switch functions := functionsOf(f.def); {
	case forceName(f.def) == "":
		return fmt.Errorf("a checkpoint cannot hold a force of type %T; write it as a world.Custom", f.def)
	case functions == functionsOf(nil):
	case f.CreatedByCallback():
		return engine.Unstorable("a force")
	case functions != functionsOf(engine.Original(f.world.model, &f.forceSetting).def):
		return errors.New("a callback has replaced a force's function, which a checkpoint cannot hold; " +
			"keep one function, and let it choose what to do by a value in the world's data")
	}
	return nil
}

// exchangeDef starts from a definition, which is nil in restoring one that a callback made.
func (a *Archive) exchangeDef(r *checkpoint.Record, def ForceDef) ForceDef {
	name, calls := forceName(def), functionsOf(def)[0] != nil
	r.Text("law", &name)
	r.Bool("calls_function", &calls)
	format, known := forceFormats[name]
	r.Require(known, "law")
	if !known {
		return Drag{} // the exchange has failed, so it is never used
	}
	if name != forceName(def) {
		def = format.blank
	}
	if thrust, isThrust := def.(Thrust); isThrust && !calls {
		thrust.Toward.Moving, thrust.Toward.Source = nil, nil
		def = thrust
	}
	if calls != (functionsOf(def)[0] != nil) {
		r.Fail(fmt.Errorf("the checkpoint is of another model: its %s force calls a function, and this model's does not; "+
			"give it that function first", name))
	}
	return format.exchange(a, r, def)
}

func (a *Archive) exchangeEnds(r *checkpoint.Record, e *Ends) {
	a.referToSome(r.Child("a"), &e.A)
	a.Refer(r.Child("b"), &e.B)
	r.Vec("point", &e.Point)
	r.Vec("at_a", &e.AtA)
	r.Vec("at_b", &e.AtB)
}

// ExchangeSelection exchanges a choice of bodies, as some of a record's fields.
func (a *Archive) ExchangeSelection(r *checkpoint.Record, s *Selection) {
	listed := s.listed != nil
	r.Text("on_group", &s.group)
	r.Bool("on_list", &listed)
	checkpoint.List(r, "on_bodies", &s.bodies, a.referToSome)
	s.listed = nil
	if listed {
		*s = Only(s.bodies...)
	}
}
