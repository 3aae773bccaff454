package world

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/vec"
)

// storedLaw is a Law that a checkpoint can hold.
type storedLaw interface {
	Law
	// exchanged is the law after exchanging its settings. It keeps its functions.
	exchanged(a *Archive, r *checkpoint.Record) Law
}

// storedLaws has a blank of each law, by the name that files know it by.
func storedLaws() map[string]storedLaw {
	return map[string]storedLaw{
		"spring": Spring{}, "rod": Rod{}, "rope": Rope{}, "joint": Joint{}, "drag": Drag{}, "gravitation": Gravitation{}, "coulomb": Coulomb{},
		"lennard_jones": LennardJones{}, "lorentz": Lorentz{}, "thrust": Thrust{}, "custom": Custom{}, "pair_force": PairForce{},
	}
}

func lawName(law Law) string {
	for name, blank := range storedLaws() {
		if reflect.TypeOf(blank) == reflect.TypeOf(law) {
			return name
		}
	}
	return ""
}

// closure tells function values apart, which Go's == cannot.
func closure[F any](function F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&function)) }

func sameFunction[F any](a, b F) bool { return closure(a) == closure(b) }

func functionsOf(law Law) (functions [2]unsafe.Pointer) {
	switch law := law.(type) {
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
	a.forces.Items, records = engine.ExchangeRoster(w.Model, r, "forces", "", &w.forces, func() *Force { return &Force{world: w} })
	for i, f := range a.forces.Items {
		engine.ExchangeSetting(w.Model, r, &f.setting, func(setting **Law) {
			var law Law
			if *setting != nil {
				law = **setting
			}
			if !r.Restoring() {
				r.Fail(f.checkStorable())
			}
			if *setting = new(a.exchangeLaw(records[i], law)); f.setting == nil {
				f.setting = *setting
			}
		})
		r.Later(f.rewind)
	}
	return records
}

func (f *Force) checkStorable() error {
	switch functions := functionsOf(f.law()); {
	case lawName(f.law()) == "":
		return fmt.Errorf("a checkpoint cannot hold a force of type %T", f.law())
	case functions == functionsOf(nil):
	case f.CreatedByCallback():
		return engine.Unstorable("a force")
	case functions != functionsOf(*engine.Original(f.world.Model, &f.setting)):
		return errors.New("a callback has replaced a force's function, which a checkpoint cannot hold; " +
			"keep one function, and let it choose what to do by a value in the world's data")
	}
	return nil
}

// exchangeLaw starts from a law, which is nil in restoring one that a callback made.
func (a *Archive) exchangeLaw(r *checkpoint.Record, law Law) Law {
	name, calls := lawName(law), functionsOf(law)[0] != nil
	r.Text("law", &name)
	r.Bool("calls_function", &calls)
	if name != lawName(law) {
		law = storedLaws()[name]
	}
	stored, known := law.(storedLaw)
	if r.Require(known, "law"); !known {
		return law
	}
	if thrust, isThrust := law.(Thrust); isThrust && !calls {
		thrust.Toward.Moving, thrust.Toward.Source = nil, nil
		stored = thrust
	}
	if calls != (functionsOf(stored)[0] != nil) {
		r.Fail(fmt.Errorf("the checkpoint is of another model: its %s force calls a function, and this model's does not; give it that function first", name))
	}
	return stored.exchanged(a, r)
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
	if s.listed = nil; listed {
		*s = Only(s.bodies...)
	}
}

func (s Spring) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.exchangeEnds(r, &s.Ends)
	r.Number("k", &s.K)
	r.Number("length", &s.Length)
	r.Number("damping", &s.Damping)
	r.Bool("slack", &s.Slack)
	return s
}

func (r Rod) exchanged(a *Archive, record *checkpoint.Record) Law {
	a.exchangeEnds(record, &r.Ends)
	record.Number("length", &r.Length)
	return r
}

func (r Rope) exchanged(a *Archive, record *checkpoint.Record) Law {
	a.exchangeEnds(record, &r.Ends)
	record.Number("length", &r.Length)
	record.Number("restitution", &r.Restitution)
	return r
}

func (j Joint) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.exchangeEnds(r, &j.Ends)
	checkpoint.Choice(r, "kind", &j.Kind, "ball", "hinge", "slider", "weld")
	checkpoint.Optional(r, "limits", &j.Limits, func(r *checkpoint.Record, l *Limits) {
		r.Number("low", &l.Low)
		r.Number("high", &l.High)
	})
	checkpoint.Optional(r, "motor", &j.Motor, func(r *checkpoint.Record, m *Motor) {
		r.Number("speed", &m.Speed)
		r.Number("effort", &m.Effort)
	})
	for name, frame := range map[string]*vec.Mat3{"frame_a": &j.frameA, "frame_b": &j.frameB} {
		r.Vec(name+"_x", &frame.X)
		r.Vec(name+"_y", &frame.Y)
		r.Vec(name+"_z", &frame.Z)
	}
	return j
}

func (d Drag) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &d.On)
	r.Number("linear", &d.Linear)
	r.Number("quadratic", &d.Quadratic)
	r.Vec("wind", &d.Wind)
	return d
}

func (g Gravitation) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &g.On)
	r.Number("g", &g.G)
	r.Number("softening", &g.Softening)
	r.Bool("tree", &g.Tree)
	r.Number("theta", &g.Theta)
	return g
}

func (c Coulomb) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &c.On)
	r.Number("k", &c.K)
	r.Number("softening", &c.Softening)
	return c
}

func (l LennardJones) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &l.On)
	r.Number("epsilon", &l.Epsilon)
	r.Number("sigma", &l.Sigma)
	r.Number("cutoff", &l.Cutoff)
	return l
}

func (l Lorentz) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &l.On)
	r.Vec("e", &l.E)
	r.Vec("b", &l.B)
	return l
}

func (t Thrust) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &t.On)
	r.Number("force", &t.Force)
	a.Refer(r.Child("toward"), &t.Toward.Body)
	r.Vec("toward_point", &t.Toward.Point)
	return t
}

func (c Custom) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &c.On)
	r.Bool("torque", &c.Torque)
	r.Require(c.Force != nil, "law")
	return c
}

func (p PairForce) exchanged(a *Archive, r *checkpoint.Record) Law {
	a.ExchangeSelection(r, &p.On)
	r.Number("cutoff", &p.Cutoff)
	r.Require(p.Force != nil, "law")
	return p
}
