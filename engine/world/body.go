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
// With no mass it is a test particle.
type Matter struct {
	Group        string
	Mass, Charge float64
	shape.Def
	Restitution float64 // a contact uses the lower of its two surfaces'
	Friction    float64 // likewise; Unset leaves it to the other
	Grip
	Inertia vec.Vec3 // principal moments about its own axes, or zero for those of a uniform solid
	Motion  *Motion  // makes it a driven body; may be nil
	Fixed   bool     // nothing moves it
	Sensor  bool     // it reports what enters and leaves it, and stops nothing
	Ghost   bool     // it meets nothing but the bounds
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
	Heading vec.Vec3 // the way that it faces, or zero for the way that it moves
}

// builtTraits is valid Traits, with the shape that they describe. Like bodies share one, so it is never changed.
type builtTraits struct {
	Traits
	shape     shape.Shape
	thickness float64   // the shape's
	principal *vec.Mat3 // the axes of its moments of inertia, or nil for its own

	// These hide the fields of Traits, and are as the stepping takes them.
	Mass, Friction float64
	Fixed          bool // or driven
}

func (t *builtTraits) isPoint() bool { return t.shape.Kind() == shape.Point }

// canTurn reports whether a torque would turn the body.
func (t *builtTraits) canTurn() bool { return !t.Fixed && !t.Sensor && !t.isPoint() }

// traitsCache is the traits of the last few kinds of body added, the newest first.
// Sharing them saves memory, and keeps them in the processor's cache.
type traitsCache [8]*builtTraits

// build gives traits even if they are not valid.
func (c *traitsCache) build(w *World, traits *Traits) (*builtTraits, error) {
	for _, known := range c {
		if known != nil && known.Traits == *traits {
			return known, nil
		}
	}
	built, err := traits.build(w, nil)
	if err == nil {
		copy(c[1:], c[:])
		c[0] = &built
	}
	return &built, err
}

// BodyDef describes a body to be added. Start from DefaultBody.
type BodyDef struct {
	Traits
	Pos, Vel, Spin vec.Vec3
	Rotation       vec.Rotation    // may be left zero
	Data           engine.Rewinder // becomes Body.Data
	// Centred says that Pos is the centre of mass, and not the point that the shape was measured from.
	Centred bool
}

// DefaultBody is an elastic point of 1 kg at rest at the origin.
func DefaultBody() BodyDef {
	return BodyDef{Traits: Traits{Matter: Matter{Mass: 1, Restitution: 1, Friction: Unset}}}
}

// Body is a point or a rigid shape in a world. Reset rewinds all of it.
type Body struct {
	engine.Handle
	world *World
	state
	extra   *bodyExtra    // nil until it needs one
	angular *angularState // likewise

	// Its index in the layout, in the main system (or −1), in the system last loaded, and in its island's problem:
	slot, mainIndex, index, node int32
	visit                        uint64

	// A step reads little from here on, and so two of a body's three cache lines. Reading vel takes only the first.
	id    int
	start state
}

// state is a body as it was when the step began or when it was last frozen; see pose.go.
type state struct {
	vel, pos vec.Vec3
	traits   *builtTraits
}

