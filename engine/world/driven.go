package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/geometry"
	"github.com/simsh/simsh/engine/vec"
)

// Motion is the path of a driven body, which follows it whatever pushes back. To the solver it is a fixed body that has a velocity.
type Motion struct {
	// At is the position and the rotation at a time. Vertices and parts are measured from that position.
	At func(t float64) (vec.Vec3, vec.Rotation, error)
	// Source is free for what stands for At in a scripting language.
	Source any
}

// drivePiece is a driven body's motion through part of a step. The pieces are made short enough to follow the user's function closely.
type drivePiece struct {
	rotationPath
	pos geometry.Path
}

func (b *Body) isDriven() bool { return b != nil && b.traits.Motion != nil }

// pieceAt takes the later of two that meet at the offset.
func (b *Body) pieceAt(offset float64) *drivePiece {
	pieces := b.extra.drive
	index, _ := slices.BinarySearchFunc(pieces[1:], offset, func(p drivePiece, offset float64) int { return cmp.Or(cmp.Compare(p.start, offset), -1) })
	return &pieces[index]
}

// driveEnd is the offset at which the piece that starts at or before another ends.
func (b *Body) driveEnd(offset float64) float64 {
	if next := slices.IndexFunc(b.extra.drive, func(p drivePiece) bool { return p.start > offset }); next >= 0 {
		return b.extra.drive[next].start
	}
	return math.Inf(1)
}

func (p *drivePiece) theta(offset float64) float64 { return (offset - p.start) / p.length }

func (p *drivePiece) motionAt(offset float64) (pos, vel vec.Vec3) {
	return p.pos.At(p.theta(offset)), p.pos.Slope(p.theta(offset)).Div(p.length)
}

func (p *drivePiece) spinAt(theta float64) vec.Vec3 {
	return spinOf(p.phi.At(theta), p.phi.Slope(theta).Div(p.length))
}

func (b *Body) drivenAttitude(offset float64) attitude {
	p := b.pieceAt(offset)
	rotation := p.at(offset).rotation
	return attitude{rotation, b.momentumFrom(new(rotation.Matrix()), p.spinAt(p.theta(offset)))}
}

func (b *Body) drivenAcceleration(offset float64) constraint.Motion {
	const nudge = 1e-4 // for a central difference of the spin
	p := b.pieceAt(offset)
	theta := p.theta(offset)
	return constraint.Motion{
		Linear:  p.pos.Bend(theta).Div(p.length * p.length),
		Angular: p.spinAt(theta + nudge).Sub(p.spinAt(theta - nudge)).Div(2 * nudge * p.length),
	}
}

// moveToDrive writes a driven body's state at an offset into it.
func (b *Body) moveToDrive(offset float64) {
	b.pos, b.vel = b.pieceAt(offset).motionAt(offset)
	b.pos = b.world.bounds.Wrap(b.pos)
	if b.angular != nil {
		b.setAttitude(b.drivenAttitude(offset))
	}
}

// planDrives fits the path of each driven body between two offsets from a time.
func (w *World) planDrives(time, from, to float64) error {
	for _, b := range w.layout.driven {
		before := b.pos
		if err := b.planDrive(time, from, to); err != nil {
			return err
		}
		w.misuse.noteDrive(b, before)
		if b.hasJumpedFrom(before) {
			w.contacts.releaseAll(func(c *constraintState) bool { return c.involves(b) })
			w.noteEdit()
		}
		w.step.interrupt()
		w.noteMoved()
	}
	return nil
}

// hasJumpedFrom is true when a driven body's function has changed, so that its new path starts elsewhere.
func (b *Body) hasJumpedFrom(pos vec.Vec3) bool {
	return b.world.Offset(pos, b.pos).Len() > listedGap*(b.reach()+norm1(b.pos))
}

// prepareUnmoved is prepare for a query. A driven body keeps the velocity with which it arrived, which at a corner of its path
// is not the one with which it will leave.
func (w *World) prepareUnmoved() error {
	type arrival struct {
		body     *Body
		pos, vel vec.Vec3
		attitude attitude
	}
	w.layout.update()
	var arrivals []arrival
	for _, b := range w.layout.driven {
		a := arrival{b, b.pos, b.vel, upright()}
		if b.angular != nil {
			a.attitude = b.angular.attitude
		}
		arrivals = append(arrivals, a)
	}
	err := w.prepare(w.Time(), 0, w.DT())
	for _, a := range arrivals {
		if a.body.hasJumpedFrom(a.pos) {
			continue
		}
		a.body.pos, a.body.vel = a.pos, a.vel
		if a.body.angular != nil {
			a.body.setAttitude(a.attitude)
		}
	}
	return err
}

