package world

import (
	"slices"

	"github.com/simsh/simsh/engine/vec"
)

// isSensed reports whether one of the bodies is a sensor that holds the other.
func (p pairing) isSensed() bool {
	return p.b != nil && p.a.extra != nil && slices.Contains(p.a.extra.sensed, p.b)
}

// findCrossing queues the next time that a body enters or leaves a sensor: now, if it was put on the other side.
func (d *detector) findCrossing(p pairing, shift vec.Vec3) {
	w := d.world
	var motion relativeMotion
	if !d.relativeMotion(p, shift, &motion) {
		return
	}
	slop := motion.slop + roundOff*norm1(motion.path.Terms[1])*w.model.DT()/(motion.until-w.step.now)
	gap, at, found := d.timeOfImpact(p, &motion, p.isSensed())
	if gap < -slop || !canMeet(p.a, p.b) {
		d.push(sensorEvent, p, w.step.now, 0)
	} else if found {
		d.push(sensorEvent, p, at, 0)
	}
}

// crossSensor takes a body into or out of a sensor. Neither changes course.
func (d *detector) crossSensor(p pairing) (Event, error) {
	event := Enter
	if p.isSensed() {
		event = Leave
	}
	moving := make([]*Body, 0, 2)
	for _, b := range p.bodies() {
		extra := b.ensureExtra()
		extra.sensed = slices.DeleteFunc(extra.sensed, func(held *Body) bool { return held == p.other(b) || !held.Alive() })
		if event == Enter {
			extra.sensed = append(extra.sensed, p.other(b))
		}
		// Both bodies may have found this event. New versions void its twin, and the bodies' other events with it.
		if b.moves() {
			d.world.paths.plans[b.slot].version++
			moving = append(moving, b)
		}
	}
	return event, d.findFor(moving...)
}
