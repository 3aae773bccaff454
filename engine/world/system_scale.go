package world

import (
	"math"

	"github.com/simsh/simsh/engine/vec"
)

// scale is integrate.Problem.Scale. Lengths share one size and speeds another, since a coordinate that
// is small only because of where the origin lies needs no more care than the rest. An angle's size is a radian.
func (s *system) scale(y, sizes []float64) {
	const slowest = 1e-3 // of the scene's size in a frame; round-off in positions feeds speeds far below that
	pos, vel, _ := s.linearParts(y)
	dt := s.world.model.DT()
	length, speed := 0.0, norm1(s.world.gravity)*dt
	for i := range pos {
		length = math.Max(length, norm1(pos[i]))
		speed = math.Max(speed, norm1(vel[i]))
	}
	length, speed = max(length, speed*dt), max(speed, slowest*length/dt)
	ofPositions, ofVelocities := sizes[:s.problem.Pairs], sizes[s.problem.Pairs:]
	for i := range ofPositions {
		if i < 3*len(pos) {
			ofPositions[i], ofVelocities[i] = length, speed
		} else {
			ofPositions[i], ofVelocities[i] = 1, 1/dt
		}
	}
}

// floor is integrate.Problem.Floor. A constraint's force cancels others and mixes the axes, so a component that stays
// at zero has the round-off of the largest speed among the constrained bodies. Euler's equations mix the axes of a free body's spin likewise.
func (s *system) floor(h float64, y, rate, sizes []float64) {
	_, vel, _ := s.linearParts(y)
	_, acceleration, _ := s.linearParts(rate)
	_, phiRate, _ := s.angularParts(y)
	_, phiAcceleration, _ := s.angularParts(rate)
	speed := 0.0
	for i, b := range s.bodies {
		if len(b.constraints()) == 0 {
			continue
		}
		total := 0.0
		for _, c := range b.constraints() {
			for _, load := range c.loads {
				total += max(math.Abs(load.force), math.Abs(load.trial))
			}
		}
		speed = max(speed, norm1(vel[i])+h*(norm1(acceleration[i])+total*b.inverseMass()))
		if b.turns() {
			speed = max(speed, b.gyration()*(norm1(phiRate[b.angular.index])+h*norm1(phiAcceleration[b.angular.index])))
		}
	}
	ofPositions, ofVelocities := vectors(sizes[:s.problem.Pairs]), vectors(sizes[s.problem.Pairs:])
	set := func(index int, size vec.Vec3) { ofPositions[index], ofVelocities[index] = size.Scale(h), size }
	// What points out of a flat world is exactly zero, and must stay so.
	each := vec.XYZ(speed, speed, speed)
	for i, b := range s.bodies {
		isConstrained := len(b.constraints()) > 0
		if isConstrained {
			set(i, s.world.inPlane(each))
		}
		if !b.turns() {
			continue
		}
		index := int(b.angular.index)
		spins := s.world.aboutZ(each).Div(b.gyration())
		if !isConstrained {
			spin := norm1(phiRate[index])
			spins = s.world.aboutZ(vec.XYZ(spin, spin, spin))
		}
		set(len(s.bodies)+index, spins)
	}
}