func (b *Body) planDrive(time, from, to float64) error {
	fit := driveFit{body: b, time: time}
	if b.extra != nil {
		fit.pieces = b.extra.drive[:0]
	}
	err := b.world.ReadOnly(fmt.Errorf("the motion function of %v must not change the world; it only says where the body is at a time", b), func() error {
		return b.world.model.WithoutSideEffects(func() error { return fit.follow(from, to, 0) })
	})
	if err != nil {
		return err
	}
	b.ensureExtra().drive = fit.pieces
	turns := slices.ContainsFunc(fit.pieces, func(p drivePiece) bool { return p.from != upright() || p.phi.Degree > 0 })
	if turns && b.angular == nil {
		b.setAttitude(upright())
		b.world.layout.invalidate()
	}
	b.moveToDrive(from)
	return nil
}

type driveFit struct {
	body   *Body
	time   float64
	pieces []drivePiece
	travel float64 // in the whole step
}

// sample is the centre's position, and the rotation.
func (f *driveFit) sample(offset float64) (vec.Vec3, vec.Rotation, error) {
	b, t := f.body, f.time+offset
	pos, rotation, err := b.traits.Motion.At(t)
	rotation = cmp.Or(rotation, vec.NoRotation())
	if err != nil {
		return pos, rotation, err
	}
	if err = cmp.Or(checkMotion(pos, vec.Vec3{}, false), b.traits.checkAttitude(b.world, rotation, vec.Vec3{})); err != nil {
		return pos, rotation, fmt.Errorf("the motion of %v at t = %.10g: %w", b, t, err)
	}
	return b.world.misuse.flatten(b.world, "pos", pos).Add(new(rotation.Matrix()).Apply(b.traits.shape.Centre())), rotation, nil
}

// follow interpolates five samples, and halves the interval if that misses two more.
func (f *driveFit) follow(from, to float64, halvings int) error {
	const nodes = geometry.MaxDegree + 1
	thetas := [...]float64{0, 0.146, 0.5, 0.854, 1, 0.31, 0.95}
	var places, turns [len(thetas)]vec.Vec3
	piece := drivePiece{rotationPath: rotationPath{start: from, length: to - from}}
	for i, theta := range thetas {
		pos, rotation, err := f.sample(to - (1-theta)*(to-from))
		if err != nil {
			return err
		}
		if i == 0 {
			piece.from.rotation = rotation
		}
		places[i] = pos
		if rotation != piece.from.rotation {
			axis, angle := piece.from.rotation.Inverse().Then(rotation).AxisAngle()
			turns[i] = axis.Scale(angle)
		}
	}
	piece.pos, piece.phi = geometry.Through(thetas[:nodes], places[:nodes]), geometry.Through(thetas[:nodes], turns[:nodes])
	lever, travel, miss := f.body.reach(), 0.0, 0.0
	for i, theta := range thetas {
		travel = max(travel, places[i].Sub(places[0]).Len()+lever*turns[i].Len())
		miss = max(miss, places[i].Sub(piece.pos.At(theta)).Len()+lever*turns[i].Sub(piece.phi.At(theta)).Len())
	}
	f.travel = max(f.travel, travel)
	noise := roundOff * (lever + norm1(places[0]) + travel*(f.time+to)/(to-from))
	switch {
	case miss <= driveError*f.travel+noise || halvings == mostDriveHalvings && travel <= driveJump*f.travel:
		f.pieces = append(f.pieces, piece)
		return nil
	case halvings == mostDriveHalvings:
		return fmt.Errorf("the motion of %v jumps at t = %.6g, from %v to %v, so it has no velocity there; make it continuous, or if it only moves very fast use a smaller dt",
			f.body, f.time+from, places[0], places[nodes-1])
	}
	middle := (from + to) / 2
	if err := f.follow(from, middle, halvings+1); err != nil {
		return err
	}
	return f.follow(middle, to, halvings+1)
}

// checkUndriven comes before an edit of where a body is or how it moves.
func (b *Body) checkUndriven(what string) error {
	if b.isDriven() {
		return fmt.Errorf("%v is driven by its motion function, so its %s cannot be set; change what the function returns, or set motion = nil", b, what)
	}
	return nil
}

// noteDriven notes the parts of a row's rate and acceleration that driven bodies give.
func (s *islandSolver) noteDriven(info *rowInfo, def *constraint.RowDef, a, b *constraint.Pose) {
	w := s.world
	offset := w.presentOffset() + s.worker.ahead
	add := func(body *Body, motion *constraint.Motion, term constraint.Term) {
		if body.isDriven() {
			info.driven += term.Along(motion)
			info.drivenRate += term.Along(new(body.drivenAcceleration(offset)))
		}
	}
	add(info.a, &a.Motion, constraint.Term{Linear: def.Linear, Turn: def.TurnA})
	add(info.b, &b.Motion, constraint.Term{Linear: def.Linear.Neg(), Turn: def.TurnB.Neg()})
	for i := range info.terms {
		add(info.terms[i].body, &info.terms[i].motion, info.terms[i].Term)
	}
}

// isDriven reports whether a driven body pushes on it.
func (i *island) isDriven() bool {
	return len(i.bodies[0].world.layout.driven) > 0 && slices.ContainsFunc(i.constraints, (*constraintState).isDriven)
}

func (c *constraintState) isDriven() bool {
	return c.a.isDriven() || c.b.isDriven() || slices.ContainsFunc(c.linked(), (*Body).isDriven)
}
