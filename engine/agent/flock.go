package agent

import (
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/parallel"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
	"github.com/simsh/simsh/engine/world"
)

// FlockDef describes a flock. Start from DefaultFlock.
type FlockDef struct {
	On         world.Selection // the members, who see only each other; fixed ones are seen but not steered
	Radius     float64         // within which a member is a neighbour
	Cohesion   float64
	Alignment  float64
	Separation float64
	Personal   float64 // within which a neighbour is too close; may be +Inf
	Speed      float64 // 0 to leave it free
}

// DefaultFlock does not steer, and has yet to be given a Radius.
func DefaultFlock() FlockDef { return FlockDef{Personal: math.Inf(1)} }

func (d *FlockDef) check() error {
	switch {
	case !(d.Radius > 0):
		return fmt.Errorf("radius must be above 0, not %g", d.Radius)
	case !(d.Personal >= 0):
		return fmt.Errorf("personal must be 0 or more, not %g", d.Personal)
	case !(d.Speed >= 0) || math.IsInf(d.Speed, 0):
		return fmt.Errorf("speed must be a finite number above 0, not %g", d.Speed)
	case !vec.XYZ(d.Cohesion, d.Alignment, d.Separation).Finite():
		return fmt.Errorf("cohesion, alignment and separation must be finite, not %g, %g and %g", d.Cohesion, d.Alignment, d.Separation)
	}
	return nil
}

// Flock is the rule of Reynolds's boids.
type Flock struct {
	*engine.Module
	rule     *Rule
	def      *FlockDef
	sums     world.NeighborSums
	searches []paddedSearch // by thread
	steered  []vec.Vec3     // the new velocities by sorted place, so that each thread writes to memory of its own
}

type paddedSearch struct {
	world.Search
	_ [64]byte // keeps threads off one cache line
}

// AddFlock adds a flock.
func AddFlock(w *world.World, def FlockDef) (*Flock, error) {
	if err := def.check(); err != nil {
		return nil, err
	}
	f := &Flock{def: &def}
	rule, err := AddRule(w, def.On, f.steer, nil)
	if err != nil {
		return nil, err
	}
	f.rule = rule
	f.Module = rule.Module
	f.Stored = storedFlock{f}
	return f, nil
}

// Def describes the flock.
func (f *Flock) Def() FlockDef { return *f.def }

// SetDef changes the flock.
func (f *Flock) SetDef(def FlockDef) error {
	err := def.check()
	if err == nil {
		err = f.rule.SetOn(def.On)
	}
	if err == nil {
		engine.Set(f.rule.world.Core(), &f.def, &def)
	}
	return err
}

// flockBlock is how many members one thread steers at a time.
const flockBlock = 128

func (f *Flock) steer(batch *Batch) error {
	w := f.rule.world
	if len(f.searches) != w.Threads() {
		f.searches = make([]paddedSearch, w.Threads())
	}
	f.sums.Load(w, batch.Bodies, f.def.Radius, f.def.Personal)
	f.steered = scratch.Resize(f.steered, len(batch.Bodies))
	w.Core().ParallelFor(parallel.Blocks(len(batch.Bodies), flockBlock), (*steering)(f))
	for i, b := range batch.Bodies {
		if !b.Fixed() {
			batch.SetVel(i, f.steered[f.sums.Place(i)])
		}
	}
	return w.Core().Interrupted()
}

// steering is a Flock as a task.
type steering Flock

func (f *steering) Do(worker, block int) {
	w, batch, search := f.rule.world, &f.rule.batch, &f.searches[worker]
	if w.Core().Interrupted() != nil { // a dense flock's frame can take seconds
		return
	}
	first, end := parallel.Span(block, len(batch.Bodies), flockBlock)
	f.sums.Each(&search.Search, first, end, func(place int, vel vec.Vec3, around world.Sums) {
		vel = vel.AddScaled(batch.DT, f.def.acceleration(vel, &around))
		if f.def.Speed > 0 {
			vel = vel.Unit().Scale(f.def.Speed)
		}
		f.steered[place] = vel
	})
}

// acceleration is 0 with no neighbours, and otherwise
//
//	a = cohesion·mean(offset) + alignment·(mean(their vel) − vel) − separation·Σ(offsets shorter than personal)
func (d *FlockDef) acceleration(vel vec.Vec3, s *world.Sums) vec.Vec3 {
	if s.Count == 0 {
		return vec.Vec3{}
	}
	share := 1 / s.Count
	return s.Offsets.Scale(d.Cohesion*share).AddScaled(d.Alignment, s.Velocities.Scale(share).Sub(vel)).AddScaled(-d.Separation, s.Crowding)
}
