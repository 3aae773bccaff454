package world

import (
	"math"

	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/internal/narrowphase"
	"github.com/simsh/simsh/engine/vec"
)

// relativeMotion is how a pairing moves from now until its horizon.
type relativeMotion struct {
	path   geometry.Path // of a relative to b
	until  float64
	slop   float64
	travel float64 // of a, roughly
}

// relativeMotion fills in a motion that is zero, with a's path moved by shift. It is false if no time is left.
func (d *detector) relativeMotion(p pairing, shift vec.Vec3, m *relativeMotion) bool {
	w, now := d.world, d.world.step.now
	m.until = min(d.bounds[p.a.slot].Horizon, w.step.end)
	if p.b != nil {
		m.until = min(m.until, d.bounds[p.b.slot].Horizon)
	}
	if m.until <= now {
		return false
	}
	w.paths.positionUntil(p.a, m.until, &m.path)
	start := &m.path.Terms[0]
	m.travel = norm1(m.path.Terms[1])
	m.slop = p.slop(*start, m.path.Terms[1].Div(m.until-now))
	*start = start.Add(shift)
	switch {
	case p.b != nil:
		var other geometry.Path
		w.paths.positionUntil(p.b, m.until, &other)
		m.path.Subtract(&other)
		if p.hasCrack() {
			*start = start.AddScaled(crackOffset*m.slop, w.inPlane(vec.XYZ(1, math.Sqrt2, math.Pi)))
		}
	case p.plane != nil:
		*start = start.Sub(p.plane.def.Point)
	default:
		*start = start.Sub(p.link.ends.Point)
	}
	if p.link != nil || p.isSensed() {
		*start = w.bounds.Shortest(*start)
	}
	return true
}

// partsFreely reports whether two smooth spheres with no acceleration are clearly moving apart, as after an impact.
func (m *relativeMotion) partsFreely(p pairing) bool {
	if m.path.Degree != 1 || p.b == nil || p.link != nil || !p.a.traits.shape.IsRound() || !p.b.traits.shape.IsRound() || p.needsManifold() {
		return false
	}
	const clearly = 1e-6 // of their speeds
	return m.path.Terms[0].Dot(m.path.Terms[1]) > clearly*norm1(m.path.Terms[0])*(m.travel+norm1(m.path.Terms[1]))
}

// timeOfImpact is a pairing's present gap, and the offset at which that first closes. With inside, the gap is how deep
// one is in the other.
func (d *detector) timeOfImpact(p pairing, m *relativeMotion, inside bool) (gap, at float64, found bool) {
	var theta float64
	switch start := m.path.Terms[0]; {
	case !p.isAnalytic() || p.wall() != nil:
		gap, theta, found = d.turningTimeOfImpact(p, m, inside)
	case p.plane != nil:
		normal := p.plane.def.Normal
		support := p.a.Support(normal.Neg())
		gap = normal.Dot(start) - support
		theta, found = geometry.Sinks(&m.path, normal, support)
	case inside:
		surface := p.surface()
		gap = -surface.Gap(start).Width
		theta, found = surface.Leaves(&m.path)
	default:
		surface := p.surface()
		gap = surface.Gap(start).Width
		theta, found = surface.Enters(&m.path)
	}
	now := d.world.step.now
	return gap, min(now+theta*(m.until-now), m.until), found
}

// turningPair is two things of which one is a wall, or has corners or is held away from its centre and may turn.
type turningPair struct {
	pairing
	relativeMotion
	from      float64
	rotations [2]rotationPath
	solids    [2]narrowphase.Solid // b stays at the origin
	inside    bool
	lastFree  freePlace
}

func (t *turningPair) gapAt(theta float64) float64 {
	a, b := &t.solids[0], &t.solids[1]
	for i, body := range t.bodies() {
		if (body.turns() || body.isDriven()) && (!body.isAxisAligned() || t.link != nil) {
			t.solids[i].Axes = t.rotations[i].at(t.from + theta*(t.until-t.from)).rotation.Matrix()
		}
	}
	a.Pos = t.path.At(theta)
	switch {
	case t.link != nil:
		return t.size() - a.Pos.Add(a.Axes.Apply(t.link.ends.AtA)).Sub(b.Axes.Apply(t.link.ends.AtB)).Len()
	case t.wall() != nil:
		return t.wallGapAt(theta)
	case t.plane != nil:
		return t.plane.def.Normal.Dot(a.Pos) - a.Support(t.plane.def.Normal.Neg())
	case t.inside:
		return -narrowphase.Separation(a, b)
	}
	return narrowphase.Separation(a, b)
}

// turningTimeOfImpact gives the time as a share θ of the motion.
func (d *detector) turningTimeOfImpact(p pairing, m *relativeMotion, inside bool) (gap, theta float64, found bool) {
	t, speed := d.turningPair(p, m, inside)
	gap = t.gapAt(0)
	level := min(gap, 0) - roundOff*(p.size()+norm1(m.path.Terms[0]))
	grazing := grazingDepth * p.size()
	if p.wall() != nil && grazing == 0 {
		grazing = impactGap * p.wall().Size()
	}
	theta, found = narrowphase.Approach{Start: gap, Level: level, Speed: speed, Grazing: grazing}.TimeOfImpact(t.gapAt)
	return gap, theta, found
}

// turningPair also gives a bound on the speed at which the gap closes with θ.
func (d *detector) turningPair(p pairing, m *relativeMotion, inside bool) (t *turningPair, speed float64) {
	// The solids are passed to functions in a table, so they must be on the heap already. Only the main thread comes here.
	t = &d.turning
	t.pairing, t.relativeMotion, t.from, t.inside = p, *m, d.world.step.now, inside
	t.solids[1].Axes = vec.Mat3{}
	closing := m.path
	for k := 1; p.plane != nil && p.wall() == nil && k <= closing.Degree; k++ {
		closing.Terms[k] = vec.Vec3{X: closing.Terms[k].Dot(p.plane.def.Normal)}
	}
	speed = closing.MostSpeed()
	for i, b := range p.bodies() {
		if b == nil {
			continue
		}
		d.world.paths.rotationOf(b, &t.rotations[i])
		t.solids[i].Place(&b.traits.shape, vec.Vec3{}, new(t.rotations[i].from.rotation.Matrix()))
		lever := b.cornerRadius()
		if p.link != nil {
			lever = [...]vec.Vec3{p.link.ends.AtA, p.link.ends.AtB}[i].Len()
		}
		speed += t.rotations[i].mostSpin() * (t.until - t.from) * lever
	}
	return t, speed
}
