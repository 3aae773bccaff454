package world

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simsh/simsh/engine/checkpoint"
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// Pulley is something that a rope slides over without friction: the Body if that is not nil, and else the Point.
// In a flat world the rope wraps a round body. Otherwise it passes through the centre.
type Pulley struct {
	Body  *Body
	Point vec.Vec3

	side float64 // 1 if the rope goes round it anticlockwise, −1 if clockwise
}

func (a *Archive) exchangePulley(r *checkpoint.Record, p *Pulley) {
	a.Refer(r, &p.Body)
	r.Vec("point", &p.Point)
	r.Number("side", &p.side)
}

// ropeNode is an end of a rope, or a pulley, in its place.
type ropeNode struct {
	body   *Body
	pose   constraint.Pose
	lever  vec.Vec3
	radius float64 // negative if the rope goes round it clockwise
}

func (n *ropeNode) centre() vec.Vec3 { return n.pose.Pos.Add(n.lever) }

func (n *ropeNode) String() string {
	if n.body != nil {
		return n.body.String()
	}
	return fmt.Sprint("the point ", n.pose.Pos)
}

// ropeLeg is the straight part between two nodes.
type ropeLeg struct {
	from, to        ropeNode
	direction       vec.Vec3
	length, wrap    float64  // the latter of the rope round the node that it leaves
	leaves, arrives vec.Vec3 // where it touches them
}

func (l *ropeLeg) velocity() vec.Vec3 {
	return l.to.pose.VelocityAt(l.to.lever).Sub(l.from.pose.VelocityAt(l.from.lever))
}

// node counts the first end as 0.
func (r *Rope) node(w *World, index int, poseOf func(*Body) constraint.Pose) ropeNode {
	stop, at := Pulley{Body: r.A, Point: r.Start}, r.AtA
	if index > len(r.Over) {
		stop, at = Pulley{Body: r.B, Point: r.Point}, r.AtB
	} else if index > 0 {
		stop, at = r.Over[index-1], vec.Vec3{}
	}
	n := ropeNode{body: stop.Body, pose: poseOf(stop.Body)}
	n.lever = w.inPlane(n.pose.Axes.Apply(at))
	if n.body == nil {
		n.pose.Pos = w.inPlane(stop.Point)
	} else if w.flat && n.body.traits.shape.IsRound() {
		n.radius = stop.side * n.body.traits.shape.Radius()
	}
	return n
}

// visitLegs goes from the first end to the second. Each leg is a common tangent of two circles.
func (r *Rope) visitLegs(w *World, poseOf func(*Body) constraint.Pose, visit func(*ropeLeg)) {
	leg := ropeLeg{to: r.node(w, 0, poseOf)}
	for i := range len(r.Over) + 1 {
		arriving := leg.direction
		leg.from, leg.to = leg.to, r.node(w, i+1, poseOf)
		offset, aside := w.Offset(leg.from.centre(), leg.to.centre()), leg.to.radius-leg.from.radius
		leg.length = math.Sqrt(max(offset.Len2()-aside*aside, tiny))
		leg.direction = offset.Scale(leg.length).AddScaled(aside, vec.XY(offset.Y, -offset.X)).Unit()
		right := vec.XY(leg.direction.Y, -leg.direction.X)
		leg.leaves, leg.arrives = leg.from.centre().AddScaled(leg.from.radius, right), leg.to.centre().AddScaled(leg.to.radius, right)
		angle := vec.XY(arriving.Dot(leg.direction), math.Copysign(1, leg.from.radius)*arriving.Cross(leg.direction).Z).Angle()
		if angle < -math.Pi/4 { // it goes more than half way round
			angle += 2 * math.Pi
		}
		leg.wrap = angle * math.Abs(leg.from.radius)
		visit(&leg)
	}
}

