package integrate

import (
	"math"

	"github.com/simsh/simsh/engine/internal/bulk"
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

type rk4 struct {
	slope, sum []float64    // k₄, and k₁ + 2k₂ + 2k₃
	slopes     [4][]float64 // for Problem.Stages
}

var rk4Stages = []Stage{{0, 0, nil}, {0.5, 0.5, []float64{1}}, {0.5, 0.5, []float64{0, 1}}, {1, 1, []float64{0, 0, 1}}}

// y₁ = y₀ + h (k₁ + 2k₂ + 2k₃ + k₄)/6, each slope taken ½, ½ and 1 step along the one before.
func (r *rk4) step(s *Stepper) error {
	y, n := s.start, len(s.start)
	r.slope, r.sum = scratch.Resize(r.slope, n), scratch.Resize(r.sum, n)
	if !r.tryFusedStages(s) {
		if err := r.stages(s); err != nil {
			return err
		}
	}
	end, sum, sixth := s.end[:n], r.sum[:n], s.h/6
	if n >= bulk.Chunk {
		s.problem.Loops.AddScaled(end, sum, 1, r.slope)
		s.problem.Loops.AddScaled(end, y, sixth, end)
		return nil
	}
	for i, k := range r.slope[:n] {
		end[i] = y[i] + float64(sixth*(sum[i]+k))
	}
	return nil
}

func (r *rk4) tryFusedStages(s *Stepper) bool {
	if s.problem.Stages == nil {
		return false
	}
	s.rate = scratch.Resize(s.rate, len(s.start))
	r.slopes[0], r.slopes[3] = s.rate, r.slope
	resizeEach(r.slopes[1:3], len(s.start))
	if !s.tryFusedStages(rk4Stages, r.slopes[:]) {
		return false
	}
	for i, first := range s.rate {
		r.sum[i] = first + 2*r.slopes[1][i] + 2*r.slopes[2][i]
	}
	return true
}

func (r *rk4) stages(s *Stepper) error {
	if err := s.startRate(); err != nil {
		return err
	}
	y, n, half, loops := s.start, len(s.start), float64(s.h/2), &s.problem.Loops
	end, slope, sum, before := s.end[:n], r.slope[:n], r.sum[:n], s.rate[:n]
	loops.AddScaled(end, y, half, s.rate)
	for _, next := range [...]float64{half, s.h} {
		if err := s.problem.Rate(s.t+half, end, slope); err != nil {
			return err
		}
		if n >= bulk.Chunk {
			loops.AddScaled(sum, before, 2, slope)
			loops.AddScaled(end, y, next, slope)
		} else {
			for i, k := range slope {
				sum[i], end[i] = before[i]+2*k, y[i]+float64(next*k)
			}
		}
		before = sum
	}
	return s.problem.Rate(s.t+s.h, end, slope)
}

func (*rk4) interpolate(s *Stepper) error { return s.hermite() }

// suspicion compares the second difference of the slopes with the first. For y′ = λy and z = λh they are in the
// ratio (z + z²)/(4 + z), which is over 1.5 in size beyond the limit.
func (r *rk4) suspicion(s *Stepper) (signs Suspicion) {
	for i, y := range s.start[:s.controlled()] {
		first, last := s.rate[i], r.slope[i]
		middle := (r.sum[i] - first) / 2 // k₂ + k₃
		second := math.Abs(first + last - middle)
		unstable := !(second <= math.Abs(middle-2*first))
		if unstable {
			signs.Instability = max(signs.Instability, significant(s.h*second, y))
		}
		if change := r.abruptness(s, i); unstable || change > abruptShare*(math.Abs(y)+s.h*math.Abs(first)) {
			signs.noteAbrupt(i, significant(change, y), y, s.h*first)
		}
	}
	return signs
}

// abruptness is h times the second difference of an entry's slopes. A slope that drops to nothing half-way has none,
// so a share of any drop is added.
func (r *rk4) abruptness(s *Stepper, i int) float64 {
	first, last := s.rate[i], r.slope[i]
	return s.h * (math.Abs(1.5*first+last-r.sum[i]/2) + max(math.Abs(first)-math.Abs(last), 0)/4)
}
