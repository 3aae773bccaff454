package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/simsh/simsh/engine"
	"github.com/simsh/simsh/engine/shape"
	"github.com/simsh/simsh/engine/vec"
)

// MostBodies is the most that a world holds.
const MostBodies = 10_000_000

// Matter is what a body is, as far as motion goes. With no shape it is a point, which meets planes, bounds and fixed colliders.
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

// builtTraits is valid Traits, with the shape that they describe. Like bodies share one, so it is never changed.
type builtTraits struct {
	Traits
	shape     shape.Shape
	thickness float64 // the shape's
}

func (t *builtTraits) isPoint() bool { return t.shape.Kind() == shape.Point }

// canTurn reports whether a torque would turn the body.
func (t *builtTraits) canTurn() bool { return !t.Fixed && !t.Sensor && !t.isPoint() }

// traitsCache is the traits of the last few kinds of body added, the newest first.
// Sharing them saves memory, and keeps them in the processor's cache.
type traitsCache [8]*builtTraits

func (c *traitsCache) share(traits *builtTraits) *builtTraits {
	for _, known := range c {
		if known != nil && known.Traits == traits.Traits {
			return known
		}
	}
	copy(c[1:], c[:])
	c[0] = new(*traits)
	return c[0]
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

// Body is a point or a rigid shape in a world. Reset rewinds all of it.
type Body struct {
	engine.Handle
	id    int
	start state
	// What a loop over contacts reads comes last, so that it takes few cache lines.
	state
	world   *World
	extra   *bodyExtra    // nil until it needs one
	angular *angularState // likewise

	// Its index in the layout, in the main system (or −1), in the system last loaded, and in its island's problem:
	slot, mainIndex, index, node int32
	visit                        uint64
}

// state is a body as it was when the step began or when it was last frozen; see pose.go.
type state struct {
	pos, vel vec.Vec3
	traits   *builtTraits
}

// bodyExtra is what few bodies have.
type bodyExtra struct {
	links           []*Force
	constraints     []*constraintState // active ones
	readers         []*Body            // whose forces looked at this body during the step
	sensed          []*Body            // the sensors that hold it, or what it holds as a sensor
	seams           []*Body            // the fixed bodies that it touches, if it is fixed
	inPile          bool               // at the end of the last step, or it has touched one since
	substeps        substeps
	lastImpactSpeed float64
	dent            dent
	trail           trail
}

func (b *Body) ensureExtra() *bodyExtra {
	if b.extra == nil {
		b.extra = &bodyExtra{}
	}
	return b.extra
}

func (b *Body) inPile() bool { return b != nil && b.extra != nil && b.extra.inPile }

// AddBody adds a body. It is safe in any callback.
func (w *World) AddBody(def BodyDef) (*Body, error) {
	def.Rotation = cmp.Or(def.Rotation, vec.NoRotation())
	if w.lastID >= MostBodies && len(w.bodies.Live()) >= MostBodies {
		return nil, fmt.Errorf("a world holds at most %d bodies; look for a loop that adds them without end", MostBodies)
	}
	traits, invalid := def.build(w)
	err := cmp.Or(w.checkWritable(), invalid, checkMotion(def.Pos, def.Vel, def.Fixed), traits.checkAttitude(w, def.Rotation, def.Spin))
	if err != nil {
		return nil, err
	}
	w.lastID++
	b := &Body{world: w, id: w.lastID}
	b.pos = w.bounds.Wrap(w.misuse.flatten(w, "pos", def.Pos))
	b.vel = w.misuse.flatten(w, "vel", def.Vel)
	b.traits = w.traits.share(&traits)
	if def.Rotation != vec.NoRotation() || def.Spin != (vec.Vec3{}) {
		b.setRotationAndSpin(def.Rotation, def.Spin)
	}
	if def.Data != nil {
		b.SetData(def.Data)
	}
	b.enter()
	if w.started && !b.Transient() {
		w.unmarked = append(w.unmarked, b)
	}
	return b, nil
}

func (t *Traits) build(w *World) (built builtTraits, err error) {
	built.Traits = *t
	built.shape, err = t.Build(w.flat)
	built.thickness = built.shape.Thickness()
	switch {
	case !(t.Mass > 0) || math.IsInf(t.Mass, 0):
		err = fmt.Errorf("mass must be a finite number above 0, not %g; for a body that nothing moves, use fixed = true", t.Mass)
	case err != nil:
	case !(t.Trail >= 0):
		err = fmt.Errorf("trail must be 0 or more seconds, not %g", t.Trail)
	case t.Sensor && built.isPoint():
		err = errors.New("a sensor needs a radius or a size, since nothing can enter a point")
	default:
		err = cmp.Or(checkRestitution(t.Restitution), checkFinite("charge", t.Charge), checkNonNegative("friction", t.Friction),
			built.checkInertia(), t.Deform.check())
	}
	return built, err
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

// reach bounds how far the body extends from its centre, however it is turned.
func (b *Body) reach() float64 {
	box := b.traits.shape.Bounds()
	return box.Radius + norm1(box.Half)
}

// thickness is half of the body's least width. That of nil is 0.
func (b *Body) thickness() float64 {
	if b == nil {
		return 0
	}
	return b.traits.thickness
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
func (b *Body) Shape() *shape.Shape { return &b.traits.shape }

// Support is how far the body now extends from its centre along a unit vector.
func (b *Body) Support(direction vec.Vec3) float64 {
	if b.angular != nil && !b.traits.shape.IsRound() {
		direction = new(b.world.poseOf(b)).Axes.Unapply(direction)
	}
	return b.traits.shape.Support(direction)
}

// Traits is all of the body but its motion.
func (b *Body) Traits() Traits { return b.traits.Traits }

func (b *Body) mark() {
	b.start = b.state
	if b.angular != nil {
		b.angular.start = b.angular.attitude
	}
	if b.Data() != nil {
		b.Data().Mark()
	}
}

func (b *Body) rewind() {
	b.state = b.start
	b.extra = nil
	if b.angular != nil {
		b.setAttitude(b.angular.start)
	}
	if b.Data() != nil {
		b.Data().Rewind()
	}
}