// Thread puts the rope round each pulley on the side away from its neighbours, and returns the length of that path.
func (r *Rope) Thread(w *World) (length float64, err error) {
	if err := w.endStep(); err != nil {
		return 0, err
	}
	r.Over = slices.Clone(r.Over)
	for i := range r.Over {
		before, at, after := r.node(w, i, w.poseOf), r.node(w, i+1, w.poseOf), r.node(w, i+2, w.poseOf)
		turn := w.Offset(before.centre(), at.centre()).Unit().Cross(w.Offset(at.centre(), after.centre()).Unit()).Z
		r.Over[i].side = math.Copysign(1, turn)
		if r.node(w, i+1, w.poseOf).radius != 0 && math.Abs(turn) < touchTolerance {
			return 0, fmt.Errorf("%v, %v and %v are in line, so the rope could pass on either side of the pulley; move one of them to the side",
				&before, &at, &after)
		}
	}
	r.visitLegs(w, w.poseOf, func(leg *ropeLeg) {
		length += leg.length + leg.wrap
		if err == nil && !(leg.length > math.Sqrt(2*tiny)) {
			err = fmt.Errorf("the rope has no room to run from %v to %v; move them apart", &leg.from, &leg.to)
		}
	})
	return length, err
}

// Path is points along a rope over pulleys, and the length of its way.
func (r Rope) Path(w *World) (points []vec.Vec3, length float64) {
	const arcStep = math.Pi / 16
	r.visitLegs(w, w.poseOf, func(leg *ropeLeg) {
		centre, radius := leg.from.centre(), leg.from.radius
		for back := math.Floor(leg.wrap/math.Abs(radius)/arcStep) * arcStep; back > arcStep/2; back -= arcStep {
			points = append(points, centre.Add(leg.leaves.Sub(centre).Rotate(-math.Copysign(back, radius), vec.Vec3{Z: 1})))
		}
		points = append(points, leg.leaves, leg.arrives)
		length += leg.length + leg.wrap
	})
	return slices.Compact(points), length
}

func (r Rope) linkedBodies() (linked []*Body) {
	if len(r.Over) == 0 {
		return nil
	}
	for _, pulley := range r.Over {
		linked = appendLinked(linked, pulley.Body)
	}
	return appendLinked(appendLinked(nil, r.A, r.B), linked...)
}

func (r Rope) validatePulleys(w *World) error {
	if r.A != nil {
		if err := r.Ends.Validate(w); err != nil {
			return err
		}
	}
	if r.linkedBodies() == nil {
		return errors.New("an end or a pulley must be a body, but all are points; give the body itself, not its pos")
	}
	for i, pulley := range r.Over {
		switch {
		case !pulley.Point.Finite() || pulley.side == 0:
			return fmt.Errorf("pulley %d must be a body or a finite point, and the rope must have been threaded", i+1)
		case pulley.Body != nil && w.checkOwn(pulley.Body) != nil:
			return w.checkOwn(pulley.Body)
		}
	}
	return checkPositive("length", r.Length)
}

// pulleyRow has the slack for its gap. A leg of length l along u, whose ends move apart at v, lengthens as
//
//	l′ = u·v,  l″ = u·a + |u × v|²/l
func (r Rope) pulleyRow(c *constraintState) constraint.RowDef {
	row := constraint.RowDef{Kind: constraint.Unilateral, Gap: r.Length}
	pull := func(n *ropeNode, direction, at vec.Vec3) {
		c.addTerm(&row, n.body, &n.pose, constraint.Term{Linear: direction, Turn: n.lever.Cross(direction)}, at)
		row.Bias += direction.Dot(n.pose.CentripetalAt(n.lever))
	}
	r.visitLegs(c.a.world, c.poseOf, func(leg *ropeLeg) {
		row.Gap -= leg.length + leg.wrap
		row.Bias -= leg.direction.Cross(leg.velocity()).Len2() / leg.length
		pull(&leg.from, leg.direction, leg.leaves)
		pull(&leg.to, leg.direction.Neg(), leg.arrives)
	})
	return row
}

// finishStep stops the run before an end is pulled through a pulley.
func (r Rope) finishStep(c *constraintState) (err error) {
	w := c.a.world
	if len(r.Over) == 0 {
		return nil
	}
	r.visitLegs(w, w.poseOf, func(leg *ropeLeg) {
		const steps = 1.25 // leaves room for its acceleration
		if closing := -leg.direction.Dot(leg.velocity()); leg.length < steps*closing*c.timeStep() {
			err = fmt.Errorf("at t = %.6g the %s has run out between %v and %v, which are about to meet; "+
				"end the run sooner, stop the other end with a floor, or start them farther apart", w.Time(), c.link.Name(), &leg.from, &leg.to)
		}
	})
	return err
}
