package world

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/vec"
)

// EmitterDef describes a source of bodies. Start from DefaultEmitter.
type EmitterDef struct {
	Pos, Vel vec.Vec3
	Spread   float64 // the greatest angle between Vel and a body's velocity
	Rate     float64 // bodies a second
	Lifetime float64 // may be +Inf
	Max      int     // bodies at once; the oldest makes way for a new one
	Body     Template
}

// Template is what an emitter makes.
type Template struct {
	Traits
	// NewData, if not nil, makes each body's Data.
	NewData func() engine.Rewinder
}

// DefaultEmitter makes ten points a second, which last until there are a thousand.
func DefaultEmitter() EmitterDef {
	return EmitterDef{Rate: 10, Lifetime: math.Inf(1), Max: 1000, Body: Template{Traits: DefaultBody().Traits}}
}

// Emitter makes bodies at evenly spaced times, also inside a frame. Each comes in the middle of its interval,
// so a time T brings Rate·T of them, rounded. Those that it has made live out their time after it is removed.
type Emitter struct {
	engine.Handle
	world *World
	def   *EmitterDef

	// due bodies had been made, counting fractions, at the time since.
	since, due float64
	made       int
	pool       []particle // oldest first
	removals   int        // the world's count when the pool was last cleared of removed bodies
}

type particle struct {
	*Body
	born float64
}

// emitterSet is a world's emitters.
type emitterSet struct {
	world  *World
	roster engine.Roster[*Emitter]
	active []*Emitter // with those removed whose bodies live on
}

// AddEmitter adds an emitter.
func (w *World) AddEmitter(def EmitterDef) (*Emitter, error) {
	if err := cmp.Or(w.checkWritable(), def.check(w)); err != nil {
		return nil, err
	}
	e := &Emitter{world: w, def: &def, since: w.Time()}
	w.emitters.roster.Add(w.model, e)
	w.emitters.active = append(w.emitters.active, e)
	return e, nil
}

func (d *EmitterDef) check(w *World) error {
	switch {
	case d.Max < 1 || d.Max > MostBodies:
		return fmt.Errorf("max must be from 1 to %d, not %d", MostBodies, d.Max)
	case !(d.Lifetime > 0):
		return fmt.Errorf("lifetime must be above 0, not %g", d.Lifetime)
	case !(d.Spread >= 0 && d.Spread <= math.Pi):
		return fmt.Errorf("spread is an angle in radians from 0 to π, not %g; for degrees use math.rad", d.Spread)
	}
	_, invalid := d.Body.build(w, nil)
	return cmp.Or(checkNonNegative("rate", d.Rate), invalid, checkMotion(d.Pos, d.Vel, d.Body.Fixed))
}

// Def describes the emitter.
func (e *Emitter) Def() EmitterDef { return *e.def }

// SetDef changes the emitter from now on. A new Lifetime also holds for the bodies already made.
func (e *Emitter) SetDef(def EmitterDef) error {
	w := e.world
	if err := cmp.Or(w.checkWritable(), def.check(w)); err != nil {
		return err
	}
	if def.Rate != e.def.Rate {
		e.due += e.def.Rate * (w.Time() - e.since)
		e.since = w.Time()
	}
	engine.Set(w.model, &e.def, &def)
	return nil
}

func (e *Emitter) nextBirth() float64 {
	if !e.Alive() || e.def.Rate == 0 {
		return math.Inf(1)
	}
	return e.since + (float64(e.made)+0.5-e.due)/e.def.Rate
}

func (e *Emitter) nextDeath() float64 {
	if len(e.pool) == 0 {
		return math.Inf(1)
	}
	return e.pool[0].born + e.def.Lifetime
}

// next is the emitter that is next to make or remove a body, and the offset at which it will.
func (s *emitterSet) next() (next *Emitter, at float64) {
	w := s.world
	at = math.Inf(1)
	for _, e := range s.active {
		if offset := max(min(e.nextBirth(), e.nextDeath())-w.step.frame.Start, w.step.now); offset < at {
			next, at = e, offset
		}
	}
	// What round-off alone puts to one side of the frame's end is done there, or a steady count would flicker.
	if frame := w.step.frame; math.Abs(at-frame.Length) <= w.model.TimeTolerance() {
		at = frame.Length
	}
	return next, at
}

// emitUntil makes and removes all the bodies that are due at the present offset, since the frame may end there.
func (s *emitterSet) emitUntil(now float64) error {
	for e, at := s.next(); at <= now; e, at = s.next() {
		if err := e.act(); err != nil {
			return err
		}
	}
	return nil
}

// act does what is due: it makes a body, or removes the oldest.
func (e *Emitter) act() error {
	const mostPerFrame = 1e6
	w, birth := e.world, e.nextBirth()
	if e.Alive() && e.def.Rate*w.DT() > mostPerFrame {
		return fmt.Errorf("an emitter with rate = %g would make %.3g bodies in each frame, and the most is %g; "+
			"lower the rate and let each body stand for many, or use a smaller dt", e.def.Rate, e.def.Rate*w.DT(), mostPerFrame)
	}
	if birth < e.nextDeath() && len(e.pool) >= e.def.Max && e.removals != w.removals {
		e.pool = slices.DeleteFunc(e.pool, func(p particle) bool { return !p.Alive() })
		e.removals = w.removals
	}
	if birth >= e.nextDeath() || len(e.pool) >= e.def.Max {
		before := w.removals
		e.pool[0].Remove()
		e.pool[0] = particle{}
		e.pool = e.pool[1:]
		e.removals += w.removals - before
		return nil
	}
	def := BodyDef{Traits: e.def.Body.Traits, Pos: e.def.Pos, Vel: e.launch()}
	if e.def.Body.NewData != nil {
		def.Data = e.def.Body.NewData()
	}
	b, err := w.AddBody(def)
	if err == nil {
		e.made++
		e.pool = append(e.pool, particle{b, birth})
		b.extendTrail(true)
	}
	return err
}

// launch is a velocity drawn evenly from the cone about Vel, or in a flat world from the fan.
func (e *Emitter) launch() vec.Vec3 {
	vel, spread := e.world.inPlane(e.def.Vel), e.def.Spread
	if spread == 0 || vel == (vec.Vec3{}) {
		return vel
	}
	random, across := rand.New(e.world.Random()), vec.XYZ(0, 0, 1)
	if e.world.flat {
		return vel.Rotate(spread*(2*random.Float64()-1), across)
	}
	across = vel.Cross(across)
	if across == (vec.Vec3{}) {
		across = vec.XY(1, 0)
	}
	// Equal areas of the cap have equal ranges of sin²(θ/2).
	tilt := 2 * math.Asin(math.Sqrt(random.Float64())*math.Sin(spread/2))
	return vel.Rotate(tilt, across).Rotate(2*math.Pi*random.Float64(), vel)
}

func (s *emitterSet) rewind() {
	s.roster.Rewind()
	s.active = append(s.active[:0], s.roster.Live()...)
	for _, e := range s.active {
		e.since, e.due, e.made = 0, 0, 0
		e.pool = nil
	}
}

// retire forgets the removed emitters whose last bodies have gone.
func (s *emitterSet) retire() {
	s.active = slices.DeleteFunc(s.active, func(e *Emitter) bool { return !e.Alive() && math.IsInf(e.nextDeath(), 1) })
}
