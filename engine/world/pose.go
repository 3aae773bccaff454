package world

import (
	"github.com/simsh/simsh/engine/internal/constraint"
	"github.com/simsh/simsh/engine/internal/scratch"
	"github.com/simsh/simsh/engine/vec"
)

// pose is where a body is and how it moves.
type pose struct {
	pos vec.Vec3
	constraint.Motion
	axes vec.Mat3
}

// poseOf is a body's pose as the code now running should see it. That of nil is the world's own.
func (w *World) poseOf(b *Body) (p pose) {
	w.readPose(b, &p)
	return p
}

func (w *World) readPose(b *Body, p *pose) {
	s := w.stage
	if b != nil && b.rotor != nil && s == nil && !w.underWay(b, w.step.now) {
		p.pos, p.Linear, p.Angular, p.axes = b.pos, b.vel, b.rotor.spin, b.rotor.axes
		return
	}
	switch p.pos, p.Linear = w.motionOf(b); {
	case b == nil || b.rotor == nil:
		p.axes, p.Angular = vec.Identity(), vec.Vec3{}
	case b.turns() && s != nil && s.has(b):
		t := &s.turns[b.rotor.lane]
		p.axes, p.Angular = t.axes, t.spin
	default:
		a := w.attitudeOf(b)
		p.axes = a.rotation.Matrix()
		p.Angular = b.spinFrom(&p.axes, a.momentum)
	}
}

// posesOf is the poses of a pairing's bodies, with b's taken to the image nearest to a. They last until the next call.
func (d *desk) posesOf(p pairing) (a, b *pose) {
	w, a, b := d.world, &d.poses[0], &d.poses[1]
	if table := w.poseTable; len(table) > 0 {
		if p.b == nil {
			return &table[p.a.slot], &table[len(table)-1]
		}
		return &table[p.a.slot], &table[p.b.slot]
	}
	w.readPose(p.a, a)
	w.readPose(p.b, b)
	if w.bounds.wraps && p.b != nil {
		b.pos = a.pos.Add(w.Offset(a.pos, b.pos))
	}
	return a, b
}

// shareWithPoses is share, for a loop over many of the contacts that moves no body. Each pose is read once beforehand.
func (w *World) shareWithPoses(contacts, count, size int, do func(d *desk, first, end int)) {
	if bodies := len(w.layout.bodies); contacts > max(bodies, tiesInBlock) && !w.bounds.wraps {
		w.poseTable = scratch.Resize(w.poseTable, bodies+1)
		w.readPose(nil, &w.poseTable[bodies])
		w.share(bodies, bodiesInBlock, (*desk).tabulatePoses)
	}
	w.share(count, size, do)
	w.poseTable = w.poseTable[:0]
}

func (d *desk) tabulatePoses(first, end int) {
	w := d.world
	for slot := first; slot < end; slot++ {
		w.readPose(bodyAt(w.layout.bodies, slot, end), &w.poseTable[slot])
	}
}

// velocityAt is the velocity of the body's point at the end of a lever.
func (p *pose) velocityAt(lever vec.Vec3) vec.Vec3 { return p.Linear.Add(p.Angular.Cross(lever)) }

// inward is the centripetal acceleration at the end of a lever.
func (p *pose) inward(lever vec.Vec3) vec.Vec3 { return p.Angular.Cross(p.Angular.Cross(lever)) }

// Support is how far the body extends from its centre along a unit vector.
func (b *Body) Support(direction vec.Vec3) float64 {
	if b.plain() {
		return b.shape().Reach(direction)
	}
	return b.shape().Reach(new(b.world.poseOf(b)).axes.Unapply(direction))
}
