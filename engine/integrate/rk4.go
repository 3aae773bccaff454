package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/scratch"
)

// RK4 is the classical Runge-Kutta method.
func RK4() *Method {
	return &Method{
		Name: "rk4", Title: "RK4", Order: 4, StabilityLimit: 2.785,
		About: "Averages four slopes across the step. Halving dt divides the error by 16. It is not symplectic, so over " +
			"very many periods an oscillation slowly loses energy. The usual choice for a smooth equation.",
		newScheme: func() scheme { return &rk4{} },
	}
}

type rk4 struct{ slope, sum []float64 }

// y₁ = y₀ + h (k₁ + 2k₂ + 2k₃ + k₄)/6, each slope taken ½, ½ and 1 step along the one before.
func (r *rk4) step(s *Stepper) error {
	if err := s.startRate(); err != nil {
		return err
	}
	y, n := s.start, len(s.start)
	r.slope, r.sum = scratch.Resize(r.slope, n), scratch.Resize(r.sum, n)
	end, slope, sum, before := s.end[:n], r.slope[:n], r.sum[:n], s.rate[:n]
	addScaled(end, y, s.h/2, s.rate)
	for _, next := range [...]float64{s.h / 2, s.h} {
		if err := s.problem.Rate(s.t+s.h/2, end, slope); err != nil {
			return err
		}
		for i, k := range slope {
			sum[i], end[i] = before[i]+2*k, y[i]+next*k
		}
		before = sum
	}
	if err := s.problem.Rate(s.t+s.h, end, slope); err != nil {
		return err
	}
	sixth := s.h / 6
	for i, k := range slope {
		end[i] = y[i] + sixth*(sum[i]+k)
	}
	return nil
}

func (*rk4) interpolate(s *Stepper) error { return s.hermite() }

// suspicion compares the second difference of the slopes with the first. For y′ = λy and z = λh they are in the
// ratio (z + z²)/(4 + z), which is over 1.5 in size beyond the limit.
func (r *rk4) suspicion(s *Stepper) (largest float64) {
	for i, first := range s.rate[:s.controlled()] {
		middle, last := (r.sum[i]-first)/2, r.slope[i] // k₂ + k₃, and k₄
		if change := math.Abs(first + last - middle); !(change <= math.Abs(middle-2*first)) {
			largest = max(largest, significant(s.h*change, s.start[i]))
		}
	}
	return largest
}
