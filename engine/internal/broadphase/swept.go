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

// Sweeping is what all bounds that are made at one moment share.
type Sweeping struct {
	Domain *Domain
	Now    float64
	// Bounds are widened by a Share of the body's size, and for round-off in times up to Latest.
	Share, Latest float64
}

// Set makes the bounds of a path until a horizon. Along each axis the path strays from its chord by up to bulge, and the body
// reaches from it by extent; in any direction, by radius. As separate arguments these stay in registers, which a struct would not.
func (s *Swept) Set(in *Sweeping, horizon float64, start, chord, bulge, extent vec.Vec3, radius float64) {
	const roundOff = 1e-14
	rate := 0.0
	if horizon > in.Now {
		rate = 1 / (horizon - in.Now)
	}
	half := chord.Abs().Scale(0.5)
	noise := 2 * roundOff * (norm1(start) + 2*(half.X+half.Y+half.Z)*rate*in.Latest)
	s.Horizon, s.Shift = horizon, vec.Vec3{}
	if in.Domain.Wraps {
		s.Shift = in.Domain.Wrap(start).Sub(start)
		start = start.Add(s.Shift)
	}
	middle := start.AddScaled(0.5, chord)
	half = half.Add(bulge).AddScaled(1+2*in.Share, extent).Add(vec.XYZ(noise, noise, noise))
	s.Box.Low, s.Box.High = middle.Sub(half), middle.Add(half)
	velocity := chord.Scale(rate)
	s.Velocity, s.From = velocity, start.AddScaled(-in.Now, velocity)
	s.Radius = (1+4*in.Share)*radius + bulge.X + bulge.Y + bulge.Z + noise
}
