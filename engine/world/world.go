// Package world is bodies under forces, with impacts at their true time.
//
// Make a [World] with [New], add bodies, planes and forces, and call Run. A force is a [Law], such as [Drag] or one of your
// own, or a [Constraint], such as [Rod].
//
// A body that touches nothing gets exactly the chosen integrator. Each step integrates all bodies, which gives
// each a polynomial path; impacts are found on those paths and taken in order of time, and each one cuts the step
// only for the bodies that forces or contacts link to it. Each island of constraints and contacts is solved
// before its paths are used, and takes shorter steps of its own if it fails an audit. step.go is the place to start reading.
package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/integrate"
	"github.com/simsh/simsh/engine/vec"
)

// DefaultDT is the length of a new world's frames, in seconds.
const DefaultDT = 0.01

// World is a model of bodies. At first it has no gravity and no bounds, and uses the Verlet integrator.
type World struct {
	engine.Simulation
	model *engine.Model

	// The scene, as the user has made it:
	gravity   vec.Vec3
	flat      bool
	bounds    *boundary
	ignored   *[][2]string // pairs of groups; a pointer so that it can be a setting
	bodies    engine.Roster[*Body]
	forces    engine.Roster[*Force]
	planes    engine.Roster[*Plane]
	listeners engine.Roster[*Listener]
	emitters  emitterSet

	started  bool   // the starting state is noted
	revision uint64 // changes whenever the state may have
	lastID   int
	removals int     // of bodies
	unmarked []*Body // added from outside during a run, and so with no starting state yet
	placed   []*Body // put somewhere by the user since the last step
	readOnly readOnly
	traits   traitsCache
	channels channels
	groups   groupIndex
	nearby   nearby
	seams    seamIndex
	misuse   misuseWarnings

	// The parts of the stepping:
	layout   layout
	step     step
	paths    trajectories
	detector detector
	impacts  impactResolver
	contacts contactSet
	solver   islandSolver
	account  energyAccount
	bath     bath
	query    forceQuery
	workers  workers
	scratch  struct {
		sources sources
		atoms   atoms
	}

	main       system  // all bodies, for the step
	evaluating *system // the one whose forces are being worked out, during which the world must not change
	visit      uint64  // marks the bodies and constraints met by the present graph search
}

// New is an empty world.
func New() *World {
	w := &World{bounds: &boundary{}, ignored: new([][2]string), channels: newChannels()}
	w.model = engine.New(flow{w}, DefaultDT, integrate.Verlet())
	w.Simulation = w.model
	w.emitters.world, w.nearby.world, w.layout.world, w.step.world, w.paths.world = w, w, w, w, w
	w.detector.world, w.impacts.world, w.contacts.world, w.solver.world, w.query.world = w, w, w, w, w
	w.bath.world = w
	w.workers.init(w)
	w.main.init(w)
	w.paths.side.init(w)
	w.query.system.init(w)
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
		engine.Set(w.model, &w.gravity, gravity)
		return nil
	}
	return w.editAll(w.gravityEnergy, func() { engine.Set(w.model, &w.gravity, gravity) })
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
	w.traits = traitsCache{}
	return nil
}

func checkFlatGravity(flat bool, gravity vec.Vec3) error {
	if flat && gravity.Z != 0 && gravity.X == 0 && gravity.Y == 0 {
		return fmt.Errorf("gravity = %v points out of a world with dims = 2, so it would do nothing: there y is up; "+
			"write vec(0, %g), or leave gravity out for a table seen from above", gravity, gravity.Z)
	}
	return nil
}

// inPlane drops z in a flat world.
func (w *World) inPlane(v vec.Vec3) vec.Vec3 {
	if w.flat {
		v.Z = 0
	}
	return v
}

// aboutZ drops x and y in a flat world.
func (w *World) aboutZ(v vec.Vec3) vec.Vec3 {
	if w.flat {
		return vec.Vec3{Z: v.Z}
	}
	return v
}

// Ignore lets the bodies of two groups, which may be the same, pass through each other.
func (w *World) Ignore(group, other string) error {
	ignored := append(slices.Clone(*w.ignored), [2]string{group, other}, [2]string{other, group})
	return w.editAll(nil, func() { engine.Set(w.model, &w.ignored, &ignored) })
}

// Bodies lists the bodies in the order in which they were added. The caller must not change the list,
// and later changes to the world leave it as it is.
func (w *World) Bodies() []*Body { return slices.Clip(w.bodies.Live()) }

// noteMoved drops what was kept of the last state.
func (w *World) noteMoved() {
	w.revision++
	w.nearby.invalidate()
}

// flow is the world as the engine drives it, kept apart so that its methods are not the user's.
type flow struct{ *World }

// Mark implements engine.Rewinder.
func (f flow) Mark() {
	f.started = true
	f.unmarked = append(f.unmarked[:0], f.bodies.Restorable()...)
	f.MarkAdded()
	f.account.open(f.World)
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
	f.emitters.rewind()
	f.started = false
	f.lastID = 0
	f.placed = append(f.placed[:0], f.bodies.Live()...)
	for _, b := range f.placed {
		b.rewind()
		f.lastID = b.id
	}
	for _, force := range f.forces.Live() {
		force.rewind()
	}
	f.contacts.all = nil
	f.groups = nil
	f.account = energyAccount{}
	f.main.stepper = nil
	f.seams.current = false
	f.layout.forcesCurrent = false
	f.noteMoved()
	f.layout.invalidate()
}
