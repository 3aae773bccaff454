package broadphase

import "github.com/simsh/simsh/engine/vec"

// Swept is where a body may be from now until its horizon: in a box, and in a sphere that moves steadily along its path's chord.
type Swept struct {
	MovingSphere
	Box   Box
	Shift vec.Vec3 // from its path to its box and sphere, in a domain that wraps
}

// MovingSphere has its centre at From + Velocity·time, up to the time Horizon.
type MovingSphere struct {
	Horizon        float64
	From, Velocity vec.Vec3
	Radius         float64
}

// Misses reports whether two spheres stay apart from now to the nearer horizon, with the first moved by image.
func (s *MovingSphere) Misses(other *MovingSphere, image vec.Vec3, now float64) bool {
	velocity, left := s.Velocity.Sub(other.Velocity), s.Horizon-now
	if other.Horizon < s.Horizon {
		left = other.Horizon - now
	}
	offset := s.From.Add(image).Sub(other.From).AddScaled(now, velocity)
	if closing, square := -offset.Dot(velocity), velocity.Len2(); closing >= square*left {
		offset = offset.AddScaled(left, velocity)
	} else if closing > 0 {
		offset = offset.AddScaled(closing/square, velocity)
	}
	reach := s.Radius + other.Radius
	return offset.Len2() > reach*reach
}

// Motion is a body's path from a time Now until Horizon, and how far the body extends from it.
type Motion struct {
	Now, Horizon float64
	Start, Chord vec.Vec3
	Bulge        vec.Vec3 // bounds the path's distance from its chord, along each axis
	Extent       vec.Vec3 // along each axis
	Radius       float64  // in any direction
}

// Set makes the bounds of a motion. They are widened by a share of the body's size, and for round-off in times up to latest.
func (s *Swept) Set(m *Motion, domain *Domain, share, latest float64) {
	const roundOff = 1e-14
	s.Horizon, s.Shift = m.Horizon, vec.Vec3{}
	if domain.Wraps {
		s.Shift = domain.Wrap(m.Start).Sub(m.Start)
	}
	rate := 0.0
	if m.Horizon > m.Now {
		rate = 1 / (m.Horizon - m.Now)
	}
	half := m.Chord.Abs().Scale(0.5)
	noise := 2 * roundOff * (norm1(m.Start) + 2*(half.X+half.Y+half.Z)*rate*latest)
	start := m.Start.Add(s.Shift)
	middle := start.AddScaled(0.5, m.Chord)
	half = half.Add(m.Bulge).AddScaled(1+2*share, m.Extent).Add(vec.XYZ(noise, noise, noise))
	s.Box.Low, s.Box.High = middle.Sub(half), middle.Add(half)
	s.Velocity = m.Chord.Scale(rate)
	s.From = start.AddScaled(-m.Now, s.Velocity)
	s.Radius = (1+4*share)*m.Radius + m.Bulge.X + m.Bulge.Y + m.Bulge.Z + noise
}
