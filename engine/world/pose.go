package world

import (
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/vec"
)

// A body's state is in one of three places: in the system being evaluated, on its path through the step, or in the body itself.
// These functions give it as the code now running should see it. The body may be nil, for the world itself.

func (w *World) motionOf(b *Body) (pos, vel vec.Vec3) {
	s := w.evaluating
	switch {
	case b == nil:
		return pos, vel
	case s == nil:
		return w.paths.motionAt(b, w.step.now)
	}
	s.noteRead(b)
	if s.has(b) {
		return s.pos[b.index], s.vel[b.index]
	}
	return w.paths.motionAt(b, s.time-w.step.frame.Start)
}

func (w *World) attitudeOf(b *Body) attitude {
	s := w.evaluating
	if s == nil {
		return w.paths.attitudeAt(b, w.step.now)
	}
	s.noteRead(b)
	if b.turns() && s.has(b) {
		return s.rotations[b.angular.index].now
	}
	return w.paths.attitudeAt(b, s.time-w.step.frame.Start)
}

func (w *World) poseOf(b *Body) (p constraint.Pose) {
	w.readPose(b, &p)
	return p
}

// presentOffset is the moment in the frame that the code now running sees.
func (w *World) presentOffset() float64 {
	if w.evaluating != nil {
		return w.evaluating.time - w.step.frame.Start
	}
	return w.step.now
}

// readPoseAhead is for an island that is being solved some time ahead. Its own bodies have been put there, but not a driven one.
func (w *World) readPoseAhead(b *Body, ahead float64, p *constraint.Pose) {
	if ahead == 0 || !b.isDriven() {
		w.readPose(b, p)
		return
	}
	offset := w.step.now + ahead
	piece := b.pieceAt(offset)
	p.Pos, p.Linear = w.paths.motionAt(b, offset)
	p.Axes, p.Angular = piece.at(offset).rotation.Matrix(), piece.spinAt(piece.theta(offset))
}

func (w *World) readPose(b *Body, p *constraint.Pose) {
	s := w.evaluating
	if b != nil && b.angular != nil && s == nil && !w.paths.mustEvaluate(b, w.step.now) && !w.paths.onDrive(b) {
		p.Pos, p.Linear, p.Angular, p.Axes = b.pos, b.vel, b.angular.spin, b.angular.axes
		return
	}
	p.Pos, p.Linear = w.motionOf(b)
	switch {
	case b == nil || b.angular == nil:
		p.Axes, p.Angular = vec.Identity(), vec.Vec3{}
	case b.turns() && s != nil && s.has(b):
		r := &s.rotations[b.angular.index]
		p.Axes, p.Angular = r.axes, r.spin
	default:
		a := w.attitudeOf(b)
		p.Axes = a.rotation.Matrix()
		p.Angular = b.spinFrom(&p.Axes, a.momentum)
	}
}
