// Package world is bodies under forces, with impacts at their true time.
//
// A body that touches nothing gets exactly the chosen integrator. Each step integrates all bodies, which gives
// each a polynomial path; impacts are found on those paths and taken in order of time, and each one cuts the step
// only for the bodies that forces or contacts link to it. Rods and resting contacts are solved at every stage of
// the integrator, and what drift remains is projected out at the end of the step. Loops over many bodies or contacts
// are shared among threads, each with a desk of its own.
package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// DefaultDT is the length of a new world's frames, in seconds.
const DefaultDT = 0.01

// World is a model of bodies. At first it has no gravity and no bounds, and uses the Verlet integrator.
type World struct {
	*engine.Model

	gravity vec.Vec3
	flat    bool
	bounds  *enclosure
	ignored *[][2]string // pairs of groups; a pointer so that it can be a setting

	bodies     engine.Roster[*Body]
	forces     engine.Roster[*Force]
	planes     engine.Roster[*Plane]
	listeners  engine.Roster[*Listener]
	emitters   engine.Roster[*Emitter]
	emitting   []*Emitter // with those removed whose bodies live on
	removals   int        // of bodies
	lastID     int
	kinds      kinds
	unmarked   []*Body // added from outside during a run, and so with no starting state yet
	placed     []*Body // put somewhere by the user since the last step
	started    bool    // a run is open
	toldOfPace bool
	toldOfZ    bool
	doubleMove doubleMove
	groups     groupIndex
	revision   uint64 // changes whenever the state may have

	layout   layout
	step     step
	contacts []*tie
	account  account

	stage               *stage // the evaluation in progress, during which the world must not change
	main, side, look    stage  // for the step, for the rest of a step that was cut, and for only looking
	atoms               atoms
	sources             sources
	survey              survey
	solver              constraint.Solver
	heap                heap
	poseTable           []pose // by slot, and then the world's own; empty outside shareWithPoses
	marks               []bool // by tie, for the loop in progress
	released, spareTies []*tie
	pushes              []push
	cluster             cluster
	posed               []posed // by row of the solver
	byNode              []constraint.Motion
	impulses            []float64
	visit               uint64 // marks the bodies met by the present search

	desk
	desks   []*desk
	chore   chore
	turning turning

	nearby nearby
	freeze freeze
}

// New is an empty world.
func New() *World {
	w := &World{bounds: &enclosure{}, ignored: new([][2]string)}
	w.Model = engine.New(flow{w}, DefaultDT, integrate.Verlet())
	w.world, w.desks = w, []*desk{&w.desk}
	w.main.attach(w)
	w.side.attach(w)
	w.look.attach(w)
	return w
}

// Gravity is the uniform acceleration of every body.
func (w *World) Gravity() vec.Vec3 { return w.gravity }

// SetGravity sets Gravity.
func (w *World) SetGravity(gravity vec.Vec3) error {
	if !gravity.Finite() {
		return fmt.Errorf("gravity must be finite, not %v", gravity)
	}
	if err := checkFlatGravity(w.flat, gravity); err != nil {
		return err
	}
	if gravity == w.gravity {
		engine.Set(w.Model, &w.gravity, gravity)
		return nil
	}
	return w.changeLaw(w.gravityEnergy, func() { engine.Set(w.Model, &w.gravity, gravity) })
}

// Dims is 2 if motion is kept to the x-y plane, and otherwise 3.
func (w *World) Dims() int {
	if w.flat {
		return 2
	}
	return 3
}

// SetDims sets Dims. The world must have no bodies yet.
func (w *World) SetDims(dims int) error {
	if dims != 2 && dims != 3 {
		return fmt.Errorf("dims must be 2 or 3, not %d", dims)
	}
	if dims != w.Dims() && w.lastID > 0 {
		return errors.New("dims cannot change once the world has bodies; give it when the world is made")
	}
	if err := checkFlatGravity(dims == 2, w.gravity); err != nil {
		return err
	}
	w.flat = dims == 2
	return nil
}

func checkFlatGravity(flat bool, gravity vec.Vec3) error {
	if flat && gravity.Z != 0 && gravity.X == 0 && gravity.Y == 0 {
		return fmt.Errorf("gravity = %v points out of a world with dims = 2, so it would do nothing: there y is up; "+
			"write vec(0, %g), or leave gravity out for a table seen from above", gravity, gravity.Z)
	}
	return nil
}

// flatten is inPlane for a position or a velocity that the user gives. It warns once if that loses anything.
func (w *World) flatten(name string, v vec.Vec3) vec.Vec3 {
	if w.flat && v.Z != 0 && !w.toldOfZ {
		w.toldOfZ = true
		w.Log.Warn(fmt.Sprintf("%s = %v has a z, which a world with dims = 2 drops: it lies in the x-y plane, with y up", name, v))
	}
	return w.inPlane(v)
}

// inPlane drops z in a flat world.
func (w *World) inPlane(v vec.Vec3) vec.Vec3 {
	if w.flat {
		v.Z = 0
	}
	return v
}

// Ignore lets the bodies of two groups, which may be the same, pass through each other.
func (w *World) Ignore(group, other string) error {
	ignored := append(slices.Clone(*w.ignored), [2]string{group, other}, [2]string{other, group})
	return w.changeLaw(nil, func() { engine.Set(w.Model, &w.ignored, &ignored) })
}

// Bodies lists the bodies in the order in which they were added. The caller must not change the list,
// and later changes to the world leave it as it is.
func (w *World) Bodies() []*Body { return slices.Clip(w.bodies.Live()) }

// Mark implements engine.Rewinder.
func (f flow) Mark() {
	f.started, f.unmarked = true, append(f.unmarked[:0], f.bodies.Live()...)
	f.MarkAdded()
	f.openAccount()
}

// MarkAdded implements engine.Extensible.
func (f flow) MarkAdded() {
	for _, b := range f.unmarked {
		b.mark()
	}
	f.unmarked = nil
}

// Rewind implements engine.Rewinder.
func (f flow) Rewind() {
	f.MarkAdded()
	f.bodies.Rewind()
	f.forces.Rewind()
	f.planes.Rewind()
	f.listeners.Rewind()
	f.rewindEmitters()
	f.started, f.lastID, f.contacts, f.placed = false, 0, nil, f.placed[:0]
	for _, b := range f.bodies.Live() {
		b.rewind()
		f.lastID, f.placed = b.id, append(f.placed, b)
	}
	for _, force := range f.forces.Live() {
		force.rewind()
	}
	f.main.stepper, f.account, f.step.pace = nil, account{}, pace{}
	f.layout.forcesCurrent = false
	f.groups = nil
	f.moved()
	f.rearrange()
}
