package world

import "math"

// scale is the stage's integrate.Problem.Scale. Lengths share one size and speeds another, since a coordinate that
// is small only because of where the origin lies needs no more care than the rest. An angle's size is a radian.
func (s *stage) scale(y, sizes []float64) {
	const slowest = 1e-3 // of the scene's size in a frame; round-off in positions feeds speeds far below that
	pos, vel, _ := s.parts(y)
	dt := s.world.DT()
	length, speed := 0.0, sumAbs(s.world.gravity)*dt
	for lane := range pos {
		length = math.Max(length, sumAbs(pos[lane]))
		speed = math.Max(speed, sumAbs(vel[lane]))
	}
	length, speed = max(length, speed*dt), max(speed, slowest*length/dt)
	places, paces := sizes[:s.problem.Pairs], sizes[s.problem.Pairs:]
	for i := range places {
		if i < 3*len(pos) {
			places[i], paces[i] = length, speed
		} else {
			places[i], paces[i] = 1, 1/dt
		}
	}
}
