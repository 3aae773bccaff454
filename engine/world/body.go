package world

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// MostBodies is the most that a world holds.
const MostBodies = 10_000_000

// Matter is what a body is, as far as motion goes. With no Radius and no Size it is a point,
// which meets planes, bounds and fixed colliders.
type Matter struct {
	Group        string
	Mass, Charge float64
	shape.Def
	Restitution float64  // a contact uses the lower of its two surfaces'
	Friction    float64  // likewise; Unset leaves it to the other
	Inertia     vec.Vec3 // principal moments, or zero for those of a uniform solid
	Fixed       bool     // nothing moves it
	Sensor      bool     // it reports what enters and leaves it, and stops nothing
	Ghost       bool     // it meets nothing but the bounds
}

// Look is what a body has that never changes a run.
type Look struct {
	Name   string
	Color  string  // a name or #rrggbb; empty to let the picture choose
	Trail  float64 // how many seconds of its path to keep; may be +Inf
	Deform Deform
}

// Traits is all of a body but its motion.
type Traits struct {
	Matter
	Look
}

// kinds is the traits of the last few kinds of body added, the newest first.
type kinds [8]*Traits

// share is a copy of some traits that like bodies have too. That saves memory, and keeps them in the cache.
func (k *kinds) share(traits *Traits) *Traits {
	for _, known := range k {
		if known != nil && *known == *traits {
			return known
		}
	}
	copy(k[1:], k[:])
	k[0] = new(*traits)
	return k[0]
}

// BodyDef describes a body to be added. Start from DefaultBody.
type BodyDef struct {
	Traits
	Pos, Vel, Spin vec.Vec3
	Rotation       vec.Rotation    // may be left zero
	Data           engine.Rewinder // becomes Body.Data
}

// DefaultBody is an elastic point of 1 kg at rest at the origin.
func DefaultBody() BodyDef {
	return BodyDef{Traits: Traits{Matter: Matter{Mass: 1, Restitution: 1, Friction: Unset}}}
}

// Body is a point, a sphere, a box or a capsule in a world. Reset rewinds all of it.
type Body struct {
	engine.Handle
	id    int
	start state
	// What a loop over contacts reads comes last, so that it takes few cache lines.
	state
	world *World
	links *links // nil until it has any
	rotor *rotor // likewise

	slot, row, lane, node int32 // its index in the layout, the step, the present stage and the solver
	visit                 uint64
}

// state is a body as it was when the step began or when it was last touched; see World.motionOf.
// Traits are never changed in place, so that like bodies can share them.
type state struct {
	pos, vel vec.Vec3
	traits   *Traits
}

// links is what few bodies have.
type links struct {
	bonds     []*Force
	ties      []*tie
	readers   []*Body // whose forces looked at this body during the step
	inside    []*Body // the sensors that hold it, or what it holds as a sensor
	lastSpeed float64 // of its last impact
	dent      dent
	trail     trail
}

func (b *Body) link() *links {
	if b.links == nil {
		b.links = &links{}
	}
	return b.links
}

// AddBody adds a body. It is safe in any callback.
func (w *World) AddBody(def BodyDef) (*Body, error) {
	def.Rotation = cmp.Or(def.Rotation, vec.NoRotation())
	if w.lastID >= MostBodies && len(w.bodies.Live()) >= MostBodies {
		return nil, fmt.Errorf("a world holds at most %d bodies; look for a loop that adds them without end", MostBodies)
	}
	if err := cmp.Or(w.writable(), def.check(w), checkMotion(def.Pos, def.Vel, def.Fixed), w.checkAttitude(&def.Matter, def.Rotation, def.Spin)); err != nil {
		return nil, err
	}
	w.lastID++
	b := &Body{world: w, id: w.lastID, state: state{w.bounds.wrap(w.flatten("pos", def.Pos)), w.flatten("vel", def.Vel), w.kinds.share(&def.Traits)}}
	if def.Rotation != vec.NoRotation() || def.Spin != (vec.Vec3{}) {
		b.setSpinning(def.Rotation, def.Spin)
	}
	if def.Data != nil {
		b.SetData(def.Data)
	}
	w.admit(b)
	if w.started && !b.Transient() {
		w.unmarked = append(w.unmarked, b)
	}
	return b, nil
}