// bodyExtra is what few bodies have.
type bodyExtra struct {
	links           []*Force
	constraints     []*constraintState // active ones
	readers         []*Body            // whose forces looked at this body during the step
	sensed          []*Body            // the sensors that hold it, or what it holds as a sensor
	channels        []channel          // of the work that its links do
	drive           []drivePiece       // its motion through the step, if it is driven
	seams           []*Body            // the fixed bodies that it touches, if it is fixed
	pileSize        int                // the constraints of the pile that it was in after the last step, or has touched since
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

func (b *Body) inPile() bool { return b.pileSize() > 0 }

func (b *Body) pileSize() int {
	if b == nil || b.extra == nil {
		return 0
	}
	return b.extra.pileSize
}

// AddBody adds a body. It is safe in any callback.
func (w *World) AddBody(def BodyDef) (*Body, error) {
	def.Rotation = cmp.Or(def.Rotation, vec.NoRotation())
	if w.lastID >= MostBodies && len(w.bodies.Live()) >= MostBodies {
		return nil, fmt.Errorf("a world holds at most %d bodies; look for a loop that adds them without end", MostBodies)
	}
	traits, invalid := w.traits.build(w, &def.Traits)
	err := cmp.Or(w.checkWritable(), invalid, checkMotion(def.Pos, def.Vel, def.Fixed), traits.checkAttitude(w, def.Rotation, def.Spin))
	if err != nil {
		return nil, err
	}
	b := &Body{world: w, id: w.lastID + 1}
	b.pos = w.misuse.flatten(w, "pos", def.Pos)
	b.vel = w.misuse.flatten(w, "vel", def.Vel)
	b.traits = traits
	if def.Rotation != vec.NoRotation() || def.Spin != (vec.Vec3{}) {
		b.setRotationAndSpin(def.Rotation, def.Spin)
	}
	if def.Centred {
		b.pos = w.bounds.Wrap(b.pos)
	} else {
		b.moveToCentre()
	}
	if b.isDriven() {
		if err := b.planDrive(w.Time(), 0, w.DT()); err != nil {
			return nil, err
		}
	}
	w.lastID++
	if def.Data != nil {
		b.SetData(def.Data)
	}
	b.enter()
	if w.started && !b.Transient() {
		w.unmarked = append(w.unmarked, b)
	}
	return b, nil
}

// moveToCentre takes pos from the point that a new shape was measured from to its centre of mass.
func (b *Body) moveToCentre() {
	if centre := b.traits.shape.Centre(); centre != (vec.Vec3{}) {
		if b.angular != nil {
			centre = b.angular.axes.Apply(centre)
		}
		b.pos = b.pos.Add(centre)
	}
	b.pos = b.world.bounds.Wrap(b.pos)
}

// build takes the shape of earlier traits, which may be nil, if that is the same.
func (t *Traits) build(w *World, earlier *builtTraits) (built builtTraits, err error) {
	built = builtTraits{Traits: *t, Mass: cmp.Or(t.Mass, testMass), Friction: t.sliding(t.Friction), Fixed: t.Fixed || t.Motion != nil}
	if earlier != nil && earlier.Def == t.Def {
		built.shape = earlier.shape
	} else {
		built.shape, err = t.Build(w.flat)
	}
	built.thickness = built.shape.Thickness()
	if t.Inertia == (vec.Vec3{}) {
		built.principal = built.shape.PrincipalAxes()
	}
	switch {
	case !(t.Mass >= 0) || math.IsInf(t.Mass, 0):
		err = fmt.Errorf("mass must be a finite number above 0, not %g; for a body that nothing moves, use fixed = true", t.Mass)
	case err != nil:
	case t.Mass == 0 && (!built.isPoint() || built.Fixed):
		err = errors.New("mass = 0 makes a test particle, which is a free point with no shape; give this body a mass, " +
			"or for one that nothing moves use fixed = true alone")
	case t.Fixed && t.Motion != nil:
		err = errors.New("a body with a motion is not fixed, though nothing pushes it either; leave out fixed")
	case !(t.Trail >= 0):
		err = fmt.Errorf("trail must be 0 or more seconds, not %g", t.Trail)
	case t.Sensor && built.isPoint():
		err = errors.New("a sensor needs a radius or a size, since nothing can enter a point")
	default:
		err = cmp.Or(checkRestitution(t.Restitution), checkFinite("charge", t.Charge), t.check(t.Friction),
			built.checkInertia(), t.Deform.check(), checkHeading(w, t.Heading))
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

// Mass is that trait, without a copy of the rest.
func (b *Body) Mass() float64 { return b.traits.Traits.Mass }

// Charge is that trait.
func (b *Body) Charge() float64 { return b.traits.Charge }

// Fixed reports whether nothing can push it: it is fixed, or driven.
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

// Def describes a copy of the body as it is now, without its Data.
func (b *Body) Def() BodyDef {
	if b.isDriven() {
		return BodyDef{Traits: b.Traits(), Centred: true}
	}
	return BodyDef{Traits: b.Traits(), Pos: b.Pos(), Vel: b.Vel(), Spin: b.Spin(), Rotation: b.Rotation(), Centred: true}
}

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