func (t *Traits) check(w *World) error {
	size := t.Size
	if w.flat && size != (vec.Vec3{}) {
		size.Z = 1
	}
	switch {
	case !(t.Mass > 0) || math.IsInf(t.Mass, 0):
		return fmt.Errorf("mass must be a finite number above 0, not %g; for a body that nothing moves, use fixed = true", t.Mass)
	case !(t.Radius >= 0) || math.IsInf(t.Radius, 0):
		return fmt.Errorf("radius must be a finite number above 0, not %g", t.Radius)
	case size != vec.Vec3{} && (!size.Finite() || min(size.X, size.Y, size.Z) <= 0):
		return fmt.Errorf("size must have three sides above 0, not %v; two will do in a world with dims = 2", t.Size)
	case size != vec.Vec3{} && t.Radius != 0:
		return fmt.Errorf("a body is a sphere, with a radius, or a box, with a size, but this one has radius %g and size %v", t.Radius, t.Size)
	case !(t.Length >= 0) || math.IsInf(t.Length, 0) || t.Length > 0 && t.Radius == 0:
		return fmt.Errorf("a capsule needs a radius above 0 and a finite length, not %g and %g", t.Radius, t.Length)
	case !(t.Trail >= 0):
		return fmt.Errorf("trail must be 0 or more seconds, not %g", t.Trail)
	case t.Sensor && t.point():
		return fmt.Errorf("a sensor needs a radius or a size, since nothing can enter a point")
	}
	return cmp.Or(checkRestitution(t.Restitution), checkFinite("charge", t.Charge), checkNonNegative("friction", t.Friction),
		checkInertia(&t.Matter), t.Deform.check())
}

func checkMotion(pos, vel vec.Vec3, fixed bool) error {
	switch {
	case !pos.Finite():
		return fmt.Errorf("pos must be finite, not %v", pos)
	case !vel.Finite():
		return fmt.Errorf("vel must be finite, not %v", vel)
	case fixed && vel != vec.Vec3{}:
		return fmt.Errorf("a fixed body cannot have vel = %v; set fixed = false, or give a body that nothing deflects a huge mass", vel)
	}
	return nil
}

func (m *Matter) point() bool { return m.Radius == 0 && m.Size == vec.Vec3{} }

func (m *Matter) round() bool { return m.Length == 0 && m.Size == vec.Vec3{} }

// shape is the body's outline in its own coordinates.
func (b *Body) shape() geometry.RoundedBox {
	half := b.world.inPlane(b.traits.Size).Scale(0.5)
	half.Y += b.traits.Length / 2
	return geometry.RoundedBox{Half: half, Radius: b.traits.Radius}
}

// farthest bounds how far the body extends from its centre, however it is turned.
func (b *Body) farthest() float64 { return b.traits.Radius + sumAbs(b.shape().Half) }

// thickness is half of the body's least width. That of nil is 0.
func (b *Body) thickness() float64 {
	if b == nil {
		return 0
	}
	switch size := b.traits.Size; {
	case size.X == 0:
		return b.traits.Radius
	case b.world.flat:
		return min(size.X, size.Y) / 2
	default:
		return min(size.X, size.Y, size.Z) / 2
	}
}

// moves reports whether b is a body that is not fixed. It may be nil.
func (b *Body) moves() bool { return b != nil && !b.traits.Fixed }

func (b *Body) inverseMass() float64 {
	if !b.moves() {
		return 0
	}
	return 1 / b.traits.Mass
}

// World is the world that the body was added to.
func (b *Body) World() *World { return b.world }

// ID numbers the bodies of a world from 1, in the order in which they were added.
func (b *Body) ID() int { return b.id }

// String is the body's name, or "body 3".
func (b *Body) String() string {
	if b.traits.Name != "" {
		return b.traits.Name
	}
	return fmt.Sprintf("body %d", b.id)
}

// Pos is the position of the centre: in an event at the event's time, and in a force at the integrator's stage.
func (b *Body) Pos() vec.Vec3 {
	pos, _ := b.world.motionOf(b)
	return pos
}

// Vel is the velocity, at the same moment as Pos.
func (b *Body) Vel() vec.Vec3 {
	_, vel := b.world.motionOf(b)
	return vel
}

// Motion is Pos and Vel.
func (b *Body) Motion() (pos, vel vec.Vec3) { return b.world.motionOf(b) }

// Fixed is that trait, without a copy of the rest.
func (b *Body) Fixed() bool { return b.traits.Fixed }

// Shape is its outline, in its own coordinates.
func (b *Body) Shape() shape.Shape {
	built, _ := b.traits.Build(b.world.flat)
	return built
}

// Traits is all of the body but its motion.
func (b *Body) Traits() Traits { return *b.traits }

func (b *Body) mark() {
	if b.start = b.state; b.rotor != nil {
		b.rotor.start = b.rotor.attitude
	}
	if b.Data() != nil {
		b.Data().Mark()
	}
}

func (b *Body) rewind() {
	if b.state, b.links = b.start, nil; b.rotor != nil {
		b.setAttitude(b.rotor.start)
	}
	if b.Data() != nil {
		b.Data().Rewind()
	}
}
